//! JSON, addressed by a subset of JSONPath. serde_json refuses more than 127 levels, which bounds the recursion here.

mod path;
mod php;

use std::ops::Range;

use foldhash::HashMap;
use serde_json::Value;

use super::{Document, Unit};
use path::{Pick, Step};

#[derive(Default)]
pub struct Json {
    /// In document order, so a value's descendants directly follow it.
    nodes: Vec<Node>,
    members: HashMap<(usize, Key), usize>,
    /// The whole document as compact JSON.
    compact: String,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Name(String),
    Index(usize),
}

struct Node {
    /// The parent and the key in it.
    place: Option<(usize, Key)>,
    /// One past the last descendant.
    end: usize,
    compact: Range<usize>,
}

impl Json {
    pub fn parse(text: &str) -> Result<Self, String> {
        let value = serde_json::from_str(text).map_err(|error| {
            format!("line {}: unreadable JSON: {error}; mend the document or get a complete copy", error.line())
        })?;
        let mut json = Self::default();
        json.add(None, value);
        Ok(json)
    }

    fn add(&mut self, place: Option<(usize, Key)>, value: Value) {
        let (id, start) = (self.nodes.len(), self.compact.len());
        self.members.extend(place.clone().map(|place| (place, id)));
        self.nodes.push(Node { place, end: id, compact: start..start });
        match value {
            Value::Array(items) => self.add_all(id, ['[', ']'], (0..).map(Key::Index).zip(items)),
            Value::Object(map) => self.add_all(id, ['{', '}'], map.into_iter().map(|(k, v)| (Key::Name(k), v))),
            scalar => self.compact.push_str(&php::scalar(&scalar)),
        }
        (self.nodes[id].end, self.nodes[id].compact.end) = (self.nodes.len(), self.compact.len());
    }

    fn add_all(&mut self, parent: usize, brackets: [char; 2], members: impl Iterator<Item = (Key, Value)>) {
        self.compact.push(brackets[0]);
        for (i, (key, value)) in members.enumerate() {
            self.compact.extend((i > 0).then_some(','));
            if let Key::Name(name) = &key {
                self.compact.push_str(&php::scalar(&name.as_str().into()));
                self.compact.push(':');
            }
            self.add(Some((parent, key)), value);
        }
        self.compact.push(brackets[1]);
    }

    fn follow(&self, from: &[usize], step: &Step) -> Vec<usize> {
        let mut found = Vec::new();
        let mut covered = 0;
        for &id in from {
            let end = self.nodes[id].end;
            match step {
                Step::Child(Pick::Key(key)) => found.extend(self.members.get(&(id, key.clone()))),
                Step::Child(Pick::All) => {
                    let inside = |child: usize| (child < end).then_some(child);
                    found.extend(std::iter::successors(inside(id + 1), |&child| inside(self.nodes[child].end)));
                }
                Step::Descendant(_) if id < covered => {}
                Step::Descendant(pick) => {
                    let key = |node: usize| self.nodes[node].place.as_ref().map(|(_, key)| key);
                    found.extend((id + 1..end).filter(|&node| match pick {
                        Pick::All => true,
                        Pick::Key(wanted) => key(node) == Some(wanted),
                    }));
                    covered = end;
                }
            }
        }
        found.sort_unstable();
        found
    }

    /// The keys that lead from the root to a node.
    fn keys(&self, id: usize) -> Vec<&Key> {
        let places = std::iter::successors(self.nodes[id].place.as_ref(), |place| self.nodes[place.0].place.as_ref());
        let mut keys: Vec<_> = places.map(|(_, key)| key).collect();
        keys.reverse();
        keys
    }

    fn location(&self, id: usize) -> String {
        self.keys(id).into_iter().fold("json:".to_owned(), |pointer, key| match key {
            Key::Name(name) => pointer + "/" + &name.replace('~', "~0").replace('/', "~1"),
            Key::Index(index) => pointer + "/" + &index.to_string(),
        })
    }

    fn unit(&self, id: usize) -> Unit {
        let compact = &self.compact[self.nodes[id].compact.clone()];
        let string = compact.starts_with('"').then(|| serde_json::from_str::<String>(compact).ok()).flatten();
        Unit::new(self.location(id), string.as_deref().unwrap_or(compact))
    }
}

impl Document for Json {
    fn everything(&self) -> Vec<Unit> {
        self.select("$..*").unwrap_or_default()
    }

    fn select(&self, selector: &str) -> Result<Vec<Unit>, String> {
        let found = path::parse(selector)?.iter().fold(vec![0], |found, step| self.follow(&found, step));
        Ok(found.into_iter().map(|id| self.unit(id)).collect())
    }

    fn selector_for(&self, location: &str) -> Option<String> {
        let id = location.strip_prefix("json:")?.split('/').skip(1).try_fold(0, |parent, token| {
            let member = |key| self.members.get(&(parent, key)).copied();
            member(Key::Name(token.replace("~1", "/").replace("~0", "~")))
                .or_else(|| member(Key::Index(token.parse().ok()?)))
        })?;
        path::write(&self.keys(id)).filter(|_| self.location(id) == location)
    }
}
