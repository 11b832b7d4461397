//! YAML, and so JSON, to a tree.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use granit_parser::{Event, Marker, Parser, Tag};

use super::{Content, Node, Problem, Tree};

const MAX_ALIASED_VALUES: usize = 1_000_000;
const MAX_DEPTH: usize = 100;

impl<'t> Tree<'t> {
    /// The documents up to the first syntax error, and everything that is wrong with the text.
    pub fn from_yaml(text: &'t str) -> (Self, Vec<Problem>) {
        let mut builder = Builder::default();
        builder.tree.slots.reserve(text.len() / 16);
        if let Err(problem) = builder.read(text) {
            builder.problems.push(problem);
        }
        (builder.tree, builder.problems)
    }
}

/// How large a node is with its aliases expanded.
#[derive(Clone, Copy, Default)]
struct Extent {
    values: usize,
    depth: usize,
}

#[derive(Default)]
struct Builder<'t> {
    tree: Tree<'t>,
    /// The collections that are not closed yet, with their anchors and what they hold so far.
    open: Vec<(u32, usize, Extent)>,
    anchors: HashMap<usize, (u32, Extent)>,
    aliased_values: usize,
    problems: Vec<Problem>,
}

fn offset(marker: &Marker) -> u32 {
    marker.byte_offset().unwrap_or(marker.index()) as u32
}

impl<'t> Builder<'t> {
    fn read(&mut self, text: &'t str) -> Result<(), Problem> {
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| Problem {
                offset: offset(error.marker()),
                cause: format!("this is not valid YAML: {}", error.info()),
                fix: "check the indentation, and quote text that holds `: ` or ` #` or starts with one of * & [ { @ % !",
            })?;
            let at = offset(&span.start);
            match event {
                Event::Scalar { value, style, anchor_id, tag, .. } => {
                    let is_text = self.check_tag(tag, at) || !style.is_plain();
                    let index =
                        self.tree.push(if is_text { Content::Quoted(value) } else { Content::Plain(value) }, at);
                    self.finish(index, anchor_id, Extent { values: 1, depth: 0 });
                }
                Event::SequenceStart { anchor_id, tag, .. } => self.open(Content::List, anchor_id, tag, at)?,
                Event::MappingStart { anchor_id, tag, .. } => self.open(Content::Mapping, anchor_id, tag, at)?,
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.close(),
                Event::Alias { anchor_id, .. } => self.alias(anchor_id, at)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether the tag is `!!str`.
    fn check_tag(&mut self, tag: Option<Cow<Tag>>, offset: u32) -> bool {
        let Some(tag) = tag else { return false };
        if tag.suffix_in_namespace("tag:yaml.org,2002:").is_none() {
            let cause = format!("the tag `{}` is not supported", tag.original());
            self.problems.push(Problem { offset, cause, fix: "remove it, or quote the text" });
        }
        tag.is_yaml_core_schema_tag("str")
    }

    fn check_depth(&self, more: usize, offset: u32) -> Result<(), Problem> {
        if self.open.len() + more <= MAX_DEPTH {
            return Ok(());
        }
        Err(Problem { offset, cause: format!("values are nested more than {MAX_DEPTH} deep"), fix: "flatten them" })
    }

    fn open(&mut self, content: Content<'t>, anchor: usize, tag: Option<Cow<Tag>>, offset: u32) -> Result<(), Problem> {
        self.check_tag(tag, offset);
        self.check_depth(1, offset)?;
        self.open.push((self.tree.push(content, offset), anchor, Extent::default()));
        Ok(())
    }

    fn close(&mut self) {
        let Some((index, anchor, held)) = self.open.pop() else { return };
        self.tree.close(index);
        check_keys(self.tree.node(index), &mut self.problems);
        self.finish(index, anchor, Extent { values: held.values + 1, depth: held.depth + 1 });
    }

    fn alias(&mut self, anchor: usize, offset: u32) -> Result<(), Problem> {
        let fail = |cause: String| Problem { offset, cause, fix: "write the values out" };
        let &(anchored, extent) =
            self.anchors.get(&anchor).ok_or_else(|| fail("an alias refers to what holds it".into()))?;
        self.aliased_values += extent.values;
        if self.aliased_values > MAX_ALIASED_VALUES {
            return Err(fail(format!("aliases expand to more than {MAX_ALIASED_VALUES} values")));
        }
        self.check_depth(extent.depth, offset)?;
        let index = self.tree.push(Content::Alias(anchored), offset);
        self.finish(index, 0, extent);
        Ok(())
    }

    fn finish(&mut self, index: u32, anchor: usize, extent: Extent) {
        if anchor != 0 {
            self.anchors.insert(anchor, (index, extent));
        }
        match self.open.last_mut() {
            Some((_, _, held)) => {
                *held = Extent { values: held.values + extent.values, depth: held.depth.max(extent.depth) }
            }
            None => self.tree.roots.push(index),
        }
    }
}

fn check_keys(node: Node, problems: &mut Vec<Problem>) {
    // Most mappings are so small that a search beats a set.
    let (mut few, mut many) = (smallvec::SmallVec::<[&str; 16]>::new(), HashSet::default());
    for (key, value) in node.pairs().into_iter().flatten() {
        let mut fail = |cause: String, fix| problems.push(Problem { offset: key.offset(), cause, fix });
        let Some(name) = key.spelling() else {
            fail(format!("{} cannot be a key", key.form()), "quote it if it is meant as text");
            continue;
        };
        if few.contains(&name) || (few.len() == few.inline_size() && !many.insert(name)) {
            fail(format!("the key `{name}` is repeated"), "keep one; if a new item starts here, put `- ` before it");
        } else if few.len() < few.inline_size() {
            few.push(name);
        }
        if key.plain() == Some("<<") && value.one_or_many().any(|merged| merged.pairs().is_none()) {
            fail("only mappings can be merged with `<<`".into(), "refer to a mapping, or to a list of them");
        }
    }
}
