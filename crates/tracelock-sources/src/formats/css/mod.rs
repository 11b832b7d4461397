//! CSS selectors over a [`Tree`].
//!
//! The `selectors` crate parses them. Its matcher tests one element at a time and counts siblings to do so, which
//! is too slow for thousands of quotes, so matching joins the tree's indexes instead.

mod compound;
mod join;
mod syntax;

use selectors::parser::{Combinator, Component, Selector};

use super::tree::{Id, Tree};
use compound::Compound;
use syntax::Css;

/// The matching elements in document order.
pub fn select(tree: &Tree, selector: &str) -> Result<Vec<Id>, String> {
    syntax::parse(selector).and_then(|list| any_of(tree, list.slice())).map_err(|cause| {
        format!(
            "`{selector}` is not a usable CSS selector: {cause}; write one such as `#id` or `body > p:nth-of-type(2)`"
        )
    })
}

fn any_of(tree: &Tree, selectors: &[Selector<Css>]) -> Result<Vec<Id>, String> {
    let mut found = Vec::new();
    for selector in selectors {
        found.append(&mut matching(tree, &steps(tree, selector)?));
    }
    Ok(join::in_order(found))
}

/// A compound selector and how it relates to the one on its left.
struct Step<'a> {
    combinator: Combinator,
    compound: Compound<'a>,
}

/// From left to right.
fn steps<'a>(tree: &'a Tree, selector: &'a Selector<Css>) -> Result<Vec<Step<'a>>, String> {
    let components = selector.iter_raw_match_order().as_slice();
    let mut combinators = components.iter().rev().filter_map(Component::as_combinator);
    let mut combinator = Combinator::Descendant;
    let mut steps = Vec::new();
    for parts in components.rsplit(Component::is_combinator) {
        steps.push(Step { combinator, compound: Compound::new(tree, parts)? });
        combinator = combinators.next().unwrap_or(combinator);
    }
    Ok(steps)
}

/// Starts at the step with the fewest candidates, narrows the steps on its left, then joins from left to right.
fn matching(tree: &Tree, steps: &[Step<'_>]) -> Vec<Id> {
    let Some(pivot) = (0..steps.len()).rev().min_by_key(|&i| steps[i].compound.candidates.len()) else {
        return Vec::new();
    };
    let mut narrowed = Vec::new();
    let mut found = steps[pivot].compound.all();
    for pair in steps[..=pivot].windows(2).rev() {
        let left = join::leftward(tree, &found, pair[1].combinator, &pair[0].compound);
        narrowed.push(std::mem::replace(&mut found, left));
    }
    for step in &steps[1..] {
        let narrowed = narrowed.pop();
        let candidates = narrowed.as_deref().unwrap_or(step.compound.candidates);
        found = join::rightward(tree, &found, step.combinator, &step.compound, candidates);
    }
    found
}

/// The elements from which the argument of `:has()` finds something. Its first step stands for those elements.
fn having(tree: &Tree, selector: &Selector<Css>) -> Result<Vec<Id>, String> {
    let steps = steps(tree, selector)?;
    let last = steps.last().map(|step| step.compound.all()).unwrap_or_default();
    Ok(steps.windows(2).rfold(last, |found, pair| join::leftward(tree, &found, pair[1].combinator, &pair[0].compound)))
}
