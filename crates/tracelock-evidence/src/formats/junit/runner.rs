//! The runners whose JUnit means something else than it seems to.

use crate::xml::{Element, Fault};

#[derive(Clone, Copy, PartialEq)]
pub enum Runner {
    /// Counts lines from 0, and writes an attempt that is rerun as a bare element.
    Pytest,
    /// Names suites and classes after its binaries, where cargo's output has the binary as the suite alone.
    Nextest,
    /// Writes `test.todo` as a pass that took no time, and only leaves it out of the suite's count.
    Jest,
    /// googletest without its counters, as when it only lists its tests.
    Googletest,
    Other,
}

impl Runner {
    pub fn of(root: &Element) -> Result<Self, Fault> {
        Ok(match root.attribute("name")?.as_deref().filter(|_| root.name() == "testsuites") {
            Some("pytest tests") => Self::Pytest,
            Some("jest tests") => Self::Jest,
            Some("AllTests") if root.attribute("tests")?.is_some() && root.attribute("failures")?.is_none() => {
                Self::Googletest
            }
            Some("nextest-run") => Self::Nextest,
            // nextest's report can be renamed.
            Some(_) if root.attribute("uuid")?.is_some() && root.attribute("timestamp")?.is_some() => Self::Nextest,
            _ => Self::Other,
        })
    }

    /// Older pytest names only its suite.
    pub fn in_suite(self, name: &str) -> Self {
        if name == "pytest" { Self::Pytest } else { self }
    }
}

/// How many failures node:test counts in its closing `comments` beyond what the file shows. It turns a test with
/// subtests into a suite and loses its failure. A parent that fails with its child is counted too, and a
/// `describe` is not; as the file has both as suites, only those that must be parents explain anything.
pub fn failures_lost_by_node(comments: &[String], failed_cases: u64, failed_suites: u64) -> u64 {
    let count =
        |what: &str| comments.iter().find_map(|comment| comment.strip_prefix(what)?.parse::<u64>().ok()).unwrap_or(0);
    let explained = failed_cases + failed_suites.saturating_sub(count("suites "));
    count("fail ").saturating_add(count("cancelled ")).saturating_sub(explained)
}
