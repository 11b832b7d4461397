//! Where the entities are in a file's data, and what edits make of that data.

use foldhash::{HashMap, HashSet};
use serde_json::Value;
use tracelock_core::model::Kind;
use tracelock_input::tree::{self, Node, Tree};

use super::align::Origins;
use super::data::{self, Scalars};
use super::file::{File, Syntax};
use super::markdown::{self, BODY, TABLES};
use super::{Edit, Map, Problem, problem};

/// The data that a file is to hold.
#[derive(Default)]
pub(super) struct Intent {
    /// One for each document of the file, `None` if it goes. Any others are new.
    pub documents: Vec<Option<Value>>,
    /// By document and key, for sections, whose items need not be told by their likeness.
    pub origins: HashMap<(usize, String), Origins>,
    pub body: Option<String>,
}

struct Position {
    document: usize,
    /// A section and an index in it, unless the entity is the whole document.
    item: Option<(&'static str, usize)>,
    /// Whether an alias gives its id to another entity too.
    is_shared: bool,
}

pub(super) struct Entities<'t> {
    file: &'t File<'t>,
    pub tree: Tree<'t>,
    pub documents: Vec<Value>,
    positions: HashMap<u32, Position>,
}

fn sections(syntax: Syntax) -> Vec<&'static str> {
    if syntax == Syntax::Markdown { TABLES.into() } else { Kind::NATIVE.iter().map(|kind| kind.section()).collect() }
}

/// Where the readers place an entity: at its id, or else at its first key.
fn offset(entity: Node) -> Option<u32> {
    let entries = entity.entries()?;
    let id = tree::get(&entries, "id").filter(|id| id.text().is_some_and(|text| !text.trim().is_empty()));
    Some(id.map_or_else(|| entries.first().map_or(0, |entry| entry.key_offset), Node::offset))
}

fn is_entity(document: &Value) -> bool {
    !document["kind"].is_null()
}

impl<'t> Entities<'t> {
    pub fn read(file: &'t File<'t>) -> Result<Self, Problem> {
        let (tree, is_markdown) = (file.tree()?, file.syntax == Syntax::Markdown);
        let documents = data::documents(&tree, Scalars::Text);
        let mut positions = HashMap::<_, Position>::default();
        let mut add = |at: Option<u32>, document, item| {
            let position = Position { document, item, is_shared: false };
            at.map(|at| _ = positions.entry(at).and_modify(|it| it.is_shared = true).or_insert(position))
        };
        for (document, node) in tree.documents().enumerate() {
            let Some(entries) = node.entries() else {
                let cause = format!("a model document must be a mapping, not {}", node.form());
                return Err(problem(node.offset() as usize, cause, "put its entities or fields under keys"));
            };
            if let Some(entry) = entries.iter().find(|entry| is_markdown && entry.key == BODY) {
                return Err(problem(
                    entry.key_offset as usize,
                    format!("`{BODY}` stands for the body"),
                    "rename the key",
                ));
            }
            if is_markdown || is_entity(&documents[document]) {
                add(offset(node), document, None);
            }
            for section in sections(file.syntax).into_iter().filter(|_| is_markdown || !is_entity(&documents[document]))
            {
                for (index, item) in
                    tree::get(&entries, section).and_then(Node::items).into_iter().flatten().enumerate()
                {
                    add(offset(item), document, Some((section, index)));
                }
            }
        }
        if is_markdown && documents.is_empty() {
            add(Some(0), 0, None);
        }
        Ok(Self { file, tree, documents, positions })
    }

    pub fn offsets(&self) -> impl Iterator<Item = u32> {
        self.positions.keys().copied()
    }

    fn position(&self, at: u32) -> Result<&Position, Problem> {
        let missing = || problem(at as usize, "there is no entity here", "read the file again, since it has changed");
        self.positions.get(&at).ok_or_else(missing)
    }

    pub fn fields(&self, at: u32) -> Result<Map, Problem> {
        let &Position { document, item, .. } = self.position(at)?;
        let document = self.documents.get(document).unwrap_or(&Value::Null);
        let entity = item.map_or(document, |(section, index)| &document[section][index]);
        let mut fields = entity.as_object().cloned().unwrap_or_default();
        if self.file.syntax == Syntax::Markdown && item.is_none() {
            fields.insert(BODY.into(), markdown::with_lf(self.file.body).into());
        }
        Ok(fields)
    }

