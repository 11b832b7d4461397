//! JUnit XML, as the many runners write it.
//!
//! Counters in headers are often wrong, so elements are counted; but a header that admits to a failure which
//! no element shows is believed.

mod generated;
mod parts;
mod runner;

use std::borrow::Cow;

use tracelock_core::evidence::{Facts, INCOMPLETE, Status};
use tracelock_core::key::WHOLE_TARGET;

use super::{Format, Input};
use crate::bazel::EXIT_STATUS;
use crate::collector::{Collector, Place, Repeats};
use crate::error::ReadError;
use crate::observation::Observation;
use crate::probe::Probe;
use crate::rust::{self, Traces};
use crate::xml::{Element, Fault, Xml};
use generated::Log;
use parts::{chain, message, properties, property, status_named};
use runner::Runner;

pub struct JUnit;

impl Format for JUnit {
    fn name(&self) -> &'static str {
        "junit"
    }

    fn suffixes(&self) -> &'static [&'static str] {
        &[".xml"]
    }

    fn recognises(&self, probe: &Probe) -> bool {
        matches!(probe.root.as_deref(), Some("testsuites" | "testsuite" | "testcase"))
    }

    fn read(&self, input: Input, out: &mut Collector) -> Result<(), ReadError> {
        let file = input.file;
        Xml::read(input, |xml, root| {
            let (runner, run) = (Runner::of(root)?, root.attribute("uuid")?.map(Into::into));
            let traces = if runner == Runner::Nextest { Traces::beside(&file.path) } else { Ok(Traces::default()) };
            let traces =
                traces.map_err(|error| Fault(format!("its {} file cannot be read: {error}", Traces::SUFFIX)))?;
            Parser { out, announced: 0, runner, run, traces, binaries: Vec::new(), timeless: Vec::new() }
                .root(xml, root)
        })
    }
}

struct Parser<'p, 'c> {
    out: &'p mut Collector<'c>,
    /// The most tests that any header claims.
    announced: u64,
    runner: Runner,
    /// nextest's id for the run, and the tags of its tests.
    run: Option<String>,
    traces: Traces,
    /// nextest's suites.
    binaries: Vec<(String, Place)>,
    /// The marks of Jest's passes in the current suite that took no time.
    timeless: Vec<usize>,
}

/// Where cases go: a suite, or a test that has subtests.
#[derive(Default)]
struct Scope<'s> {
    suite: &'s str,
    /// Replaces the classname of subtests.
    parent_test: Option<&'s str>,
    /// Made on first use, so that a suite that only holds suites is no target.
    place: Option<Place>,
}

/// What an element turned out to hold.
#[derive(Default)]
struct Held {
    cases: u64,
    /// Cases that failed at some point.
    failures: u64,
    /// Those of them that were also skipped, which is how node:test writes a failing todo.
    excused: u64,
    failed_suites: u64,
    suites: u64,
    /// Its last case has the looks of one that Bazel generates.
    like_generated: bool,
    /// The output that was last read in such a case, or after it.
    log: Option<Box<Log>>,
}

impl Held {
    fn shows_failure(&self) -> bool {
        self.failures + self.failed_suites > 0
    }

    fn add(&mut self, inner: Self) {
        self.cases += inner.cases;
        self.failures += inner.failures;
        self.excused += inner.excused;
        self.failed_suites += inner.failed_suites;
        self.suites += inner.suites;
        (self.like_generated, self.log) = (inner.like_generated, inner.log);
    }
}

impl Parser<'_, '_> {
    fn root(mut self, xml: &mut Xml, root: &Element) -> Result<(), Fault> {
        let held = match root.name() {
            "testsuites" | "testsuite" => self.suite(xml, root, &Scope::default())?,
            "testcase" => self.case(xml, root, &mut Scope::default())?,
            other => return Err(Fault(format!("this is not JUnit XML: its root element is <{other}>"))),
        };
        if held.cases == 0 && self.announced > 0 {
            return Err(Fault(format!("the header counts {} tests, but there is no <testcase>", self.announced)));
        }
        if let lost @ 1.. =
            runner::failures_lost_by_node(&xml.comments, held.failures - held.excused, held.failed_suites)
        {
            let message = format!(
                "the runner counts {lost} more failed than the file shows; a test with subtests may have failed"
            );
            self.taint(0, &mut Scope::default(), INCOMPLETE, &message);
        }
        self.traces.remark(self.out);
        // nextest lists binaries as they finish, and which is the second of a name must not depend on that.
        if !self.binaries.is_empty() {
            self.binaries.sort_by(|a, b| a.0.cmp(&b.0));
            self.out.reorder(self.binaries.iter().map(|(_, place)| *place));
        }
        Ok(())
    }

