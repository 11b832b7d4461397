//! libtest's JSON lines, from `cargo test` or from nextest.
//!
//! Tests can print records of their own, so a result counts only for a test that was started, and the results
//! have to add up to the totals.

use std::borrow::Cow;

use foldhash::HashMap;
use serde::Deserialize;
use tracelock_core::Text;
use tracelock_core::evidence::Status;

use super::{Format, Input};
use crate::collector::Collector;
use crate::error::ReadError;
use crate::lines::Lines;
use crate::observation::MESSAGE_SIZE;
use crate::probe::Probe;
use crate::rust::{self, Binary, Cargo, Test, Traces};

pub struct CargoJson;

impl Format for CargoJson {
    fn name(&self) -> &'static str {
        "cargo-json"
    }

    fn suffixes(&self) -> &'static [&'static str] {
        &[".json", ".ndjson", ".jsonl"]
    }

    fn recognises(&self, probe: &Probe) -> bool {
        let is_record = |line: &str| Record::find(line).is_some_and(|record| !record.event.is_empty());
        let first = probe.head.lines().take(1000).find(|line| is_record(line) || line.starts_with("running "));
        let is_long_build = probe.is_partial && probe.head.contains("{\"reason\":\"compiler-");
        probe.root.is_none() && first.map_or(is_long_build, is_record)
    }

    fn read(&self, input: Input, out: &mut Collector) -> Result<(), ReadError> {
        let mut reader = Reader::default();
        Lines::read(input.bytes, |line| reader.line(line))?;
        reader.settle();
        let binaries = reader.cargo.finish();
        if binaries.is_empty() {
            return Err(ReadError::new("there is no libtest record, so no test ran; did the build fail?"));
        }
        let traces = Traces::beside(&input.file.path)?;
        rust::add_binaries(out, binaries, &traces);
        Ok(())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Suite,
    Test,
    Bench,
}

#[derive(Deserialize)]
struct Record<'a> {
    r#type: Kind,
    #[serde(default, borrow)]
    event: Cow<'a, str>,
    #[serde(default, borrow)]
    name: Cow<'a, str>,
    stdout: Option<String>,
    message: Option<String>,
    #[serde(default)]
    test_count: usize,
    #[serde(default)]
    passed: usize,
    #[serde(default)]
    measured: usize,
    #[serde(default)]
    failed: usize,
}

impl<'a> Record<'a> {
    /// The record that `line` ends in; a test's output may be glued to its front.
    fn find(line: &'a str) -> Option<Self> {
        let line = Some(line.trim_end()).filter(|line| line.ends_with('}'))?;
        let glued = || line.rmatch_indices('{').take(3).find_map(|(at, _)| serde_json::from_str(&line[at..]).ok());
        let named = || serde_json::from_str(&line[line.rfind("{ \"type\": ")?..]).ok();
        serde_json::from_str(line).ok().or_else(glued).or_else(named).or_else(|| Self::without_output(line))
    }

    /// A very long line has lost its middle, maybe in the midst of an escape. Its output is the last field.
    fn without_output(line: &str) -> Option<Record<'static>> {
        let head = line[..line.find("\"stdout\":")?].trim_end().strip_suffix(',')?;
        let closed = [head, "}"].concat();
        let record: Record = serde_json::from_str(&closed).ok()?;
        Some(Record { event: record.event.into_owned().into(), name: record.name.into_owned().into(), ..record })
    }
}

#[derive(Default)]
struct Reader {
    cargo: Cargo,
    line_number: u64,
    tests: Vec<Test>,
    by_name: HashMap<Box<str>, usize>,
    is_nextest: bool,
    has_suite: bool,
    /// A file that was cut down to its results has none.
    has_starts: bool,
    open_suites: usize,
    announced: usize,
    /// What the closing records count: passed, failed.
    totals: [usize; 2],
    /// A closing record says that its suite failed.
    admits_failure: bool,
}

/// The id of the binary and the test's name, in nextest's `crate::binary$test`.
fn split_nextest(name: &str) -> Option<(&str, &str)> {
    let (binary, test) = name.split_at(memchr::memchr(b'$', name.as_bytes())?);
    Some((binary, &test[1..])).filter(|_| !binary.contains(' '))
}

impl Reader {
    fn line(&mut self, line: &str) {
        self.line_number += 1;
        match Record::find(line) {
            Some(record) => self.record(record),
            None if line.starts_with("{\"reason\":") && line.trim_end().ends_with('}') => self.cargo.other_record(),
            None if self.open_suites > 0 && Cargo::announcement(line).is_none() => {}
            None => {
                if !self.is_nextest {
                    self.settle();
                }
                self.cargo.line(line, self.line_number);
            }
        }
    }

