//! How a claim picks cases by their path.

mod example;
mod index;
pub(crate) mod scenario;
pub(crate) mod suffix;

use std::borrow::Cow;

pub use example::shortest_common_path;
pub(crate) use index::PatternIndex;
pub use scenario::Scenario;

use crate::key::{self, WHOLE_TARGET};

/// How reports spell a claim on a whole target.
pub const WHOLE: &str = "*whole*";
/// How reports spell the claim of a test on whatever is tagged with it.
pub const TAGGED: &str = "*tagged*";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Matcher {
    /// Exactly this path.
    Literal(Box<str>),
    Pattern(Box<Pattern>),
    /// Paths that end in this name, on segment boundaries.
    Suffix(Box<str>),
    /// Every case of the target.
    Whole,
    /// The cases of this name, among those that are tagged with the test that holds the claim.
    Scenario(Box<Scenario>),
    /// Every case that is tagged with the test that holds the claim.
    Tagged,
}

/// A selector with at least one `*`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    written: Box<str>,
    prefix: String,
    /// The non-empty pieces between the first and the last `*`.
    middle: Vec<String>,
    suffix: String,
}

impl Matcher {
    /// Reads a selector, or says why it could never match a case.
    pub fn parse(selector: &str) -> Result<Self, &'static str> {
        if selector == WHOLE_TARGET {
            return Err("no selector matches `[target]`; claim the target with `whole: true`");
        }
        if memchr::memchr2(b'*', b'\\', selector.as_bytes()).is_none() {
            return key::flaw(selector, selector).map_or_else(|| Ok(Self::Literal(selector.into())), Err);
        }
        let (mut pieces, mut last) = (Vec::new(), String::new());
        let mut chars = selector.chars();
        while let Some(c) = chars.next() {
            match c {
                '*' => pieces.push(std::mem::take(&mut last)),
                '\\' => last.push(
                    chars
                        .next()
                        .filter(|c| matches!(c, '*' | '\\'))
                        .ok_or(r"a backslash may only escape `*` or `\`")?,
                ),
                _ => last.push(c),
            }
        }
        if let Some(flaw) = key::flaw(selector, &last) {
            return Err(flaw);
        }
        let mut pieces = pieces.into_iter();
        Ok(match pieces.next() {
            None => Self::Literal(last.into()),
            Some(prefix) => {
                let middle = pieces.filter(|piece| !piece.is_empty()).collect();
                Self::Pattern(Box::new(Pattern { written: selector.into(), prefix, middle, suffix: last }))
            }
        })
    }

    /// The matcher for a test function, or why `name` is none.
    pub fn function(name: &str) -> Result<Self, &'static str> {
        match suffix::leaf(name) {
            "" => Err("it holds no name"),
            _ => Ok(Self::Suffix(name.into())),
        }
    }

    /// The last part of a function's name, as its source file has it.
    pub fn leaf(&self) -> Option<&str> {
        if let Self::Suffix(name) = self { Some(suffix::leaf(name)) } else { None }
    }

    /// Whether a case with this path is picked. Only a whole claim picks `[target]`.
    pub fn matches(&self, path: &str) -> bool {
        match self {
            Self::Whole | Self::Tagged => true,
            _ if path == WHOLE_TARGET => false,
            Self::Literal(literal) => **literal == *path,
            Self::Pattern(pattern) => pattern.matches(path),
            Self::Suffix(name) => suffix::matches(name, path),
            Self::Scenario(scenario) => scenario.matches(path),
        }
    }

    /// The one case that the matcher names, whose absence is therefore known without a lock.
    pub fn named_case(&self) -> Option<&str> {
        match self {
            Self::Literal(path) | Self::Suffix(path) => Some(path),
            Self::Scenario(scenario) => Some(scenario.name()),
            Self::Pattern(_) | Self::Whole | Self::Tagged => None,
        }
    }

    /// The selector as a user writes it.
    pub fn written(&self) -> Cow<'_, str> {
        match self {
            Self::Literal(path) => escape(path),
            Self::Pattern(pattern) => Cow::Borrowed(&pattern.written),
            Self::Suffix(name) => Cow::Borrowed(name),
            Self::Whole => Cow::Borrowed(WHOLE),
            Self::Scenario(scenario) => scenario.describe(),
            Self::Tagged => Cow::Borrowed(TAGGED),
        }
    }
}

impl Pattern {
    fn matches(&self, path: &str) -> bool {
        let between = path.strip_prefix(self.prefix.as_str()).and_then(|rest| rest.strip_suffix(self.suffix.as_str()));
        between
            .and_then(|rest| self.middle.iter().try_fold(rest, |rest, piece| Some(rest.split_once(piece.as_str())?.1)))
            .is_some()
    }
}

/// The selector that matches `path` and nothing else.
pub fn escape(path: &str) -> Cow<'_, str> {
    match memchr::memchr2(b'*', b'\\', path.as_bytes()) {
        None => Cow::Borrowed(path),
        Some(_) => Cow::Owned(path.replace('\\', r"\\").replace('*', r"\*")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_star_is_special() {
        for (selector, path, expected) in [
            ("a*", "a", true),
            ("a**b", "a::x::b", true),
            ("a*a", "a", false),
            ("*b*b*", "ab", false),
            ("t[*]", "t[1]", true),
            ("t?", "tt", false),
            ("A", "a", false),
            (r"a\*", "a*", true),
            (r"a\*", "ab", false),
            (r"a\\*", r"a\b", true),
            ("*", "[target]", false),
        ] {
            let matcher = Matcher::parse(selector).unwrap();
            assert_eq!(matcher.matches(path), expected, "{selector} on {path}");
            assert_eq!(matcher.written(), selector);
        }
    }

    #[test]
    fn selectors_that_match_nothing_are_refused() {
        for selector in ["", " a", "a* ", "e\u{301}", r"a\b", "a\\", "[target]", "C::t [rr:R-1]", "C::* [rr:R-1]"] {
            assert!(Matcher::parse(selector).is_err(), "{selector}");
        }
        for selector in ["C [rr:R-1]::t", "C [rr:R-1]*"] {
            assert!(Matcher::parse(selector).is_ok(), "{selector}");
        }
    }
}
