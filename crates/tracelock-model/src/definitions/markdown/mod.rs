//! The Markdown form of a definition file, read into the tree that the equal YAML file gives.
//!
//! Only what is wrong with the form is reported here. The rules that both forms share work on the tree.

mod badge;
mod evidence;
mod inline;
mod item;
mod section;
mod source;
mod syntax;
#[cfg(test)]
mod tests;
mod url;

use std::ops::Range;

use tracelock_input::tree::{self, Piece, Problem, Tree};

pub(super) use self::evidence::Citation;
pub(super) use self::source::Source;
pub(super) use self::syntax::Element;

pub(crate) struct Read {
    pub tree: Tree<'static>,
    pub problems: Vec<Problem>,
    pub links: Vec<Link>,
}

/// A claim that `file`, given from the configuration's directory, defines `id`.
pub(crate) struct Link {
    pub offset: u32,
    pub file: String,
    pub id: String,
}

/// How a file is written, for those who rewrite it.
pub(super) struct Layout<'t> {
    /// Between the two `---` lines.
    pub front_matter: Range<usize>,
    pub body_start: usize,
    pub blocks: Vec<Element<'t>>,
    pub source: Source,
    /// In the order of the file.
    pub citations: Vec<Citation>,
}

#[derive(Default)]
struct Problems(Vec<Problem>);

impl Problems {
    fn add(&mut self, offset: u32, cause: impl Into<String>, fix: &'static str) {
        self.0.push(Problem { offset, cause: cause.into(), fix });
    }
}

#[derive(Default)]
struct Reader<'t> {
    text: &'t str,
    path: &'t str,
    source: Source,
    problems: Problems,
    links: Vec<Link>,
    citations: Vec<Citation>,
}

/// `path` is the file's path from the configuration's directory, with `/`.
pub(crate) fn read(text: &str, path: &str) -> Read {
    read_with_layout(text, path).0
}

pub(super) fn read_with_layout<'t>(text: &'t str, path: &str) -> (Read, Layout<'t>) {
    let mut reader = Reader { text, path, ..Reader::default() };
    let (front_matter, body_start) = find_front_matter(text).unwrap_or_else(|| {
        let fix = "start the file with `version` and `source` between two `---` lines";
        reader.problems.add(0, "the front matter is missing or not closed", fix);
        (0..0, 0)
    });
    let mut entries = reader.front_matter(front_matter.end);
    let blocks = syntax::parse(text, body_start, &mut reader.problems);
    let (stray, items) = blocks.split_at(blocks.iter().take_while(|block| !item::is_start(block)).count());
    stray.iter().for_each(|block| reader.misplaced(block));
    let items = items.chunk_by(|_, next| !item::is_start(next)).map(|item| reader.item(&item[0], &item[1..]));
    entries.push(Piece::list(body_start as u32, items).under("items"));

    let Reader { source, problems: Problems(mut problems), links, citations, .. } = reader;
    let (tree, more) = Tree::assemble(Piece::mapping(0, entries));
    problems.extend(more);
    problems.sort_by_key(|problem| problem.offset);
    // A key that the front matter repeats is seen by its parser, and again in the whole tree.
    problems.dedup_by(|a, b| (a.offset, &a.cause) == (b.offset, &b.cause));
    (Read { tree, problems, links }, Layout { front_matter, body_start, blocks, source, citations })
}

/// The YAML between the fences, and where the Markdown starts.
fn find_front_matter(text: &str) -> Option<(Range<usize>, usize)> {
    let mut lines = text.split_inclusive('\n');
    let start = lines.next().filter(|line| line.trim_start_matches('\u{feff}').trim_end() == "---")?.len();
    let mut end = start;
    for line in lines {
        if line.trim_end() == "---" {
            return Some((start..end, end + line.len()));
        }
        end += line.len();
    }
    None
}

impl Reader<'_> {
    fn front_matter(&mut self, end: usize) -> Vec<(Piece, Piece)> {
        // With its opening `---` it is YAML too, and the offsets are those of the file.
        let (tree, problems) = Tree::from_yaml(&self.text[..end]);
        self.problems.0.extend(problems);
        let mut documents = tree.documents();
        let Some(root) = documents.next() else { return Vec::new() };
        let Some(mut entries) = root.entries().filter(|_| documents.next().is_none()) else {
            self.problems.add(root.offset(), "the front matter is not one mapping", "give `version` and `source`");
            return Vec::new();
        };
        if let Some(source) = tree::get(&entries, "source").and_then(|source| source.entries()) {
            let text = |key| tree::get(&source, key).and_then(|value| value.text()).map(str::to_owned);
            self.source = Source { uri: text("uri"), format: text("format") };
        }
        if let Some(items) = entries.iter().find(|entry| entry.key == "items") {
            self.problems.add(items.key_offset, "the front matter has `items`", "write each below it, after `# ID`");
        }
        entries.retain(|entry| entry.key != "items");
        entries.iter().map(|entry| (Piece::text(entry.key_offset, entry.key), entry.value.into())).collect()
    }
}