    fn place(&mut self, scope: &mut Scope) -> Place {
        *scope.place.get_or_insert_with(|| match self.runner.in_suite(scope.suite) {
            Runner::Pytest => Place { repeats: Repeats::HiddenFailures, ..self.out.suite(scope.suite) },
            Runner::Nextest => {
                let place = self.out.suite(&rust::binary_in_nextest_id(scope.suite));
                self.binaries.push((scope.suite.into(), place));
                place
            }
            _ => self.out.suite(scope.suite),
        })
    }

    /// Jest has left some cases of a suite out of its count. Any of its `timeless` passes may be a todo.
    fn skip_todos(&mut self) {
        for mark in self.timeless.drain(..) {
            for result in self.out.cases_since(mark).take(1).flat_map(|case| case.results_mut()) {
                let why =
                    "the suite has a `test.todo`, which Jest writes like this pass; remove it or make it `test.skip`";
                result.revoke_pass(Status::Skipped, why);
            }
        }
    }

    /// Records a failure outside any case, in each target that has had a case since `mark`.
    fn taint(&mut self, mark: usize, scope: &mut Scope, name: &str, message: &str) {
        let mut places = self.out.places_since(mark);
        if places.is_empty() {
            places.push(self.place(scope));
        }
        for place in places {
            self.out.add(place, Observation::run_error(scope.parent_test.unwrap_or_default(), name, message));
        }
    }

    fn suite(&mut self, xml: &mut Xml, element: &Element, outer: &Scope) -> Result<Held, Fault> {
        let wanted = self.out.properties();
        let is_suite = element.name() == "testsuite";
        let (mut name, mut admitted, mut counted) = (Cow::Borrowed(""), 0, None::<u64>);
        let (mut own, mut attributes) = (Observation::new("", ""), Observation::new("", ""));
        element.attributes(|key, value| match key {
            "name" if is_suite => name = value,
            "failures" | "errors" => admitted = admitted.max(value.trim().parse().unwrap_or(0u64)),
            "tests" => counted = value.trim().parse().ok(),
            "timestamp" => self.out.dated(&value),
            _ => attributes.set_property(key, &value, wanted),
        })?;
        self.announced = self.announced.max(counted.unwrap_or(0));
        // Old googletest writes a suite's properties as attributes. A stamp there must count, or staleness is missed.
        own.facts = Facts { level: None, ..attributes.facts };

        let suite = if name.trim().is_empty() { outer.suite } else { &name };
        let mut scope = Scope { suite, parent_test: outer.parent_test, place: None };
        let (mark, mut held, mut generated) = (self.out.mark(), Held::default(), None::<Box<Log>>);
        xml.children(|xml, child| {
            match child.name() {
                "testcase" => held.add(self.case(xml, child, &mut scope)?),
                "properties" => properties(xml, &mut own, wanted)?,
                "property" => property(xml, child, &mut own, wanted)?,
                "failure" | "error" => own.worsen(Status::Error, &message(xml, child)?),
                "system-out" if held.cases == u64::from(held.like_generated) => generated = Some(Log::read(xml)?),
                "system-out" | "system-err" => xml.skip()?,
                _ => held.add(self.suite(xml, child, &scope)?),
            }
            Ok(())
        })?;

        if let Some(log) = generated
            .or(held.log.take())
            .filter(|log| log.is_generated && held.like_generated && held.cases == 1 && held.suites == 0)
        {
            held.failures += self.replace_generated(mark, &mut scope, *log);
        }
        if self.runner == Runner::Jest && is_suite {
            // Nor does it count the cases that stand for a hook or a file that failed.
            let stand_ins = self
                .out
                .cases_since(mark)
                .filter(|case| {
                    ["Test execution failure", "Test suite failed to run"].iter().any(|name| case.path.contains(name))
                })
                .count();
            if counted.is_some_and(|counted| held.cases.saturating_sub(stand_ins as u64) > counted) {
                self.skip_todos();
            }
            self.timeless.clear();
        }
        self.out.inherit(mark, &Facts { file: None, ..own.facts.clone() });
        let is_container = is_suite || element.name() == "testsuites";
        if !own.facts.tags.is_empty() || (is_container && held.cases == 0 && held.suites == 0) {
            let place = self.out.places_since(mark).first().copied().unwrap_or_else(|| self.place(&mut scope));
            self.out.declare_on_suite(place, &own.facts.tags);
        }
        if own.status.is_failure() {
            self.taint(mark, &mut scope, "<suite>", own.detail.as_ref().map_or("", |detail| &detail.message));
        } else if admitted > 0 && !held.shows_failure() && is_container {
            self.taint(
                mark,
                &mut scope,
                INCOMPLETE,
                &format!("a header counts {admitted} failed, which the file does not show"),
            );
        }
        let failed = is_container && (own.status.is_failure() || admitted > 0 || held.shows_failure());
        let (failed_suites, suites) =
            (held.failed_suites + u64::from(failed && is_suite), held.suites + u64::from(is_container));
        Ok(Held { failed_suites, suites, like_generated: false, log: None, ..held })
    }

