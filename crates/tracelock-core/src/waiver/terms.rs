//! How long a waiver holds.

use jiff::civil::Date;

use super::WaiverState;

/// As they are written. One that cannot be read has run out.
#[derive(Clone, Copy, Debug)]
pub struct Terms<'a> {
    /// Its last day.
    pub expires: Option<&'a str>,
    /// `KEY=VALUE`: the one build that it is for.
    pub build: Option<&'a str>,
}

/// A key and its value.
type Stamp<'s> = (&'s str, &'s str);

/// The day and the build that an assessment is of.
#[derive(Debug, Default)]
pub struct Occasion<'a> {
    pub day: Option<Date>,
    pub current_build: Vec<Stamp<'a>>,
    /// Those of all results.
    pub stamps: Vec<Stamp<'a>>,
}

impl Occasion<'_> {
    /// What `key` is for the build under test or, if that is not said, for any result.
    pub fn values_of(&self, key: &str) -> Vec<&str> {
        let [stated, stamped] = [&self.current_build, &self.stamps]
            .map(|stamps| stamps.iter().filter(|it| it.0 == key).map(|it| it.1).collect::<Vec<_>>());
        if stated.is_empty() { stamped } else { stated }
    }
}

/// A day such as `2027-03-31`, and nothing else that a date could be read from.
pub fn day(text: &str) -> Option<Date> {
    text.parse().ok().filter(|day: &Date| day.to_string() == text)
}

/// `KEY=VALUE`, as `--current-build` takes it.
pub fn stamp(text: &str) -> Option<Stamp<'_>> {
    let (key, value) = text.split_once('=').map(|(key, value)| (key.trim(), value.trim()))?;
    (!key.is_empty() && !value.is_empty()).then_some((key.trim_start_matches("artifact."), value))
}

impl Terms<'_> {
    pub fn lapse(&self, occasion: &Occasion) -> Option<WaiverState> {
        let is_in_time = |last: &str| day(last).zip(occasion.day).is_some_and(|(last, today)| today <= last);
        let is_this_build = |(key, value): Stamp| {
            let values = occasion.values_of(key);
            !values.is_empty() && values.iter().all(|it| *it == value)
        };
        match (self.expires, self.build) {
            (None, None) => Some(WaiverState::Expired),
            (Some(last), _) if !is_in_time(last) => Some(WaiverState::Expired),
            (_, Some(build)) if !stamp(build).is_some_and(is_this_build) => Some(WaiverState::OtherBuild),
            _ => None,
        }
    }
}
