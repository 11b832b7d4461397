//! What the outputs of Rust's test runners have in common. A test gets one key whichever of them reports it:
//! its binary is the suite, and its name the path.

mod cargo;
mod console;
mod live;
mod tagging;
mod traces;

pub(crate) use cargo::Cargo;
pub(crate) use console::Console;
pub use live::LiveOutput;
pub use tagging::may_name_test;
use tracelock_core::Text;
use tracelock_core::evidence::{INCOMPLETE, Status};
pub use traces::{Property, Traces, merged};

use crate::collector::Collector;
use crate::observation::Observation;

/// The suite of tests whose binary is not named, because cargo's standard error was not kept.
const UNNAMED_BINARY: &str = "cargo";
const NEVER_ENDED: &str = "it started and never ended";

/// One run of one test binary.
#[derive(Default)]
pub struct Binary {
    pub name: Option<Text>,
    /// The name of its executable, with the hash that tells it from others of its name.
    pub file: Option<Text>,
    pub tests: Vec<Test>,
    /// Why its results are not the whole truth.
    pub broke_off: Option<String>,
}

pub struct Test {
    pub name: Box<str>,
    /// `None` if it never ended.
    pub status: Option<Status>,
    pub flaky: bool,
    pub message: String,
    /// What its traces say.
    pub properties: Vec<Property>,
}

impl Test {
    pub fn started(name: &str) -> Self {
        Self { name: name.into(), status: None, flaky: false, message: String::new(), properties: Vec::new() }
    }

    /// The name, file and line in `src/lib.rs - item (line 7)`. A key must not change when code moves, so the line
    /// only orders namesakes.
    pub fn doctest(&self) -> Option<(&str, &str, u32)> {
        let (name, line) = self.name.strip_suffix(')')?.rsplit_once(" (line ")?;
        let name = name.trim_end_matches(" -");
        Some((name, name.split(" - ").next()?, line.parse().ok()?))
    }

    /// How it ended, and what says most about that: for a panic, what follows `thread '…' panicked at …:`.
    pub fn outcome(&self) -> (Status, &str) {
        let output = self.message.as_str();
        let after_panic = output.split_once("' panicked at ").or_else(|| output.split_once(") panicked at "));
        let headline = after_panic.and_then(|(_, rest)| rest.split_once(":\n")).map_or(output, |(_, message)| message);
        self.status.map_or((Status::Error, NEVER_ENDED), |status| (status, headline))
    }
}

/// The binary in one of nextest's ids: `crate`, `crate::binary` or `crate::bin/binary`.
pub(crate) fn binary_in_nextest_id(id: &str) -> Text {
    id.rsplit([':', '/']).next().unwrap_or(id).chars().map(|c| if c == '-' { '_' } else { c }).collect()
}

/// The binary in the name that cargo gives its executable: `roof_vent-0123456789abcdef`.
pub fn binary_in_file_name(file: &str) -> Option<Text> {
    let (name, hash) = file.split('.').next()?.rsplit_once('-')?;
    (hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| binary_in_nextest_id(name))
}

/// Makes a suite of each binary, with its tests tagged and in the order in which namesakes are numbered.
pub fn into_suites(mut binaries: Vec<Binary>, traces: &Traces) -> Vec<Binary> {
    // Doctests are run in several batches, which make one suite.
    binaries.dedup_by(|later, first| {
        later.name == first.name && later.name.as_deref().is_some_and(|name| name.ends_with(cargo::DOCTESTS)) && {
            first.tests.append(&mut later.tests);
            first.broke_off = first.broke_off.take().or(later.broke_off.take());
            true
        }
    });
    for binary in binaries.iter_mut().filter(|binary| binary.tests.iter().any(|test| test.doctest().is_some())) {
        binary.tests.sort_by_key(|test| test.doctest().map(|(.., line)| line));
    }
    tagging::tag(&mut binaries, traces);
    binaries
}

pub(crate) fn add_binaries(out: &mut Collector, binaries: Vec<Binary>, traces: &Traces) {
    for Binary { name, tests, broke_off, .. } in into_suites(binaries, traces) {
        let place = out.suite(name.as_deref().unwrap_or(UNNAMED_BINARY));
        for test in tests {
            let doctest = test.doctest();
            let mut case = Observation::new("", doctest.map_or(&test.name, |(name, ..)| name));
            if let Some((_, file, line)) = doctest {
                (case.facts.file, case.line) = (Some(file.into()), line);
            }
            match test.outcome() {
                (Status::Passed, _) => case.flaky = test.flaky,
                (status, why) => case.worsen(status, why),
            }
            test.properties.iter().for_each(|(name, value)| case.set_property(name, value, out.properties()));
            let place = if doctest.is_some() { out.beside(place) } else { place };
            out.add(place, case);
        }
        if let Some(why) = broke_off {
            out.add(place, Observation::run_error("", INCOMPLETE, &why));
        }
    }
    traces.remark(out);
}