    fn case(&mut self, xml: &mut Xml, element: &Element, scope: &mut Scope) -> Result<Held, Fault> {
        let (mut name, mut classname, mut file, mut line) = (None, Cow::Borrowed(""), Cow::Borrowed(""), 0);
        let (mut status, mut says_run, mut time, mut others) = (Status::Passed, false, None, Vec::new());
        let (runner, wanted) = (self.runner.in_suite(scope.suite), self.out.properties());
        element.attributes(|key, value| match key {
            "name" => name = Some(value),
            "classname" => classname = value,
            "file" => file = value,
            "line" => {
                line = value.parse().map_or(0, |line: u32| line.saturating_add(u32::from(runner == Runner::Pytest)))
            }
            "status" if value == "run" => says_run = true,
            "result" if value == "completed" => {}
            "status" | "result" => status = status.max(status_named(&value)),
            "failure" | "error" if !matches!(value.trim(), "" | "0" | "false") => {
                status = status.max(status_named(key))
            }
            "time" => time = Some(value),
            "timestamp" => {}
            _ => others.push((key, value)),
        })?;
        let name = name.ok_or_else(|| Fault("a <testcase> has no name; the run was probably interrupted".into()))?;
        if runner == Runner::Googletest && time.is_none() && classname.is_empty() && !says_run {
            return Err(Fault("this is a list of tests from --gtest_list_tests; none of them ran".into()));
        }
        let classname = scope.parent_test.unwrap_or(if runner == Runner::Nextest && classname == scope.suite {
            ""
        } else {
            &classname
        });
        let mut case = Observation::new(classname, &name);
        (case.status, case.line) = (status, line);
        if !file.is_empty() {
            case.set_property("rr.file", &file, wanted);
        }
        others.iter().for_each(|(key, value)| case.set_property(key, value, wanted));
        if runner == Runner::Nextest {
            let traced = self.traces.of_nextest(self.run.as_deref(), scope.suite, &name);
            traced.iter().for_each(|(key, value)| case.set_property(key, value, wanted));
        }

        let like_generated = says_run && classname.is_empty() && !name.is_empty() && name == scope.suite;
        let (mark, mut held, mut generated, mut is_skipped) = (self.out.mark(), Held::default(), None, false);
        let mut subtests: Option<(String, Option<Place>)> = None;
        xml.children(|xml, child| {
            match child.name() {
                "properties" => properties(xml, &mut case, wanted)?,
                "property" => property(xml, child, &mut case, wanted)?,
                "error" => case.worsen(Status::Error, &message(xml, child)?),
                "failure" => case.worsen(Status::Failed, &message(xml, child)?),
                "skipped" => {
                    is_skipped = true;
                    case.worsen(Status::Skipped, &message(xml, child)?);
                }
                "flakyFailure" | "flakyError" | "rerunFailure" | "rerunError" => {
                    case.flaky = true;
                    xml.skip()?;
                }
                "system-out" if like_generated => generated = Some(Log::read(xml)?),
                "system-out" | "system-err" | "attachments" | "attachment" => xml.skip()?,
                "testcase" | "testsuite" => {
                    let (chain, place) = subtests.get_or_insert_with(|| (chain(classname, &name), None));
                    let mut inner = Scope { suite: scope.suite, parent_test: Some(chain), place: *place };
                    held.add(if child.name() == "testcase" {
                        self.case(xml, child, &mut inner)?
                    } else {
                        self.suite(xml, child, &inner)?
                    });
                    *place = inner.place;
                }
                other => {
                    case.worsen(Status::Skipped, &format!("<{other}> is no sign of a pass: {}", message(xml, child)?))
                }
            }
            Ok(())
        })?;

        let failures = u64::from(case.status.is_failure() || case.flaky);
        match subtests.filter(|_| held.cases > 0) {
            Some((chain, place)) => {
                self.close_parent(
                    case,
                    mark,
                    &held,
                    &mut Scope { suite: scope.suite, parent_test: Some(&chain), place },
                );
                Ok(Held { failed_suites: held.failed_suites + failures, suites: 1, ..held })
            }
            // This is how googletest reports a failure in a suite's set-up or tear-down.
            None if name.is_empty() && classname.is_empty() && case.status.is_failure() => {
                self.taint(mark, scope, "<suite>", case.detail.as_ref().map_or("", |detail| &detail.message));
                Ok(Held { cases: 1, failures, ..Held::default() })
            }
            None => {
                if runner == Runner::Jest && case.status == Status::Passed && time.as_deref() == Some("0") {
                    self.timeless.push(mark);
                }
                let place = self.place(scope);
                self.out.add(place, case);
                let excused = failures * u64::from(is_skipped);
                Ok(Held { cases: 1, failures, excused, like_generated, log: generated, ..Held::default() })
            }
        }
    }

