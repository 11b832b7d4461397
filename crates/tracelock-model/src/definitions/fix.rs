//! Gives quotes new selectors, and leaves every other byte of the file alone.

mod markdown;
#[cfg(test)]
mod tests;
mod yaml;

use std::collections::BTreeMap;
use std::ops::Range;

use tracelock_input::tree::{self, Node, Problem};

use super::rewrite;

/// The new selectors, by the offsets of their nodes.
type Edits<'a> = BTreeMap<u32, &'a str>;
type Splice = (Range<usize>, String);

const BY_HAND: &str = "change the selector by hand";

/// Each edit is the offset of a selector's node in the file's tree, and its new value.
pub fn replace_selectors(text: &str, path: &str, edits: &[(u32, String)]) -> Result<String, Problem> {
    let fail = |offset, cause: &str| Problem { offset, cause: cause.into(), fix: BY_HAND };
    let mut wanted = Edits::new();
    for (offset, selector) in edits {
        if wanted.insert(*offset, selector).is_some_and(|other| other != selector) {
            return Err(fail(*offset, "this selector is shared by quotes that have moved to different places"));
        }
    }
    let before = rewrite::read(text, path)?;
    let splices = match super::is_markdown(path) {
        true => markdown::splices(text, path, &wanted),
        false => yaml::splices(text, &wanted),
    };
    let unsafe_edit = || {
        let first = wanted.keys().next().copied().unwrap_or(0);
        fail(first, "the new selectors cannot be written without changing something else")
    };
    let fixed = apply(text, splices).ok_or_else(unsafe_edit)?;
    let mut check = Check { edits: &wanted, quotes: BTreeMap::new() };
    let is_as_wanted = rewrite::read(&fixed, path).is_ok_and(|after| {
        before.documents().count() == after.documents().count()
            && before.documents().zip(after.documents()).all(|(old, new)| check.agrees(old, new, None))
    });
    if !is_as_wanted {
        return Err(unsafe_edit());
    }
    match wanted.keys().find(|offset| !check.quotes.contains_key(offset)) {
        Some(&offset) => Err(fail(offset, "there is no selector here")),
        None => Ok(fixed),
    }
}

fn apply(text: &str, mut splices: Vec<Splice>) -> Option<String> {
    splices.sort_by_key(|(range, _)| range.start);
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for (range, new) in splices {
        result.extend([text.get(done..range.start)?, &new]);
        done = range.end;
    }
    Some(result + text.get(done..)?)
}

/// Compares the trees before and after.
struct Check<'a> {
    edits: &'a Edits<'a>,
    /// The quote beside each selector that is replaced.
    quotes: BTreeMap<u32, Option<String>>,
}

impl Check<'_> {
    fn agrees(&mut self, old: Node, new: Node, quote: Option<&str>) -> bool {
        if let Some((old, new)) = old.entries().zip(new.entries()) {
            let quote = tree::get(&old, "quote").and_then(Node::text);
            return old.len() == new.len()
                && old
                    .iter()
                    .zip(&new)
                    .all(|(old, new)| old.key == new.key && self.agrees(old.value, new.value, quote));
        }
        if let Some((old, mut new)) = old.items().zip(new.items()) {
            return old.into_iter().all(|old| new.next().is_some_and(|new| self.agrees(old, new, None)))
                && new.next().is_none();
        }
        let Some(&selector) = self.edits.get(&old.offset()) else { return old.to_json() == new.to_json() };
        // Through an alias, the same scalar may also be the scope, or the selector of a quote that has not moved.
        let first = self.quotes.entry(old.offset()).or_insert_with(|| quote.map(str::to_owned));
        first.as_deref() == quote && new.to_json() == selector
    }
}
