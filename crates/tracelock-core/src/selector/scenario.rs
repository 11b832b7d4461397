//! Matching a scenario's title against the name of a case.

/// A scenario of a test case. Only cases that are tagged with that test are compared with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scenario {
    pub title: Box<str>,
    /// For an outline with `<placeholders>` in its title: the title of each row.
    pub rows: Vec<Box<str>>,
}

impl Scenario {
    pub fn matches(&self, path: &str) -> bool {
        let mut titles = std::iter::once(&self.title).chain(&self.rows);
        titles.any(|title| names(path).any(|name| name.split_whitespace().eq(title.split_whitespace())))
    }
}

/// What the test of a case may be called: the path or what follows any `::`, with or without the mark of a row or
/// a condition.
pub fn names(path: &str) -> impl Iterator<Item = &str> {
    let bracketed = path.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')).map(|(name, _)| name.trim_end());
    let behave_row = path.rsplit_once(" -- @").map(|(name, _)| name);
    let forms = [Some(path), bracketed, behave_row].into_iter().flatten();
    forms.flat_map(|form| std::iter::once(form).chain(form.match_indices("::").map(move |(at, _)| &form[at + 2..])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_the_whole_name_of_its_case() {
        let scenario = Scenario { title: "Stops at <speed>".into(), rows: vec!["Stops at 30".into()] };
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
