//! libtest's console output.
//!
//! Tests can print anything, a whole imitation of a run included. So lines shaped like results only give names;
//! who failed is taken from the closing list, and all of it has to add up to the closing totals.

use foldhash::HashMap;
use tracelock_core::evidence::Status;

use super::{Binary, Cargo, Test};
use crate::error::ReadError;
use crate::observation::MESSAGE_SIZE;

#[derive(Default)]
pub struct Console {
    cargo: Cargo,
    run: Option<Run>,
    line_number: u64,
    refusal: Option<ReadError>,
}

#[derive(Default)]
struct Run {
    announced: usize,
    tests: Vec<Test>,
    by_name: HashMap<Box<str>, usize>,
    /// The test whose line had no verdict, because its output came between.
    open: Option<usize>,
    /// Tests that were named in what turned out to be the output of another.
    doubtful: Vec<usize>,
    /// Set once the results are over, and captured output and lists follow.
    appendix: Option<Appendix>,
}

#[derive(Default)]
struct Appendix {
    /// The test whose captured output this is.
    speaking: Option<usize>,
    /// Whether a list of names is going on, and whether it is one of failures.
    listing: Option<bool>,
    failures: Vec<String>,
}

struct Totals {
    passed: usize,
    failed: usize,
    ignored: usize,
}

impl Totals {
    fn parse(line: &str) -> Option<Self> {
        let (_, counts) = line.strip_prefix("test result: ")?.split_once(". ")?;
        let count =
            |what: &str| counts.split("; ").find_map(|part| part.trim().strip_suffix(what)?.parse::<usize>().ok());
        count(" filtered out")?;
        Some(Self {
            passed: count(" passed")?.checked_add(count(" measured")?)?,
            failed: count(" failed")?,
            ignored: count(" ignored")?,
        })
    }

    fn sum(&self) -> usize {
        self.passed.saturating_add(self.failed).saturating_add(self.ignored)
    }
}

impl Console {
    /// The number of tests, if `line` starts a run.
    pub fn announcement(line: &str) -> Option<usize> {
        let (count, rest) = line.strip_prefix("running ")?.split_once(' ')?;
        count.parse().ok().filter(|_| matches!(rest.trim_end(), "test" | "tests") || rest.starts_with("tests (shuffle"))
    }

    pub fn line(&mut self, line: &str) {
        self.line_number += 1;
        let in_appendix = self.run.as_ref().is_some_and(|run| run.appendix.is_some());
        let announced = Self::announcement(line).filter(|_| !in_appendix);
        if announced.is_some() || (!in_appendix && !line.starts_with("test ") && Cargo::announcement(line).is_some()) {
            self.break_off();
        }
        match (&mut self.run, announced) {
            (_, Some(announced)) => self.run = Some(Run { announced, ..Run::default() }),
            (None, _) => self.cargo.line(line, self.line_number),
            (Some(run), _) => match Totals::parse(line).filter(|totals| run.is_closed_by(totals)) {
                Some(totals) => self.close(&totals),
                None => run.line(line),
            },
        }
    }

    fn break_off(&mut self) {
        if let Some(run) = self.run.take() {
            let ended = run.tests.iter().filter(|test| test.status.is_some()).count();
            let why =
                format!("the run broke off at line {}, after {ended} of {} tests", self.line_number, run.announced);
            self.cargo.add(Binary { tests: run.tests, broke_off: Some(why), ..Binary::default() });
        }
    }

    fn close(&mut self, totals: &Totals) {
        let Some(run) = self.run.take() else { return };
        match run.settle(totals) {
            Ok(tests) => self.cargo.add(Binary { tests, ..Binary::default() }),
            Err(cause) => {
                self.refusal = self.refusal.take().or(Some(ReadError { cause, position: (self.line_number as u32, 0) }))
            }
        }
    }

    /// There may be none.
    pub fn binaries(mut self) -> Result<Vec<Binary>, ReadError> {
        self.break_off();
        self.refusal.map_or_else(|| Ok(self.cargo.finish()), Err)
    }

    pub fn finish(self) -> Result<Vec<Binary>, ReadError> {
        Some(self.binaries()?)
            .filter(|binaries| !binaries.is_empty())
            .ok_or_else(|| ReadError::new("there is no `running N tests`, so no test ran; did the build fail?"))
    }
}

/// What `text` says if it is nothing but a verdict.
fn verdict(text: &str) -> Option<(Status, &str)> {
    let is = |word: &str, more: &[&str]| {
        text.strip_prefix(word).is_some_and(|rest| rest.is_empty() || more.iter().any(|more| rest.starts_with(more)))
    };
    if is("ok", &[" <"]) || text.starts_with("bench:") {
        Some((Status::Passed, ""))
    } else if is("FAILED", &[" <", " ("]) {
        Some((Status::Failed, ""))
    } else {
        is("ignored", &[", "]).then(|| (Status::Skipped, text.get("ignored, ".len()..).unwrap_or_default()))
    }
}

