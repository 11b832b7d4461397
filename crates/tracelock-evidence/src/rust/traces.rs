//! `<stem>.rrtrace.jsonl`: the tags of Rust tests, which libtest's output has no place for.
//!
//! A line that was written by hand tags the tests of its name in every binary. One from `rr::verifies!` also says
//! where it was written, and tags only the test that wrote it.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;

use serde_json::Value;

use crate::collector::Collector;
use crate::error::ReadError;
use crate::lines::Lines;

/// A name and its value.
pub type Property = (String, String);

pub struct Trace {
    /// The name of the test's executable, with its hash.
    pub(super) binary: Option<String>,
    /// The function that the macro stands in.
    pub(super) function: Option<String>,
    nextest_binary: Option<String>,
    nextest_run: Option<String>,
    pub properties: Vec<Property>,
    is_used: Cell<bool>,
}

/// The lines for each name of a test.
#[derive(Default)]
pub struct Traces {
    by_test: BTreeMap<String, Vec<Trace>>,
    bad_lines: usize,
}

impl Traces {
    pub const SUFFIX: &str = ".rrtrace.jsonl";

    /// Those beside `report`, if there are any.
    pub(crate) fn beside(report: &Path) -> io::Result<Self> {
        Self::paths_beside(report)
            .iter()
            .find(|path| path.exists())
            .map_or(Ok(Self::default()), |path| Self::read(path))
    }

    pub(crate) fn paths_beside(report: &Path) -> [std::path::PathBuf; 2] {
        let name = report.file_name().unwrap_or_default().to_string_lossy();
        let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
        [stem, stem.trim_end_matches(".libtest")].map(|stem| report.with_file_name([stem, Self::SUFFIX].concat()))
    }

    pub fn read(path: &Path) -> io::Result<Self> {
        let mut traces = Self::default();
        Lines::read(File::open(path)?, |line| {
            traces.bad_lines += usize::from(!line.trim().is_empty() && traces.add(line).is_none())
        })?;
        Ok(traces)
    }

    fn add(&mut self, line: &str) -> Option<()> {
        let mut fields: BTreeMap<String, Value> = serde_json::from_str(line).ok()?;
        let [test, binary, function, nextest_binary, nextest_run] =
            ["test", "binary", "function", "nextest_binary", "nextest_run"]
                .map(|key| Some(String::from(fields.remove(key)?.as_str()?)));
        let mut properties = Vec::new();
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        for (key, value) in &fields {
            let key = if key == "requirements" { "requirement" } else { key };
            match value {
                Value::Array(ids) => properties.extend(ids.iter().map(|id| (key.into(), text(id)))),
                Value::Object(stamps) => {
                    properties.extend(stamps.iter().map(|(name, value)| (format!("{key}.{name}"), text(value))))
                }
                Value::Null => {}
                value => properties.push((key.into(), text(value))),
            }
        }
        let trace = Trace { binary, function, nextest_binary, nextest_run, properties, is_used: Cell::new(false) };
        self.by_test.entry(test?).or_default().push(trace);
        Some(())
    }

    pub fn of(&self, test: &str) -> impl Iterator<Item = &Trace> {
        self.by_test.get(test).into_iter().flatten()
    }

    /// The properties of a test in nextest's JUnit report. Lines of another run say nothing of its results.
    pub fn of_nextest(&self, run: Option<&str>, binary: &str, test: &str) -> Vec<Property> {
        let is_of_run = |trace: &Trace| run.is_none_or(|run| trace.nextest_run.as_deref() == Some(run));
        merged(self.of(test).filter(|trace| {
            trace.binary.is_none() || (trace.nextest_binary.as_deref() == Some(binary) && is_of_run(trace))
        }))
    }

    /// The lines that have tagged no test so far, with the names in them.
    pub fn unused(&self) -> impl Iterator<Item = (&str, &Trace)> {
        let all = self.by_test.iter().flat_map(|(test, traces)| traces.iter().map(move |trace| (&**test, trace)));
        all.filter(|(_, trace)| !trace.is_used.get())
    }

    /// What was passed over. A file that is kept by hand may well name tests that did not run.
    pub fn remarks(&self) -> Vec<String> {
        let bad = (self.bad_lines > 0)
            .then(|| format!("lines of its {} file that are no traces: {}", Self::SUFFIX, self.bad_lines));
        let mut lost = self.unused().filter(|(_, trace)| trace.binary.is_some());
        let lost = lost.next().map(|(thread, trace)| {
            let (function, count) = (trace.function.as_deref().unwrap_or_default(), 1 + lost.count());
            format!(
                "calls of `rr::verifies!` that belong to no test of this run, and tag nothing: {count}; \
                 the first is in `{function}`, on the thread `{thread}`"
            )
        });
        bad.into_iter().chain(lost).collect()
    }

    pub(crate) fn remark(&self, out: &mut Collector) {
        self.remarks().into_iter().for_each(|remark| out.remark(&ReadError::new(remark)));
    }
}

/// What `traces` say together: all their ids, and the last value of anything else. They count as used.
pub fn merged<'t>(traces: impl IntoIterator<Item = &'t Trace>) -> Vec<Property> {
    let mut merged: Vec<Property> = Vec::new();
    for trace in traces {
        trace.is_used.set(true);
        for new in &trace.properties {
            let is_single = new.0 == "level" || new.0.starts_with("artifact.");
            match merged.iter_mut().find(|old| *old == new || (is_single && old.0 == new.0)) {
                Some(old) => old.clone_from(new),
                None => merged.push(new.clone()),
            }
        }
    }
    merged
}