    /// Bazel's one case stands for the whole target, unless its `log` has the tests of Rust binaries.
    /// Returns how many of those failed.
    fn replace_generated(&mut self, mark: usize, scope: &mut Scope, log: Log) -> u64 {
        if log.rust_binaries.is_empty() {
            for case in self.out.cases_since(mark) {
                case.path = WHOLE_TARGET.into();
                case.results_mut()
                    .iter_mut()
                    .filter(|_| log.passed_nothing)
                    .for_each(|result| result.revoke_pass(Status::Skipped, "no test of it ran"));
            }
            return 0;
        }
        let whole = self.out.take_since(mark);
        rust::add_binaries(self.out, log.rust_binaries, &Traces::default());
        let failures = self.out.cases_since(mark).filter(|case| case.status().is_failure()).count();
        for failed in whole.iter().filter(|case| case.status().is_failure() && failures == 0) {
            self.taint(mark, scope, EXIT_STATUS, failed.worst().message());
        }
        failures as u64
    }

    /// A test with subtests is no case itself, but what went wrong in it must not be lost.
    fn close_parent(&mut self, mut parent: Observation, mark: usize, held: &Held, scope: &mut Scope) {
        self.out.inherit(mark, &parent.facts);
        for result in self.out.cases_since(mark).flat_map(|case| case.results_mut()) {
            result.flaky |= parent.flaky;
            if parent.status == Status::Skipped {
                result.revoke_pass(Status::Skipped, "the test that holds it was skipped");
            }
        }
        parent.declare_name_tags();
        if let Some(&place) = self.out.places_since(mark).first().filter(|_| !parent.facts.tags.is_empty()) {
            self.out.declare_on_suite(place, &parent.facts.tags);
        }
        if parent.status.is_failure() && !held.shows_failure() {
            self.taint(mark, scope, "<hooks>", parent.detail.as_ref().map_or("", |detail| &detail.message));
        }
    }
}
