//! Follows a combinator from a set of elements. Sets are in document order, and no element is visited twice.

use foldhash::HashSet;
use selectors::parser::Combinator;

use super::compound::Compound;
use crate::formats::tree::{Id, Tree};

pub fn in_order(mut elements: Vec<Id>) -> Vec<Id> {
    elements.sort_unstable();
    elements.dedup();
    elements
}

/// The matches of `left` that have one of `from` on the right of the combinator.
pub fn leftward(tree: &Tree, from: &[Id], combinator: Combinator, left: &Compound<'_>) -> Vec<Id> {
    let mut found = Vec::new();
    let mut seen = HashSet::default();
    for &id in from {
        let ancestors = tree.lineage(tree.element(id).parent);
        let earlier = || tree.siblings(id).0.iter().rev().copied();
        match combinator {
            Combinator::Child => found.extend(ancestors.take(1)),
            Combinator::NextSibling => found.extend(earlier().take(1)),
            Combinator::LaterSibling => found.extend(earlier().take_while(|&id| seen.insert(id))),
            _ => found.extend(ancestors.take_while(|&id| seen.insert(id))),
        }
    }
    left.keep(found)
}

/// The matches of `right` that have one of `from` on the left of the combinator. Those outside `candidates` may be
/// left out.
pub fn rightward(tree: &Tree, from: &[Id], combinator: Combinator, right: &Compound<'_>, candidates: &[Id]) -> Vec<Id> {
    let mut found = Vec::new();
    let mut seen = HashSet::default();
    let mut covered = 0;
    for &id in from {
        let end = tree.element(id).end;
        let inside = || &candidates[candidates.partition_point(|&c| c <= id)..candidates.partition_point(|&c| c < end)];
        let later = || tree.siblings(id).1.iter().copied();
        match combinator {
            Combinator::Child => {
                let children = right.among_children(id);
                let fewest = if children.len() <= 1 { children } else { shorter(children, inside()) };
                found.extend(fewest.iter().filter(|&&child| tree.element(child).parent == id));
            }
            Combinator::NextSibling => found.extend(later().take(1)),
            Combinator::LaterSibling => found.extend(later().take_while(|&id| seen.insert(id))),
            _ if id < covered => {}
            _ => {
                found.extend(inside());
                covered = end;
            }
        }
    }
    right.keep(found)
}

pub fn shorter<'a>(one: &'a [Id], other: &'a [Id]) -> &'a [Id] {
    if other.len() < one.len() { other } else { one }
}
