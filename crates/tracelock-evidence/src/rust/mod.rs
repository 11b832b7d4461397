//! What the outputs of Rust's test runners have in common. A test gets one key whichever of them reports it:
//! its binary is the suite, and its name the path.

mod cargo;
mod console;
mod traces;

pub use cargo::Cargo;
pub use console::Console;
use tracelock_core::Text;
use tracelock_core::evidence::{INCOMPLETE, Status};
pub use traces::Traces;

use crate::collector::Collector;
use crate::observation::Observation;

/// The suite of tests whose binary is not named, because cargo's standard error was not kept.
const UNNAMED_BINARY: &str = "cargo";
const NEVER_ENDED: &str = "it started and never ended";

/// One run of one test binary.
#[derive(Default)]
pub struct Binary {
    pub name: Option<Text>,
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
}

impl Test {
    pub fn started(name: &str) -> Self {
        Self { name: name.into(), status: None, flaky: false, message: String::new() }
    }
}

/// The binary in one of nextest's ids: `crate`, `crate::binary` or `crate::bin/binary`.
pub fn binary_in_nextest_id(id: &str) -> Text {
    id.rsplit([':', '/']).next().unwrap_or(id).chars().map(|c| if c == '-' { '_' } else { c }).collect()
}

/// Splits `src/lib.rs - item (line 7)`. A key must not change when code moves, so the line only orders namesakes.
fn doctest(name: &str) -> Option<(&str, &str, u32)> {
    let (name, line) = name.strip_suffix(')')?.rsplit_once(" (line ")?;
    let name = name.trim_end_matches(" -");
    Some((name, name.split(" - ").next()?, line.parse().ok()?))
}

/// The line of a failure's output that says most: the one after `thread '…' panicked at …:`.
fn headline(output: &str) -> &str {
    let after_panic = output.split_once("' panicked at ").or_else(|| output.split_once(") panicked at "));
    after_panic.and_then(|(_, rest)| rest.split_once(":\n")).map_or(output, |(_, message)| message)
}

pub fn add_binaries(out: &mut Collector, mut binaries: Vec<Binary>, traces: &Traces) {
    // Doctests are run in several batches, which make one suite.
    binaries.dedup_by(|later, first| {
        later.name == first.name && later.name.as_deref().is_some_and(|name| name.ends_with(cargo::DOCTESTS)) && {
            first.tests.append(&mut later.tests);
            first.broke_off = first.broke_off.take().or(later.broke_off.take());
            true
        }
    });
    for Binary { name, mut tests, broke_off } in binaries {
        let suite = name.as_deref().unwrap_or(UNNAMED_BINARY);
        let place = out.suite(suite);
        if tests.iter().any(|test| doctest(&test.name).is_some()) {
            tests.sort_by_key(|test| doctest(&test.name).map(|(.., line)| line));
        }
        for test in tests {
            let doctest = doctest(&test.name);
            let mut case = Observation::new("", doctest.map_or(&test.name, |(name, ..)| name));
            if let Some((_, file, line)) = doctest {
                (case.facts.file, case.line) = (Some(file.into()), line);
            }
            match test.status {
                Some(Status::Passed) => case.flaky = test.flaky,
                Some(status) => case.worsen(status, headline(&test.message)),
                None => case.worsen(Status::Error, NEVER_ENDED),
            }
            traces.apply(&test.name, &mut case, out.properties());
            let place = if doctest.is_some() { out.beside(place) } else { place };
            out.add(place, case);
        }
        if let Some(why) = broke_off {
            out.add(place, Observation::run_error("", INCOMPLETE, &why));
        }
    }
}
