//! Source definitions: a `requirements.yaml`, and the files in YAML or Markdown that it lists.

pub(crate) mod configuration;
pub mod fix;
pub mod format;
mod item;
mod links;
mod markdown;
pub(crate) mod rewrite;
mod schema;
pub mod setup;
pub(crate) mod source;

use std::path::{Path, PathBuf};

use tracelock_core::findings::bad_definition;
use tracelock_core::source::SourceFile;
use tracelock_input::files::slashed;
use tracelock_input::tree::{self, Entries, Node, Tree};

pub use configuration::is_configuration;
pub(crate) use links::check as check_links;

use crate::{Part, Reader};

/// What a file is to the configuration that it belongs to, which lies in `directory`.
#[derive(Clone, Debug)]
pub struct Listing {
    pub is_configuration: bool,
    pub directory: PathBuf,
}

impl Listing {
    /// The path of a definition file from its configuration.
    pub fn path_of(&self, file: &Path) -> String {
        slashed(file.strip_prefix(&self.directory).unwrap_or(file))
    }
}

pub(crate) fn is_markdown(path: &str) -> bool {
    crate::markdown::is_markdown(path) || path.ends_with(".markdown")
}

fn reader(source: &SourceFile, file: u32) -> Reader<'_> {
    Reader::new(source, file).raising(&bad_definition::RULE)
}

/// The entries of the one document of a file, which must have `version: 1` and no other than the `allowed` keys.
fn top_level<'t>(reader: &mut Reader, tree: &'t Tree, what: &str, allowed: &[&str], path: &Path) -> Entries<'t> {
    let Some(document) = tree.documents().next() else {
        reader.fail(0, format!("{what} is empty"), "start it with `version: 1`");
        return Entries::new();
    };
    if let Some(second) = tree.documents().nth(1) {
        reader.fail(second.offset(), format!("{what} has a second YAML document"), "give that a file of its own");
    }
    let entries = reader.closed(document, what, allowed);
    match tree::get(&entries, "version") {
        Some(version) if version.text() == Some("1") => {}
        other => reader.fail(other.map_or(0, Node::offset), format!("{what} needs `version: 1`"), "write that"),
    }
    tree::get(&entries, "$schema").into_iter().for_each(|named| schema::check(reader, named, document, path));
    entries
}

pub(crate) fn read(source: &SourceFile, file: u32, path: &Path, listing: &Listing) -> Part {
    let (mut reader, mut part) = (reader(source, file), Part { is_model: true, ..Part::default() });
    let (tree, problems) = if is_markdown(&source.path) {
        let markdown::Read { tree, problems, links } = markdown::read(&source.text, &listing.path_of(path));
        part.file_links =
            links.into_iter().map(|it| (it.offset, listing.directory.join(it.file), it.id.into())).collect();
        (tree, problems)
    } else {
        Tree::from_yaml(&source.text)
    };
    let is_lost = !problems.is_empty() && tree.documents().next().is_none();
    reader.report(problems);
    if is_lost {
        // Nothing more can be said.
    } else if listing.is_configuration {
        let entries = top_level(&mut reader, &tree, "the configuration", configuration::KEYS, path);
        part.setup = Some(Box::new(setup::read(&mut reader, &entries, &listing.directory)));
    } else {
        let entries =
            top_level(&mut reader, &tree, "a definition file", &["version", "source", "items", "$schema"], path);
        for key in ["source", "items"].into_iter().filter(|key| entries.iter().all(|entry| entry.key != *key)) {
            let fix = if key == "source" {
                "name the document, or write `source: null`"
            } else {
                "write `items: []` if it has none"
            };
            reader.fail(0, format!("the definition file has no `{key}`"), fix);
        }
        part.sources
            .extend(tree::get(&entries, "source").map(|node| source::read(&mut reader, node, &listing.directory)));
        let id = part.sources.first().map(|source| &source.id.value);
        let items = tree::get(&entries, "items").map(|items| reader.list(items, "items"));
        part.entities = items.into_iter().flatten().filter_map(|node| item::read(&mut reader, node, id)).collect();
    }
    Part { findings: reader.findings, ..part }
}
