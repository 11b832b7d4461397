//! "Did you mean" for names that were mistyped.

use std::ops::Range;

use crate::text::listed;

/// The candidate that `typed` most likely stands for, if one is close enough.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    within(typed, candidates, (typed.chars().count() / 3).max(1))
}

/// The nearest candidate that is at most `edits` edits from `typed`, ignoring case.
pub fn within<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>, edits: usize) -> Option<&'a str> {
    // Edit distance is quadratic, and no one mistypes a page of text.
    const LONGEST: usize = 400;
    let typed = typed.to_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= LONGEST && candidate.len().abs_diff(typed.len()) <= 2 * edits)
        .map(|candidate| (strsim::osa_distance(&typed, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= edits)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// The name that `typed` must be a slip for, where names that are not known are allowed too.
/// Short names differ by one letter on purpose: `sil` and `hil`, `fw` and `hw`. So only a swap is a slip in them.
pub fn slip_for<'a>(typed: &str, known: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let edits = usize::from(typed.chars().count() > 4);
    let is_shuffled = |name: &&str| {
        name.len() == typed.len() && name.chars().all(|c| typed.contains(c)) && typed.chars().all(|c| name.contains(c))
    };
    let swapped = || within(typed, known.clone().filter(is_shuffled), 1);
    within(typed, known.clone(), edits).or_else(swapped).filter(|_| known.into_iter().all(|name| name != typed))
}

/// The part of a sorted list that is worth searching for a name that would sort at `position`.
/// It is bounded, so that many typos in a large project do not take quadratic time.
pub fn neighbourhood(position: usize, len: usize) -> Range<usize> {
    let reach = if len <= 100 { len } else { 8 };
    position.saturating_sub(reach)..len.min(position + reach)
}

/// The fix for a name that is not in `allowed`.
pub fn one_of<S: AsRef<str>>(typed: &str, allowed: impl IntoIterator<Item = S>) -> String {
    let allowed: Vec<S> = allowed.into_iter().collect();
    let names = || allowed.iter().map(AsRef::as_ref);
    match closest(typed, names()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if allowed.is_empty() => "remove it, since there is none to choose from".into(),
        None => format!("use one of: {}", listed(names())),
    }
}
