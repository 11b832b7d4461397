//! `test_case_coverage.lock.yaml`, in schema 3.

mod layout;
pub(crate) mod plain;
mod read;
mod write;

pub use read::read;
pub use write::write;

const SCHEMA_VERSION: &str = "3";

/// Whether `text` is a coverage lock of any schema, even a damaged one. A native model has titles.
pub fn is_coverage_lock(text: &str) -> bool {
    let mut keys = (text.lines().filter(|line| !layout::is_comment_or_blank(line) && !line.starts_with(['<', '-'])))
        .map(|line| line.trim_start_matches([' ', '-']).split(':').next().unwrap_or_default());
    let has_title = || text.lines().any(|line| line.trim_start_matches([' ', '-', '{']).starts_with("title:"));
    keys.next() == Some("schema_version")
        && keys
            .find(|key| *key != "schema_version" && !key.starts_with(['=', '>']))
            .is_none_or(|key| key == "requirements")
        && (text.contains(" test_cases:") || text.trim_end().ends_with("requirements: []"))
        && !has_title()
}
