//! Markdown models: an element in each file, with its fields in the front matter.

mod body;
mod element;
mod gherkin;
mod ids;
pub(crate) mod keys;
pub mod root;
mod rows;
mod test_case;

use std::io::Read;

use foldhash::HashMap;
use tracelock_core::Text;
use tracelock_core::findings::{Finding, duplicate_name, no_front_matter, shape};
use tracelock_core::model::{Entity, Field};
use tracelock_core::source::{Located, SourceFile};
use tracelock_input::tree::Tree;

use crate::{Part, Reader};

/// What is known of a file before it is read.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    /// Its path below its root.
    pub path: &'a str,
    pub ids: &'a ids::Ids,
}

pub(crate) fn is_markdown(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("md"))
}

/// For a file that is not valid text.
pub(crate) fn may_have_type(path: &std::path::Path) -> bool {
    let mut head = Vec::new();
    let is_read = std::fs::File::open(path).and_then(|file| file.take(1 << 16).read_to_end(&mut head)).is_ok();
    head.retain(|&byte| byte != 0);
    !is_read || memchr::memmem::find(&head, b"\ntype:").is_some()
}

/// `Safety::SG-1` for `Safety/SG-1.md`, and `Safety` for `Safety/_index.md`.
pub(crate) fn qualified_name(path: &str) -> Text {
    let stem = &path[..path.len() - ".md".len()];
    let stem = stem.strip_suffix("/_index").unwrap_or(if stem == "_index" { "" } else { stem });
    tracelock_core::text::nfc(&stem.replace('/', "::")).into()
}

/// Where the front matter ends and where the body starts, or why there is none.
pub(crate) fn split(text: &str) -> Result<(usize, usize), &'static str> {
    if text.lines().next().is_none_or(|line| line.trim_end() != "---") {
        return Err("the file does not open with `---`");
    }
    let end = memchr::memmem::find(text.as_bytes(), b"\n---").ok_or("the front matter has no closing `---`")? + 1;
    Ok((end, text[end..].find('\n').map_or(text.len(), |at| end + at + 1)))
}

/// The part's `is_model` says whether the file has a `type`, which makes its root a Markdown model.
pub(crate) fn read(source: &SourceFile, file: u32, context: Context) -> Part {
    let mut reader = Reader::new(source, file);
    let mut part = Part { name: qualified_name(context.path), ..Part::default() };
    match split(&source.text) {
        Ok((end, body)) => {
            let front = &source.text[..end];
            let (tree, problems) = Tree::from_yaml(front);
            if problems.is_empty() {
                let body = Located { value: &source.text[body..], span: reader.span_at(body as u32) };
                part.is_model = element::read(&mut reader, tree.documents().next(), body, context.ids, &mut part);
            } else {
                part.is_model = front.contains("\ntype:");
                reader.report(problems);
            }
        }
        Err(why) => {
            let fix = "put its fields between two `---` lines or, if it is no element, list it in .sysmlignore";
            reader.raise(&no_front_matter::RULE, 0, why, fix);
        }
    }
    Part { findings: reader.findings.into_iter().map(with_alias).collect(), ..part }
}

pub(crate) fn with_alias(finding: Finding) -> Finding {
    let alias = (*finding.rule == shape::RULE).then_some("E002");
    finding.known_as(alias)
}

/// Does what takes all files of one root: hands down the conditions of packages, and compares qualified names.
pub(crate) fn join(parts: &mut [(&SourceFile, &mut Part)]) {
    let mut first: HashMap<Text, &str> = HashMap::default();
    for (source, part) in parts.iter_mut() {
        let rows = part.entities.iter().filter_map(|entity| entity.field(Field::QualifiedName));
        let names = rows.filter(|name| name.value != part.name).map(|name| (&name.value, name.span.offset));
        for (name, offset) in names.chain([(&part.name, 0)]) {
            if let Some(other) = first.insert(name.clone(), &source.path) {
                let message = format!("the qualified name {name} is already that of an element in {other}");
                part.findings.push(duplicate_name::RULE.raise(message, "rename one").at(source.place(offset)));
            }
        }
    }

    let conditional = parts.iter().filter(|(_, part)| !part.package_condition.is_empty());
    let conditions: HashMap<Text, _> =
        conditional.map(|(_, it)| (it.name.clone(), it.package_condition.clone())).collect();
    let inherit = |entity: &mut Entity| {
        let name = entity.text(Field::QualifiedName)?;
        let packages = name.rmatch_indices("::").map(|(at, _)| &name[..at]).chain([""]);
        let nearest = { packages }.find_map(|package| conditions.get(package))?;
        entity.fields.extend(nearest.iter().map(|text| (Field::AppliesWhen, text.clone())));
        Some(())
    };
    for (_, part) in parts.iter_mut().filter(|_| !conditions.is_empty()) {
        for entity in part.entities.iter_mut().filter(|entity| entity.field(Field::AppliesWhen).is_none()) {
            inherit(entity);
        }
    }
}
