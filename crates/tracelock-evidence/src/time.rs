//! The times that runners write.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::fmt::rfc2822::DateTimeParser;
use jiff::tz::Offset;

/// No test result is older, in seconds since the epoch.
pub const YEAR_2000: i64 = 946_684_800;

/// A date or a time in ISO 8601, or in RFC 2822 as Mocha writes it. One without a zone is taken as UTC.
pub fn parse(text: &str) -> Option<Timestamp> {
    parse_in(text, Offset::UTC)
}

/// As [`parse`], with the zone of a time that has none.
pub fn parse_in(text: &str, zone: Offset) -> Option<Timestamp> {
    let (text, zone) = text.trim().strip_suffix(" UTC").map_or((text.trim(), zone), |text| (text, Offset::UTC));
    let zoneless = || zone.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    text.parse().ok().or_else(zoneless).or_else(|| DateTimeParser::new().parse_timestamp(text).ok())
}
