//! `TRACELOCK_BUILD`: which build the tests ran against.

use std::collections::BTreeMap;

use super::Property;

const VARIABLE: &str = "TRACELOCK_BUILD";

/// The `artifact.KEY` properties that the environment asks for, in order of key.
pub fn stamps_of_build() -> Result<Vec<Property>, String> {
    let build = std::env::var_os(VARIABLE).unwrap_or_default();
    let mut stamps = BTreeMap::new();
    let items = build.to_str().ok_or_else(|| format!("{VARIABLE} is not UTF-8"))?.split(',');
    for item in items.map(str::trim).filter(|item| !item.is_empty()) {
        let (key, value) = item.split_once('=').map_or(("commit", item), |(key, value)| (key.trim(), value.trim()));
        if key.is_empty() || value.is_empty() {
            return Err(format!("{VARIABLE}: `{item}` lacks a key or a value; write it like commit=abc1234,board=B2"));
        }
        stamps.insert(format!("artifact.{key}"), value.into());
    }
    Ok(stamps.into_iter().collect())
}
