//! Makes a tree from a parser's events, within limits. Anchors are numbered from 1.

use foldhash::{HashMap, HashSet};

use super::{Content, Node, Problem, Tree};

const MAX_ALIASED_VALUES: usize = 1_000_000;
const MAX_DEPTH: usize = 100;

/// How large a node is with its aliases expanded.
#[derive(Clone, Copy, Default)]
struct Extent {
    values: usize,
    depth: usize,
}

#[derive(Default)]
pub(super) struct Builder<'t> {
    tree: Tree<'t>,
    /// The collections that are not closed yet, with their anchors and what they hold so far.
    open: Vec<(u32, usize, Extent)>,
    anchors: HashMap<usize, (u32, Extent)>,
    aliased_values: usize,
    pub problems: Vec<Problem>,
}

impl<'t> Builder<'t> {
    /// The documents that `read` completes, and everything that is wrong with the text.
    pub fn build(capacity: usize, read: impl FnOnce(&mut Self) -> Result<(), Problem>) -> (Tree<'t>, Vec<Problem>) {
        let mut builder = Self::default();
        builder.tree.slots.reserve(capacity);
        let fatal = read(&mut builder).err();
        builder.problems.extend(fatal);
        (builder.tree, builder.problems)
    }

    pub fn is_in_list(&self) -> bool {
        self.open.last().is_some_and(|(index, ..)| matches!(self.tree.slots[*index as usize].content, Content::List))
    }

    fn check_depth(&self, more: usize, offset: u32) -> Result<(), Problem> {
        if self.open.len() + more <= MAX_DEPTH {
            return Ok(());
        }
        Err(Problem { offset, cause: format!("values are nested more than {MAX_DEPTH} deep"), fix: "flatten them" })
    }

    pub fn scalar(&mut self, content: Content<'t>, anchor: usize, offset: u32) {
        let index = self.tree.push(content, offset);
        self.finish(index, anchor, Extent { values: 1, depth: 0 });
    }

    pub fn open(&mut self, content: Content<'t>, anchor: usize, offset: u32) -> Result<(), Problem> {
        self.check_depth(1, offset)?;
        self.open.push((self.tree.push(content, offset), anchor, Extent::default()));
        Ok(())
    }

    pub fn close(&mut self) {
        let Some((index, anchor, held)) = self.open.pop() else { return };
        self.tree.close(index);
        check_keys(self.tree.node(index), &mut self.problems);
        self.finish(index, anchor, Extent { values: held.values + 1, depth: held.depth + 1 });
    }

    pub fn alias(&mut self, anchor: usize, offset: u32) -> Result<(), Problem> {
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

pub(super) fn check_keys(node: Node, problems: &mut Vec<Problem>) {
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