    fn record(&mut self, record: Record) {
        self.cargo.other_record();
        match (&record.r#type, &*record.event) {
            (Kind::Suite, "started") => {
                // nextest reports several binaries at once, and splits one over several blocks.
                if !self.is_nextest && (!self.tests.is_empty() || self.open_suites == 0) {
                    self.settle();
                }
                (self.has_suite, self.open_suites) = (true, self.open_suites + 1);
                self.announced = self.announced.saturating_add(record.test_count);
            }
            (Kind::Suite, event) => {
                self.open_suites = self.open_suites.saturating_sub(1);
                let [passed, failed] = self.totals;
                self.totals = [
                    passed.saturating_add(record.passed).saturating_add(record.measured),
                    failed.saturating_add(record.failed),
                ];
                self.admits_failure |= event != "ok";
            }
            (_, "started") => {
                self.has_starts = true;
                self.start(&record.name);
            }
            // It only says that the test is slow.
            (_, "timeout") => {}
            _ => self.end(record),
        }
    }

    fn start(&mut self, name: &str) {
        self.is_nextest |= split_nextest(name).is_some();
        self.by_name.entry(name.into()).or_insert_with(|| {
            self.tests.push(Test::started(name));
            self.tests.len() - 1
        });
    }

    fn end(&mut self, record: Record) {
        let attempt = record
            .name
            .rsplit_once('#')
            .filter(|_| self.is_nextest)
            .and_then(|(name, n)| Some((name, n.parse::<u32>().ok()?)));
        let (name, attempt) = attempt.unwrap_or((&record.name, 1));
        if !self.has_starts {
            self.start(name);
        }
        let latest = self.tests.len().checked_sub(1).filter(|&last| *self.tests[last].name == *name);
        let Some(test) = latest.or_else(|| self.by_name.get(name).copied()).map(|index| &mut self.tests[index]) else {
            return;
        };
        let status = match (&record.r#type, &*record.event) {
            (Kind::Bench, _) | (_, "ok") => Status::Passed,
            (_, "failed") => Status::Failed,
            _ => Status::Skipped,
        };
        if test.status < Some(status) {
            let mut message = record.message.or(record.stdout).filter(|_| status != Status::Passed).unwrap_or_default();
            message.truncate(message.floor_char_boundary(MESSAGE_SIZE));
            (test.status, test.flaky, test.message) = (Some(status), attempt > 1, message);
        }
    }

    fn doubt(&self) -> Option<String> {
        let count = |status| self.tests.iter().filter(|test| test.status == Some(status)).count();
        let found = [Status::Passed, Status::Failed].map(count);
        let ended = self.tests.iter().filter(|test| test.status.is_some()).count();
        if !self.has_suite {
            Some("no suite record frames the tests, so the file may be a fragment".into())
        } else if self.open_suites > 0 || ended < self.tests.len() {
            Some(format!("the run broke off at line {}, after {ended} of {} tests", self.line_number, self.announced))
        } else if found != self.totals || (self.admits_failure && found[1] == 0) {
            Some(format!(
                "the totals count {:?} tests as passed and failed, but the records show {found:?}",
                self.totals
            ))
        } else {
            (!self.is_nextest && ended != self.announced)
                .then(|| format!("{} tests were announced, but {ended} ran", self.announced))
        }
    }

    /// Hands over the tests so far, and starts afresh.
    fn settle(&mut self) {
        if !self.has_suite && self.tests.is_empty() {
            return;
        }
        let broke_off = self.doubt();
        let next = Self { cargo: std::mem::take(&mut self.cargo), line_number: self.line_number, ..Self::default() };
        let Self { tests, is_nextest, .. } = std::mem::replace(self, next);
        if !is_nextest {
            return self.cargo.add(Binary { tests, broke_off, ..Binary::default() });
        }
        let mut binaries: std::collections::BTreeMap<Text, Vec<Test>> = Default::default();
        for test in tests {
            let (id, name) = split_nextest(&test.name).unwrap_or(("", &test.name));
            binaries.entry(id.into()).or_default().push(Test { name: name.into(), ..test });
        }
        for (id, tests) in binaries {
            self.cargo.binaries.push(Binary {
                name: Some(rust::binary_in_nextest_id(&id)),
                file: None,
                tests,
                broke_off: broke_off.clone(),
            });
        }
    }
}
