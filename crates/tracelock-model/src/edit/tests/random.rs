//! Random edits of files that are laid out at random.

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRng};
use serde_json::{Value, json};
use tracelock_core::text::quoted;
use tracelock_input::tree::Tree;

use crate::edit::write::{brackets, members};
use crate::edit::{Edit, Map, apply, entities, to_yaml, update_document};

const PIECES: &[&str] = &[
    "a",
    "b",
    "word",
    "ü",
    " ",
    " ",
    "\n",
    ": ",
    " #",
    "- ",
    "'",
    "\"",
    "\\",
    "[",
    "}",
    ",",
    "?",
    "*",
    "|",
    "1.10",
    "2",
    "no",
    "null",
    "\t",
    "---",
    "\u{85}",
    "a sentence that is rather long and takes up more than half of a line",
];

struct Author {
    rng: TestRng,
    text: String,
    /// Each comment, and the JSON pointer of the member that it is written with.
    comments: Vec<(String, String)>,
    names: usize,
}

impl Author {
    fn below(&mut self, limit: usize) -> usize {
        self.rng.next_u32() as usize % limit
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("k{}", self.names)
    }

    fn value(&mut self, depth: usize) -> Value {
        match self.below(if depth == 0 { 3 } else { 6 }) {
            0 => self.name().into(),
            1 | 2 => (0..self.below(5)).map(|_| PIECES[self.below(PIECES.len())]).collect::<String>().into(),
            3 => (0..self.below(4)).map(|_| self.value(depth - 1)).collect(),
            4 => (0..self.below(4)).map(|_| (self.name(), self.value(depth - 1))).collect(),
            _ => Value::Null,
        }
    }

    fn entity(&mut self) -> Map {
        let id = ("id".into(), self.name().into());
        std::iter::once(id).chain((0..self.below(4)).map(|_| (self.name(), self.value(2)))).collect()
    }

    fn comment(&mut self, before: &str, owner: &str) {
        let comment = format!("# {}.", self.name());
        self.text.extend([before, &comment]);
        self.comments.push((comment, owner.into()));
    }

    fn end_line(&mut self, owner: &str) {
        if self.below(3) == 0 {
            self.comment(" ", owner);
        }
        self.text.push('\n');
    }

    fn start_line(&mut self, margin: &str, owner: &str, parent: &str) {
        for (owner, end) in [(parent, "\n\n"), (owner, "\n")] {
            if self.below(6) == 0 {
                self.comment(margin, owner);
                self.text.push_str(end);
            }
        }
        self.text.push_str(margin);
    }

    fn flow(&mut self, value: &Value, margin: Option<&str>, path: &str) {
        let spelled = match value {
            Value::String(text) if text.starts_with('k') && self.below(2) == 0 => text.clone(),
            Value::String(text) if !text.contains(char::is_control) && self.below(2) == 0 => {
                format!("'{}'", text.replace('\'', "''"))
            }
            Value::String(text) => quoted(text),
            Value::Null => "~".into(),
            _ => brackets(value)[0].into(),
        };
        self.text.push_str(&spelled);
        if value.is_array() || value.is_object() {
            let count = members(value).count();
            let margin = margin.filter(|_| count > 0 && self.below(2) == 0);
            self.text.extend(margin.map(|_| '\n'));
            for (index, (key, member)) in members(value).enumerate() {
                let own = format!("{path}/{}", key.map_or(index.to_string(), Into::into));
                margin.inspect(|margin| self.start_line(margin, &own, path));
                self.text.extend(key.into_iter().flat_map(|key| [key, ": "]));
                self.flow(member, margin, &own);
                if index + 1 < count || self.below(4) == 0 {
                    self.text.push_str(", ");
                }
                margin.inspect(|_| self.end_line(&own));
            }
            self.text.extend([margin.unwrap_or_default(), brackets(value)[1]]);
        }
    }

    fn block(&mut self, value: &Value, column: usize, is_after_dash: bool, path: &str) {
        for (index, (key, member)) in members(value).enumerate() {
            let own = format!("{path}/{}", key.map_or(index.to_string(), Into::into));
            if index > 0 || !is_after_dash {
                self.start_line(&" ".repeat(column), &own, path);
            }
            self.text.extend(key.map_or(["-", ""], |key| [key, ":"]));
            let inner = column + 2 + self.below(3);
            let is_printable =
                |text: &&str| !text.contains(['\t', '\u{85}']) && !text.is_empty() && text.trim() == *text;
            if members(member).next().is_some() && self.below(4) > 0 {
                let is_compact = key.is_none() && self.below(5) > 0;
                match is_compact {
                    true => self.text.push_str(&" ".repeat(inner - column - 1)),
                    false => self.end_line(&own),
                }
                let is_flush = key.is_some() && member.is_array() && self.below(2) == 0;
                self.block(member, if is_flush { column } else { inner }, is_compact, &own);
            } else if let Some(text) = member.as_str().filter(is_printable).filter(|_| self.below(3) == 0) {
                self.text.push_str(if text.contains('\n') { " |-" } else { " >-" });
                self.end_line(&own);
                text.lines().for_each(|line| self.text.extend([&" ".repeat(inner), line, "\n"]));
            } else {
                if !member.is_null() || self.below(2) == 0 {
                    self.text.push(' ');
                    self.flow(member, Some(&" ".repeat(inner)), &own);
                }
                self.end_line(&own);
            }
            if self.below(8) == 0 {
                self.text.push('\n');
            }
        }
    }