    pub fn intent(&self, edits: &[Edit]) -> Result<Intent, Problem> {
        let mut intent = Intent { documents: self.documents.iter().cloned().map(Some).collect(), ..Intent::default() };
        let mut removed = HashMap::<_, HashSet<usize>>::default();
        let mut edited = HashSet::default();
        for edit in edits {
            let (at, mut fields) = match edit {
                Edit::Update { at, fields } => (*at, Some(fields.clone())),
                Edit::Remove { at } => (*at, None),
                Edit::Add { .. } => continue,
            };
            let &Position { document, item, is_shared } = self.position(at)?;
            if is_shared {
                return Err(problem(at as usize, "an alias gives this id to a second entity", "give each its own id"));
            }
            // A sheet's fields include its rows.
            let is_element = self.file.syntax == Syntax::Markdown && item.is_none();
            if !edited.insert(at) || (is_element && edits.len() > 1) {
                return Err(problem(at as usize, "this entity is edited twice", "make one edit of the two"));
            }
            if let Some(fields) = fields.as_mut().filter(|_| is_element) {
                intent.body = markdown::take_body(fields, at)?;
                if self.documents.is_empty() {
                    intent.documents.extend((!fields.is_empty()).then(|| Some(fields.clone().into())));
                    continue;
                }
            }
            intent.documents.resize(intent.documents.len().max(1), None);
            match (item, &mut intent.documents[document]) {
                (Some((section, index)), Some(holder)) => {
                    let removed = removed.entry((document, section)).or_default();
                    match fields {
                        Some(fields) => holder[section][index] = fields.into(),
                        None => _ = removed.insert(index),
                    }
                }
                (_, whole) => *whole = fields.map(Value::from),
            }
        }
        for ((document, section), removed) in removed {
            let Some(items) = intent.documents[document].as_mut().and_then(|it| it[section].as_array_mut()) else {
                continue;
            };
            let kept = std::mem::take(items).into_iter().enumerate().filter(|(index, _)| !removed.contains(index));
            let origins: Origins;
            (origins, *items) = kept.map(|(index, item)| (Some(index), item)).unzip();
            intent.origins.insert((document, section.into()), origins);
        }
        let mut homes = HashMap::default();
        for edit in edits {
            let Edit::Add { section, fields } = edit else { continue };
            let document = match homes.get(section) {
                Some(&document) => document,
                None => self.home(section, &mut intent)?,
            };
            homes.insert(section, document);
            intent.add(document, section, fields)?;
        }
        Ok(intent)
    }

    /// The last document that has `section`, or else the last with any sections, or else a new one.
    fn home(&self, section: &str, intent: &mut Intent) -> Result<usize, Problem> {
        let is_markdown = self.file.syntax == Syntax::Markdown;
        if !sections(self.file.syntax).contains(&section) {
            let fix =
                if is_markdown { "give the element a file of its own" } else { "name one such as `requirements`" };
            return Err(problem(0, format!("`{section}` is not a section of this file"), fix));
        }
        let last = |fits: &dyn Fn(&Value) -> bool| {
            intent
                .documents
                .iter()
                .rposition(|it| it.as_ref().is_some_and(|it| (is_markdown || !is_entity(it)) && fits(it)))
        };
        if let Some(document) = last(&|it| it.get(section).is_some()).or_else(|| last(&|_| true)) {
            return Ok(document);
        }
        if !intent.documents.is_empty() && self.file.is_json() {
            return Err(problem(
                0,
                "this JSON file is a single entity, and cannot hold another",
                "add it to another file",
            ));
        }
        intent.documents.push(Some(Map::new().into()));
        Ok(intent.documents.len() - 1)
    }
}

impl Intent {
    fn add(&mut self, document: usize, section: &str, fields: &Map) -> Result<(), Problem> {
        let list = &mut self.documents[document].get_or_insert_default()[section];
        if list.is_null() {
            *list = Value::Array(Vec::new());
        }
        let not_a_list = || problem(0, format!("`{section}` is not a list"), "start each of its items with `- `");
        let items = list.as_array_mut().ok_or_else(not_a_list)?;
        self.origins
            .entry((document, section.into()))
            .or_insert_with(|| (0..items.len()).map(Some).collect())
            .push(None);
        items.push(fields.clone().into());
        Ok(())
    }
}
