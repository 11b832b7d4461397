//! Parses a large YAML file on all cores, by cutting the lists under its top-level keys between their items.
//!
//! A cut in the wrong place, such as within quotes, leaves a part that does not parse. The text is then read whole.

use rayon::prelude::*;

use super::builder::check_keys;
use super::{Content, Slot, Tree};

/// A part's offset, and whether it goes on with the list that the part before it ends in.
type Start = (usize, bool);

/// `None` if the text is more than one mapping in block style.
fn starts(text: &str, size: usize) -> Option<Vec<Start>> {
    let (mut starts, mut offset) = (vec![(0, false)], 0);
    // The indentation of the items under the last key, once the first has been seen.
    let (mut indent, mut is_after_key) = (None, false);
    for line in text.split_inclusive('\n') {
        let start = offset;
        offset += line.len();
        let line = line.trim_end_matches(['\n', '\r']);
        let content = line.trim_start_matches(' ');
        let (depth, is_item) = (line.len() - content.len(), content.starts_with("- "));
        let &(last, is_in_list) = starts.last()?;
        if line.contains('\r') || (start > 0 && line.starts_with("---")) || line.starts_with("...") {
            return None;
        } else if content.trim_start().is_empty() || content.trim_start().starts_with('#') {
            continue;
        } else if depth == 0 && !line.starts_with('-') {
            starts.extend(is_in_list.then_some((start, false)));
            (indent, is_after_key) = (None, line.ends_with(':'));
        } else if std::mem::take(&mut is_after_key) {
            indent = is_item.then_some(depth);
        } else if is_item && indent == Some(depth) && start - last >= size {
            starts.push((start, true));
        }
    }
    Some(starts)
}

/// The tree of `text` from parts of about `size` bytes, if there are several and nothing is wrong with any.
pub(super) fn read(text: &str, size: usize) -> Option<Tree<'_>> {
    let starts = (text.len() > 2 * size).then(|| starts(text, size))?.filter(|starts| starts.len() > 1)?;
    let read_part = |(at, &(start, is_list)): (usize, &Start)| {
        let (part, problems) = Tree::from_whole_yaml(&text[start..starts.get(at + 1).map_or(text.len(), |it| it.0)]);
        let is_as_expected = match part.slots.first()?.content {
            Content::List => is_list,
            Content::Mapping => !is_list,
            _ => false,
        };
        let has_alias = part.slots.iter().any(|slot| matches!(slot.content, Content::Alias(_)));
        (problems.is_empty() && part.roots == [0] && is_as_expected && !has_alias).then_some(part)
    };
    let parts: Vec<_> = starts.par_iter().enumerate().with_max_len(1).map(read_part).collect::<Option<_>>()?;

    let (mut tree, mut last_value) =
        (Tree { slots: Vec::with_capacity(parts.iter().map(|it| it.slots.len()).sum()), roots: vec![0] }, 0);
    tree.push(Content::Mapping, parts[0].slots[0].offset);
    for (part, (start, is_list)) in parts.into_iter().zip(starts) {
        let shift = tree.slots.len() as u32 - 1;
        if !is_list {
            last_value = part.node(0).children().last()?.index + shift;
        }
        let slots = part.slots.into_iter().skip(1);
        tree.slots.extend(slots.map(|it| Slot { offset: it.offset + start as u32, end: it.end + shift, ..it }));
        if is_list {
            matches!(tree.slots[last_value as usize].content, Content::List).then(|| tree.close(last_value))?;
        }
    }
    tree.close(0);
    let mut problems = Vec::new();
    check_keys(tree.node(0), &mut problems);
    problems.is_empty().then_some(tree)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LISTS: &str = "---\n# Head\nname: x\nfirst:\n  - a: 1\n    b:\n      - c\n      - d\n\n  # Between\n  - |+\n    text\n    - no item\n\n  - [e,\n     f]\nmiddle:\n  g:\n  - h\n  - i\nsecond:\n- j\n- k: l\n- m\nlast: n\n";

    #[test]
    fn parts_of_any_size_give_the_tree_of_the_whole() {
        for text in [LISTS.into(), LISTS.replace('\n', "\r\n"), LISTS.trim_end_matches("\nlast: n\n").into()] {
            for size in 1..40 {
                assert_eq!(
                    format!("{:?}", read(&text, size).unwrap()),
                    format!("{:?}", Tree::from_whole_yaml(&text).0)
                );
            }
        }
    }

    #[test]
    fn what_a_cut_could_change_is_read_whole() {
        for text in [
            "a:\n- \"b\n- c\"\n",
            "a:\n- [b,\n- c]\n",
            "a:\n- &b c\n- *b\n",
            "a:\n- b\n- c\na: d\n",
            "a:\n- b\n- c\n---\nd: e\n",
            "a:\n  - b\n  - c\n d\n",
            "a:\n  - b\rc:\r  d:\n  - e\n  - f\n",
        ] {
            assert!(read(text, 1).is_none(), "{text}");
        }
    }
}