    /// Notes in `gone` the members whose comments may go.
    fn change(&mut self, value: &mut Value, path: &str, gone: &mut Vec<String>) {
        match value {
            Value::Object(fields) => {
                for key in fields.keys().filter(|key| *key != "id").cloned().collect::<Vec<_>>() {
                    let own = format!("{path}/{key}");
                    match self.below(6) {
                        0 => gone.extend(fields.shift_remove(&key).map(|_| own + "/")),
                        1..=3 => self.change(&mut fields[&key], &own, gone),
                        _ => {}
                    }
                }
                if self.below(2) == 0 {
                    fields.shift_insert(self.below(fields.len() + 1), self.name(), self.value(2));
                }
            }
            Value::Array(items) if !items.is_empty() => {
                let index = self.below(items.len());
                // Of equal items, any may be the one that goes.
                let equals = (0..items.len()).filter(|&other| items[other] == items[index]);
                let equals: Vec<_> = equals.map(|other| format!("{path}/{other}/")).collect();
                match self.below(4) {
                    0 => {
                        items.remove(index);
                        gone.extend(equals);
                    }
                    1 => items.insert(index + self.below(2), self.value(1)),
                    2 => items.rotate_left(index),
                    _ => self.change(&mut items[index], &format!("{path}/{index}"), gone),
                }
            }
            _ => *value = self.value(2),
        }
    }
}

fn rng() -> impl Strategy<Value = TestRng> {
    Just(()).prop_perturb(|(), rng| rng)
}

fn read(text: &str) -> Value {
    let (tree, problems) = Tree::from_yaml(text);
    assert!(problems.is_empty(), "{text}\n{problems:?}");
    tree.documents().next().unwrap().to_json()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn edits_give_the_intended_data_and_keep_other_comments(rng in rng(), form in 0..6, has_crlf: bool, is_cut: bool) {
        let mut author = Author { rng, text: String::new(), comments: Vec::new(), names: 0 };
        let old: Vec<Map> = (0..=author.below(4)).map(|_| author.entity()).collect();
        let document = json!({"risks": old, "project": author.value(1)});
        match form {
            0 => author.text = format!("{document:#}\n"),
            1 => author.text = format!("{document}\n"),
            _ => author.block(&document, 0, false, ""),
        }
        let text = if is_cut { author.text.trim_end_matches('\n') } else { &author.text };
        let text = text.replace('\n', if has_crlf { "\r\n" } else { "\n" });
        let found = entities(&text, "m.yaml").unwrap();
        prop_assert_eq!(found.values().collect::<Vec<_>>(), old.iter().collect::<Vec<_>>(), "{}", text);
        let unchanged: Vec<_> = found.iter().map(|(&at, fields)| Edit::Update { at, fields: fields.clone() }).collect();
        prop_assert_eq!(&apply(&text, "m.yaml", &unchanged).unwrap(), &text);

        let (mut edits, mut meant, mut gone) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (at, fields)) in found.into_iter().enumerate() {
            if author.below(5) == 0 {
                edits.push(Edit::Remove { at });
                gone.push(format!("/risks/{index}/"));
                continue;
            }
            let mut value = Value::from(fields);
            author.change(&mut value, &format!("/risks/{index}"), &mut gone);
            edits.push(Edit::Update { at, fields: value.as_object().unwrap().clone() });
            meant.push(value);
        }
        for _ in 0..author.below(3) {
            let fields = author.entity();
            meant.push(fields.clone().into());
            edits.push(Edit::Add { section: "risks", fields });
        }
        let meant = json!({"risks": meant, "project": document["project"]});
        let new = apply(&text, "m.yaml", &edits).unwrap_or_else(|problem| panic!("{text}\n{meant}\n{problem:?}"));
        prop_assert_eq!(&read(&new), &meant);
        for (comment, owner) in &author.comments {
            let may_go = gone.iter().any(|path| format!("{owner}/").starts_with(path));
            prop_assert!(may_go || new.matches(comment).count() == 1, "{comment} in\n{text}\nand\n{new}");
        }
        prop_assert!(form > 1 || serde_json::from_str::<Value>(&new).is_ok());
        prop_assert_eq!(new.matches("\r\n").count(), if text.contains('\r') { new.matches('\n').count() } else { 0 });

        let written = to_yaml(&document);
        prop_assert_eq!(&read(&written), &document);
        prop_assert_eq!(&read(&update_document(&written, &meant).unwrap()), &meant);
    }
}
