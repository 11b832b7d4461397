//! The proof that two claims overlap: a shortest path that both pick.

use std::collections::VecDeque;

use foldhash::{HashMap, HashMapExt};

use super::{Matcher, Pattern};

/// A shortest path that both matchers pick, or `None` if there is no such path.
pub fn shortest_common_path(a: &Matcher, b: &Matcher) -> Option<String> {
    let named_by = |one: &Matcher, other: &Matcher| one.named_case().filter(|path| other.matches(path)).map(Into::into);
    match (a, b) {
        (Matcher::Whole, Matcher::Whole) => Some(String::new()),
        (Matcher::Pattern(pattern), Matcher::Whole) | (Matcher::Whole, Matcher::Pattern(pattern)) => {
            Some(tokens(pattern).into_iter().flatten().collect())
        }
        (Matcher::Pattern(a), Matcher::Pattern(b)) => search(&tokens(a), &tokens(b)),
        _ => named_by(a, b).or_else(|| named_by(b, a)),
    }
}

/// The characters of a pattern, with `None` for each `*`.
fn tokens(pattern: &Pattern) -> Vec<Option<char>> {
    let mut tokens: Vec<_> = pattern.prefix.chars().map(Some).collect();
    for piece in pattern.middle.iter().chain([&pattern.suffix]) {
        tokens.push(None);
        tokens.extend(piece.chars().map(Some));
    }
    tokens
}

/// Breadth-first search over pairs of positions. Passing a `*` is free; spelling a character costs one.
fn search(a: &[Option<char>], b: &[Option<char>]) -> Option<String> {
    let (start, goal) = ((0, 0), (a.len(), b.len()));
    let mut came_from = HashMap::new();
    let mut queue = VecDeque::from([(start, start, None)]);
    while let Some((at, from, spelt)) = queue.pop_front() {
        if came_from.contains_key(&at) {
            continue;
        }
        came_from.insert(at, (from, spelt));
        if at == goal {
            let trail = std::iter::successors(Some(goal), |at| (*at != start).then(|| came_from[at].0));
            let backwards: Vec<char> = trail.filter_map(|at| came_from[&at].1).collect();
            return Some(backwards.into_iter().rev().collect());
        }
        let (i, j) = at;
        let (x, y) = (a.get(i).copied(), b.get(j).copied());
        if x == Some(None) {
            queue.push_front(((i + 1, j), at, None));
        }
        if y == Some(None) {
            queue.push_front(((i, j + 1), at, None));
        }
        match x.zip(y) {
            Some((Some(c), None)) => queue.push_back(((i + 1, j), at, Some(c))),
            Some((None, Some(c))) => queue.push_back(((i, j + 1), at, Some(c))),
            Some((Some(c), Some(d))) if c == d => queue.push_back(((i + 1, j + 1), at, Some(c))),
            _ => {}
        }
    }
    None
}
