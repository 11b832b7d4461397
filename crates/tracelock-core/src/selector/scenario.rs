//! Matching a scenario's title against the name of a case.

use crate::Text;
use crate::evidence::Case;

/// A scenario of a test case, or one row of an outline. Only cases that are tagged with that test are compared with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scenario {
    /// With the row's values in place of `<placeholders>`.
    name: Text,
    /// The outline's title as it is written, and the number of the row.
    row: Option<(Text, u32)>,
    /// Its position from 1 among the test's scenarios of this name, and how many those are.
    namesakes: (u32, u32),
}

impl Scenario {
    pub fn new(name: &str, row: Option<(&str, u32)>) -> Self {
        Self { name: name.into(), row: row.map(|(title, number)| (title.into(), number)), namesakes: (1, 1) }
    }

    /// Makes the scenarios of one test that have one name each need a result of their own.
    pub fn number_namesakes<'s>(all: impl IntoIterator<Item = &'s mut Self>) {
        let mut all: smallvec::SmallVec<[_; 4]> = all.into_iter().collect();
        all.sort_by(|a, b| a.name.cmp(&b.name));
        for same in all.chunk_by_mut(|a, b| a.name == b.name) {
            let count = same.len() as u32;
            same.iter_mut().zip(1..).for_each(|(scenario, position)| scenario.namesakes = (position, count));
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// A name that tells it from its namesakes.
    pub fn describe(&self) -> std::borrow::Cow<'_, str> {
        match (&self.row, self.namesakes) {
            (_, (_, 1)) | (None, (1, _)) => self.name.as_str().into(),
            (Some((_, number)), _) => format!("{} [row {number}]", self.name).into(),
            (None, (position, _)) => format!("{} [{position}]", self.name).into(),
        }
    }

    /// Whether a case at `path` could be for it.
    pub fn matches(&self, path: &str) -> bool {
        is_called(path, &self.name) || self.row.as_ref().is_some_and(|(title, _)| is_called(path, title))
    }

    pub fn picks(&self, case: &Case) -> bool {
        let (path, (position, count)) = (case.name(), self.namesakes);
        let is_in_turn = || case.ordinal().min(count) == position;
        let Some((title, number)) = &self.row else { return is_called(path, &self.name) && is_in_turn() };
        let marked = path.strip_suffix(']').and_then(|rest| rest.rsplit_once("[row ")?.1.parse::<u32>().ok());
        match marked {
            Some(marked) => marked == *number && self.matches(path),
            // Where the runner does not report each row, a result is for the outline as a whole.
            None if !case.worst().facts.is_per_row || path.contains(BEHAVE_ROW) => self.matches(path),
            None => is_called(path, &self.name) && is_in_turn() || (*title != self.name && is_called(path, title)),
        }
    }
}

const BEHAVE_ROW: &str = " -- @";

fn is_called(path: &str, title: &str) -> bool {
    names(path).any(|name| name.split_whitespace().eq(title.split_whitespace()))
}

/// What the test of a case may be called: the path or what follows any `::`, with or without the mark of a row or
/// a condition.
pub fn names(path: &str) -> impl Iterator<Item = &str> {
    let bracketed = path.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')).map(|(name, _)| name.trim_end());
    let behave_row = path.rsplit_once(BEHAVE_ROW).map(|(name, _)| name);
    let forms = [Some(path), bracketed, behave_row].into_iter().flatten();
    forms.flat_map(|form| std::iter::once(form).chain(form.match_indices("::").map(move |(at, _)| &form[at + 2..])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_the_whole_name_of_its_case() {
        let scenario = Scenario::new("Stops at 30", Some(("Stops at <speed>", 1)));
        for (path, expected) in [
            ("TC-1::Stops at <speed>", true),
            ("a.feature::Stops  at 30", true),
            ("TC-1::Stops at 30[air=cold]", true),
            ("TC-1::Stops at <speed> [row 2]", true),
            ("a.feature::Stops at 30 -- @1.1 Slow", true),
            ("a.feature::Stops at 31", false),
            ("a.feature::Never Stops at 30", false),
            ("Stops at 30::other", false),
        ] {
            assert_eq!(scenario.matches(path), expected, "{path}");
        }
    }
}
