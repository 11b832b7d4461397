//! What follows a section's name in bold.

use serde_json::Value;
use tracelock_input::tree::Piece;

use super::inline::Keep;
use super::syntax::Element;
use super::{Link, Reader, url};

/// The item's key that a section fills.
pub(super) fn key_of(name: &str) -> Option<&'static str> {
    match &*name.to_lowercase() {
        "rationale" | "unsupported reason" | "unsupport reason" => Some("reason"),
        name => ["reason", "origin", "requirements", "related", "tests", "design", "metadata"]
            .into_iter()
            .find(|key| *key == name),
    }
}

impl Reader<'_> {
    pub(super) fn section(&mut self, key: &str, body: &Element) -> Option<Piece> {
        let (at, is_text) = (body.offset(), matches!(key, "reason" | "origin"));
        let words = body.paragraph().map(|inlines| self.text_of(inlines, Keep::Nothing));
        match words {
            Some(words) if is_text => return Some(Piece::text(at, words)),
            Some(words) if words == "None." && key == "metadata" => return Some(Piece::mapping(at, [])),
            Some(words) if words == "None." => return Some(Piece::list(at, [])),
            _ if is_text => self.problems.add(at, format!("`{key}` is not a paragraph"), "write it as plain text"),
            _ if !body.is_list() => self.problems.add(at, format!("`{key}` is not a list"), "write bullets or `None.`"),
            _ if key == "metadata" => return Some(self.metadata(body)),
            _ => {
                let items = body.children.iter().filter_map(|bullet| match key {
                    "tests" => self.test(bullet),
                    "design" => self.design(bullet),
                    _ => self.reference(bullet),
                });
                return Some(Piece::list(at, items));
            }
        }
        None
    }

    /// The line of a bullet that may have no list below it.
    fn leaf<'e>(&mut self, bullet: &'e Element<'e>) -> &'e [Element<'e>] {
        let (line, nested) = bullet.bullet();
        nested.inspect(|list| self.misplaced(list));
        line
    }

    fn reference(&mut self, bullet: &Element) -> Option<Piece> {
        let line = self.leaf(bullet);
        let Some((link, address)) = line.first().filter(|_| line.len() == 1).and_then(|e| Some((e, e.url()?))) else {
            self.problems.add(bullet.offset(), "this is not a link to an item", "write `[R-1](other.md#r-1)`");
            return None;
        };
        let (offset, id) = (link.offset(), self.text_of(&link.children, Keep::Emphasis));
        let ((document, fragment), anchor) = (url::split(address), id.to_lowercase().replace('.', ""));
        if !fragment.is_empty() && url::decode(fragment) != anchor {
            let cause = format!("the link to {id} leads to `#{fragment}`, not to `#{anchor}`");
            self.problems.add(offset, cause, "use the id in lower case, without dots");
        }
        if url::is_remote(document) {
            self.problems.add(offset, format!("the link to {id} leaves the project"), "give the definition's path");
        } else {
            self.links.push(Link { offset, file: url::resolve(self.path, document), id: id.clone() });
        }
        Some(Piece::text(offset, id))
    }

    fn test(&mut self, bullet: &Element) -> Option<Piece> {
        let (at, (line, nested)) = (bullet.offset(), bullet.bullet());
        let Some((runner, target)) = self.keyed(line) else {
            self.problems.add(at, "this is not a test", "write `**RUNNER:** TARGET`");
            return None;
        };
        let target = Piece::text(start_of(target, at), self.text_of(target, Keep::Emphasis));
        let mut entries = vec![Piece::text(start_of(line, at), runner).under("runner"), target.under("target")];
        for option in nested.into_iter().flat_map(|list| &list.children) {
            let (at, line) = (option.offset(), self.leaf(option));
            match self.keyed(line).filter(|(key, _)| key == "run") {
                Some((_, run)) => entries.push(Piece::text(at, self.text_of(run, Keep::Nothing)).under("run")),
                None => self.problems.add(at, "this is not an option of a test", "write `**run:** manual`"),
            }
        }
        Some(Piece::mapping(at, entries))
    }

    fn design(&mut self, bullet: &Element) -> Option<Piece> {
        let (at, line) = (bullet.offset(), self.leaf(bullet));
        let (words, mut addresses) = (self.text_of(line, Keep::Nothing), line.iter().filter_map(Element::url));
        let address = addresses.next();
        if addresses.next().is_some() {
            self.problems.add(at, "this bullet has several links", "give each its own");
            return None;
        }
        let words = Some(&*words).filter(|words| !words.is_empty() && Some(*words) != address);
        let entries = [("url", address), ("text", words)];
        Some(Piece::mapping(at, entries.into_iter().filter_map(|(key, text)| Some(Piece::text(at, text?).under(key)))))
    }

    /// Bullets with keys are a mapping, and bullets without are a list.
    fn metadata(&mut self, list: &Element) -> Piece {
        let (mut entries, mut items) = (Vec::new(), Vec::new());
        for bullet in &list.children {
            let (at, (line, nested)) = (bullet.offset(), bullet.bullet());
            let (key, line) = self.keyed(line).map_or((None, line), |(key, value)| (Some(key), value));
            let words = self.text_of(line, Keep::Emphasis);
            if nested.is_some() && !words.is_empty() {
                self.problems.add(at, "this bullet has both a value and a list below it", "keep one");
            }
            let value = nested.map_or_else(|| typed(start_of(line, at), words), |nested| self.metadata(nested));
            match key {
                Some(key) => entries.push((Piece::text(at, key), value)),
                None => items.push((at, value)),
            }
        }
        if entries.is_empty() {
            return Piece::list(list.offset(), items.into_iter().map(|(_, value)| value));
        }
        for (at, _) in items {
            self.problems.add(at, "this bullet has no key, but others beside it do", "write `**key:** value`");
        }
        Piece::mapping(list.offset(), entries)
    }
}

fn start_of(inlines: &[Element], otherwise: u32) -> u32 {
    inlines.first().map_or(otherwise, Element::offset)
}

fn typed(at: u32, words: String) -> Piece {
    match serde_json::from_str(&words) {
        Ok(Value::String(text)) => Piece::text(at, text),
        Ok(Value::Null | Value::Bool(_) | Value::Number(_)) => Piece::plain(at, words),
        _ if words == "[]" => Piece::list(at, []),
        _ if words == "{}" => Piece::mapping(at, []),
        _ if words.is_empty() => Piece::plain(at, words),
        _ => Piece::text(at, words),
    }
}