/// The name and what follows it in `test NAME ... `. Another thread's output may be glued to its front.
fn result_line(line: &str) -> Option<(&str, &str)> {
    let dots = memchr::memmem::find(line.as_bytes(), b" ...")?;
    let (before, after) = (&line[..dots], line[dots + 4..].trim());
    let name = before
        .strip_prefix("test ")
        .or_else(|| verdict(after).and(before.rsplit_once("test ")).map(|(_, name)| name))?
        .trim();
    let modes = [" - should panic", " - compile fail", " - compile"];
    Some((modes.iter().find_map(|mode| name.strip_suffix(mode)).unwrap_or(name), after)).filter(|_| !name.is_empty())
}

/// Whether `line` starts a list of failures or one of successes.
fn heading(line: &str) -> Option<bool> {
    match line.trim_end() {
        "failures:" | "failures (time limit exceeded):" => Some(true),
        "successes:" => Some(false),
        _ => None,
    }
}

impl Run {
    fn line(&mut self, line: &str) {
        if self.appendix.is_some() {
            return self.appendix_line(line);
        }
        if let Some((name, rest)) = result_line(line) {
            let index = *self.by_name.entry(name.into()).or_insert_with(|| {
                self.tests.push(Test::started(name));
                self.tests.len() - 1
            });
            match verdict(rest) {
                Some(verdict) => self.record(index, verdict),
                None => self.open = Some(index),
            }
        } else if let Some((index, verdict)) = self.open.zip(verdict(line.trim_end())) {
            self.record(index, verdict);
            self.doubtful.extend(index + 1..self.tests.len());
        } else if heading(line).is_some() && (self.tests.len() >= self.announced || self.tests.is_empty()) {
            self.appendix = Some(Appendix::default());
            self.appendix_line(line);
        }
    }

    fn record(&mut self, index: usize, (status, reason): (Status, &str)) {
        let test = &mut self.tests[index];
        if test.status < Some(status) {
            (test.status, test.message) = (Some(status), reason.into());
        }
    }

    fn appendix_line(&mut self, line: &str) {
        let Some(appendix) = &mut self.appendix else { return };
        let speaker = line.strip_prefix("---- ").and_then(|rest| rest.trim_end().strip_suffix(" stdout ----"));
        if let Some(is_of_failures) = heading(line) {
            if !line.contains("time limit") {
                appendix.failures.clear();
            }
            (appendix.speaking, appendix.listing) = (None, Some(is_of_failures));
        } else if let Some((name, is_of_failures)) = line.strip_prefix("    ").zip(appendix.listing) {
            appendix.failures.extend(
                is_of_failures.then(|| name.trim().into()).filter(|_| appendix.failures.len() <= self.announced),
            );
        } else if let Some(name) = speaker {
            (appendix.speaking, appendix.listing) = (self.by_name.get(name).copied(), None);
        } else if !line.trim().is_empty() {
            appendix.listing = None;
            if let Some(message) =
                appendix.speaking.map(|index| &mut self.tests[index].message).filter(|said| said.len() < MESSAGE_SIZE)
            {
                message.extend([line, "\n"]);
            }
        }
    }

    /// Whether these are the run's own totals, and not something that a test printed.
    fn is_closed_by(&self, totals: &Totals) -> bool {
        let fits_lists = |appendix: &Appendix| {
            let surely_failed =
                |(index, test): (usize, &Test)| test.status == Some(Status::Failed) && !self.doubtful.contains(&index);
            let failed = self.tests.iter().enumerate().filter(|&test| surely_failed(test)).count();
            appendix.listing.is_some() && appendix.failures.len() == totals.failed && failed <= totals.failed
        };
        totals.sum() == self.announced && self.appendix.as_ref().is_none_or(fits_lists)
    }

    fn settle(mut self, totals: &Totals) -> Result<Vec<Test>, String> {
        if self.tests.is_empty() && self.announced > 0 {
            return Err("the tests that passed are not named; run them without --quiet or --format terse".into());
        }
        let mut is_real = vec![true; self.tests.len()];
        if self.tests.len() > self.announced {
            self.doubtful.iter().for_each(|&index| is_real[index] = false);
        }
        // A line that ended in someone else's output belongs to a test that passed, unless the list says otherwise.
        self.tests.iter_mut().for_each(|test| test.status = test.status.or(Some(Status::Passed)));
        for &index in self
            .appendix
            .iter()
            .flat_map(|appendix| &appendix.failures)
            .filter_map(|name| self.by_name.get(name.as_str()))
        {
            (self.tests[index].status, is_real[index]) = (Some(Status::Failed), true);
        }
        let mut is_real = is_real.into_iter();
        self.tests.retain(|_| is_real.next() == Some(true));
        let count = |status| self.tests.iter().filter(|test| test.status == Some(status)).count();
        let found = [Status::Passed, Status::Failed, Status::Skipped].map(count);
        match [totals.passed, totals.failed, totals.ignored] {
            stated if stated == found => Ok(self.tests),
            stated => Err(format!(
                "the totals count {stated:?} tests as passed, failed and ignored, but the lines show {found:?}; run them without --nocapture"
            )),
        }
    }
}
