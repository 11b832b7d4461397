//! The lines of source code around annotations and test cases.

use std::collections::BTreeMap;
use std::ops::Range;

use tracelock_core::members::Member;

use crate::prompt::cut;

const LINES_BEFORE: usize = 5;
const LINES_AFTER: usize = 45;
/// Neighbouring excerpts are joined up to this length.
const MOST_LINES: usize = 150;
const LINE_LIMIT: usize = 240;

/// A place in a file.
pub(crate) struct Spot {
    pub file: String,
    /// From 1, or 0 if it is unknown.
    pub line: usize,
    /// What to look for if the line is unknown.
    pub name: String,
}

impl Spot {
    /// Where a case is defined, going by the last part of its key without parameters.
    pub fn of_case(file: &str, line: usize, key: &str) -> Self {
        let name = key.split('[').next().and_then(|key| key.rsplit([':', '#']).next()).unwrap_or_default();
        Self { file: file.into(), line, name: name.trim().into() }
    }

    pub fn of_member(member: &Member) -> Option<Self> {
        let result = member.result?;
        Some(Self::of_case(result.facts.file.as_ref()?, result.line as usize, member.path?))
    }

    fn range(&self, lines: &[&str]) -> Range<usize> {
        let given = self.line.checked_sub(1).filter(|&at| at < lines.len());
        let at = given.or_else(|| lines.iter().position(|line| line.contains(&self.name))).unwrap_or(0);
        at.saturating_sub(LINES_BEFORE)..lines.len().min(at + LINES_AFTER)
    }
}

/// By file and line. No line is shown twice.
pub(crate) fn excerpts(spots: impl IntoIterator<Item = Spot>, read: &dyn Fn(&str) -> Option<String>) -> Vec<String> {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    spots.into_iter().for_each(|spot| by_file.entry(spot.file.clone()).or_default().push(spot));
    let of_file = |(file, spots): (String, Vec<Spot>)| {
        let Some(text) = read(&file) else { return vec![format!("{file} could not be read")] };
        let lines: Vec<_> = text.lines().collect();
        joined(spots.iter().map(|spot| spot.range(&lines)).collect()).map(|range| show(&file, &lines, range)).collect()
    };
    by_file.into_iter().flat_map(of_file).collect()
}

fn joined(mut ranges: Vec<Range<usize>>) -> impl Iterator<Item = Range<usize>> {
    ranges.sort_by_key(|range| (range.start, range.end));
    let mut joined: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match joined.last_mut() {
            Some(last) if range.start <= last.end && range.end - last.start <= MOST_LINES => last.end = range.end,
            Some(&mut Range { end, .. }) => joined.push(range.start.max(end)..range.end),
            None => joined.push(range),
        }
    }
    joined.into_iter()
}

fn show(file: &str, lines: &[&str], range: Range<usize>) -> String {
    let heading = match range.len() == lines.len() {
        true => format!("{file}, in full"),
        false => format!("{file} [cut: only lines {} to {} of {}]", range.start + 1, range.end, lines.len()),
    };
    range.fold(heading, |text, at| text + &format!("\n{:>4} {}", at + 1, cut(lines[at], LINE_LIMIT)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_are_joined_and_a_case_without_a_line_is_found_by_name() {
        let text: String = (1..=400).map(|line| format!("test_{line}()\n")).collect();
        let spots = [("a", 10, ""), ("a", 20, ""), ("a", 0, "t#suite::test_300[x::y]"), ("b", 1, "")];
        let read = |file: &str| (file == "a").then(|| text.clone());
        let excerpts = excerpts(spots.map(|(file, line, key)| Spot::of_case(file, line, key)), &read);
        assert_eq!(
            excerpts.iter().filter_map(|it| it.lines().next()).collect::<Vec<_>>(),
            ["a [cut: only lines 5 to 64 of 400]", "a [cut: only lines 295 to 344 of 400]", "b could not be read"]
        );
    }
}
