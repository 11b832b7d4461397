//! The times that runners write.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

/// A date or a time in ISO 8601. One without a zone is taken as UTC.
/// Runners write the start of the epoch for tests that did not run, so that is no time.
pub fn parse(text: &str) -> Option<Timestamp> {
    const YEAR_2000: i64 = 946_684_800;
    let text = text.trim().trim_end_matches(" UTC");
    let time = text.parse().ok().or_else(|| Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok())?;
    (time.as_second() > YEAR_2000).then_some(time)
}
