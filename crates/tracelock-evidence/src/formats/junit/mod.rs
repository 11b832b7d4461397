//! JUnit XML, as the many runners write it.
//!
//! Counters in headers are often wrong, so elements are counted; but a header that admits to a failure which
//! no element shows is believed.

mod generated;

use std::borrow::Cow;

use tracelock_core::evidence::{Facts, INCOMPLETE, Status};
use tracelock_core::key::WHOLE_TARGET;

use super::{Format, Input};
use crate::collector::{Collector, Place, Repeats};
use crate::error::ReadError;
use crate::observation::{MESSAGE_SIZE, Observation};
use crate::probe::Probe;
use crate::rust::{self, Binary, Traces};
use crate::time;
use crate::xml::{Element, Fault, Xml};
use generated::Log;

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
        Xml::read(input, |xml, root| Parser { out, announced: 0, is_nextest: false, is_pytest: false }.root(xml, root))
    }
}

struct Parser<'p, 'c> {
    out: &'p mut Collector<'c>,
    /// The most tests that any header claims.
    announced: u64,
    is_nextest: bool,
    is_pytest: bool,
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
    /// Failed cases, and suites and tests that hold one.
    failures: u64,
    suites: u64,
    /// Its last case has the looks of one that Bazel generates.
    like_generated: bool,
    /// The output that was last read in such a case, or after it.
    log: Option<Box<Log>>,
}

impl Held {
    fn add(&mut self, inner: Self) {
        self.cases += inner.cases;
        self.failures += inner.failures;
        self.suites += inner.suites;
        (self.like_generated, self.log) = (inner.like_generated, inner.log);
    }
}

impl Parser<'_, '_> {
    fn root(mut self, xml: &mut Xml, root: &Element) -> Result<(), Fault> {
        // nextest's report can be renamed, but it always has a `uuid`.
        self.is_nextest = root.attribute("name")?.as_deref() == Some("nextest-run")
            || root.attribute("uuid")?.is_some()
                && root.name() == "testsuites"
                && root.attribute("timestamp")?.is_some();
        self.is_pytest = root.attribute("name")?.as_deref() == Some("pytest tests");
        let held = match root.name() {
            "testsuites" | "testsuite" => self.suite(xml, root, &Scope::default())?,
            "testcase" => self.case(xml, root, &mut Scope::default())?,
            other => return Err(Fault(format!("this is not JUnit XML: its root element is <{other}>"))),
        };
        if held.cases == 0 && self.announced > 0 {
            return Err(Fault(format!("the header counts {} tests, but there is no <testcase>", self.announced)));
        }
        // node:test loses the failure of a test that has subtests, and only counts it in a closing comment.
        let counted = xml.comments.iter().filter_map(|comment| comment.strip_prefix("fail ")?.parse::<u64>().ok());
        if let Some(counted) = counted.max().filter(|&counted| counted > held.failures) {
            self.taint(
                0,
                &mut Scope::default(),
                INCOMPLETE,
                &format!("the runner counts {counted} failed, which the file does not show"),
            );
        }
        Ok(())
    }

    fn place(&mut self, scope: &mut Scope) -> Place {
        *scope.place.get_or_insert_with(|| {
            match scope.suite {
                // pytest-rerunfailures writes a failed attempt as a bare element.
                name if self.is_pytest || name == "pytest" => {
                    Place { repeats: Repeats::HiddenFailures, ..self.out.suite(name) }
                }
                id if self.is_nextest => self.out.suite(&rust::binary_in_nextest_id(id)),
                name => self.out.suite(name),
            }
        })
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
        let is_suite = element.name() == "testsuite";
        let (mut name, mut admitted) = (Cow::Borrowed(""), 0);
        let (mut own, mut attributes) = (Observation::new("", ""), Observation::new("", ""));
        element.attributes(|key, value| match key {
            "name" if is_suite => name = value,
            "failures" | "errors" => admitted = admitted.max(value.trim().parse().unwrap_or(0u64)),
            "tests" => self.announced = self.announced.max(value.trim().parse().unwrap_or(0)),
            "timestamp" => time::parse(&value).into_iter().for_each(|time| self.out.ran_at(time)),
            _ => attributes.set_property(key, &value),
        })?;
        // Old googletest writes a suite's properties as attributes. A stamp there must count, or staleness is missed.
        own.facts = Facts { level: None, ..attributes.facts };

        let suite = if name.trim().is_empty() { outer.suite } else { &name };
        let mut scope = Scope { suite, parent_test: outer.parent_test, place: None };
        let (mark, mut held, mut generated) = (self.out.mark(), Held::default(), None::<Box<Log>>);
        xml.children(|xml, child| {
            match child.name() {
                "testcase" => held.add(self.case(xml, child, &mut scope)?),
                "properties" => properties(xml, &mut own)?,
                "property" => property(xml, child, &mut own)?,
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
            held.failures += self.replace_generated(mark, &mut scope, log.rust_binaries);
        }
        self.out.inherit(mark, &Facts { file: None, ..own.facts.clone() });
        let is_container = is_suite || element.name() == "testsuites";
        if !own.facts.tags.is_empty() || (is_container && held.cases == 0 && held.suites == 0) {
            let place = self.out.places_since(mark).first().copied().unwrap_or_else(|| self.place(&mut scope));
            self.out.declare_on_suite(place, &own.facts.tags);
        }
        if own.status.is_failure() {
            self.taint(mark, &mut scope, "<suite>", own.detail.as_ref().map_or("", |detail| &detail.message));
        } else if admitted > 0 && held.failures == 0 && is_container {
            self.taint(
                mark,
                &mut scope,
                INCOMPLETE,
                &format!("a header counts {admitted} failed, which the file does not show"),
            );
        }
        let failed = own.status.is_failure() || admitted > 0 || held.failures > 0;
        let failures = held.failures + u64::from(failed && is_suite);
        Ok(Held { failures, suites: held.suites + u64::from(is_container), like_generated: false, log: None, ..held })
    }

    fn case(&mut self, xml: &mut Xml, element: &Element, scope: &mut Scope) -> Result<Held, Fault> {
        let (mut name, mut classname, mut file, mut line) = (None, Cow::Borrowed(""), Cow::Borrowed(""), 0);
        let (mut status, mut says_run, mut others) = (Status::Passed, false, Vec::new());
        element.attributes(|key, value| match key {
            "name" => name = Some(value),
            "classname" => classname = value,
            "file" => file = value,
            // pytest counts lines from 0.
            "line" => {
                line = value
                    .parse()
                    .map_or(0, |line: u32| line.saturating_add(u32::from(self.is_pytest || scope.suite == "pytest")))
            }
            "status" if value == "run" => says_run = true,
            "result" if value == "completed" => {}
            "status" | "result" => status = status.max(status_named(&value)),
            "time" | "timestamp" => {}
            _ => others.push((key, value)),
        })?;
        let name = name.ok_or_else(|| Fault("a <testcase> has no name; the run was probably interrupted".into()))?;
        // nextest repeats the binary as the classname, where cargo has none.
        let classname =
            scope.parent_test.unwrap_or(if self.is_nextest && classname == scope.suite { "" } else { &classname });
        let mut case = Observation::new(classname, &name);
        (case.status, case.line) = (status, line);
        case.set_property("rr.file", &file);
        others.iter().for_each(|(key, value)| case.set_property(key, value));

        let like_generated = says_run && classname.is_empty() && !name.is_empty() && name == scope.suite;
        let (mark, mut held, mut generated) = (self.out.mark(), Held::default(), None);
        let mut subtests: Option<(String, Option<Place>)> = None;
        xml.children(|xml, child| {
            match child.name() {
                "properties" => properties(xml, &mut case)?,
                "property" => property(xml, child, &mut case)?,
                "error" => case.worsen(Status::Error, &message(xml, child)?),
                "failure" => case.worsen(Status::Failed, &message(xml, child)?),
                "skipped" => case.worsen(Status::Skipped, &message(xml, child)?),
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

        let failures = u64::from(case.status.is_failure() || case.flaky || held.failures > 0) + held.failures;
        match subtests.filter(|_| held.cases > 0) {
            Some((chain, place)) => {
                self.close_parent(
                    case,
                    mark,
                    &held,
                    &mut Scope { suite: scope.suite, parent_test: Some(&chain), place },
                );
                Ok(Held { failures, suites: 1, ..held })
            }
            None => {
                let place = self.place(scope);
                self.out.add(place, case);
                Ok(Held { cases: 1, failures, suites: 0, like_generated, log: generated })
            }
        }
    }

    /// Bazel's one case stands for the whole target, unless its log has the tests of Rust `binaries`.
    /// Returns how many of those failed.
    fn replace_generated(&mut self, mark: usize, scope: &mut Scope, binaries: Vec<Binary>) -> u64 {
        if binaries.is_empty() {
            self.out.cases_since(mark).for_each(|case| case.path = WHOLE_TARGET.into());
            return 0;
        }
        let whole = self.out.take_since(mark);
        rust::add_binaries(self.out, binaries, &Traces::default());
        let failures = self.out.cases_since(mark).filter(|case| case.status().is_failure()).count();
        for failed in whole.iter().filter(|case| case.status().is_failure() && failures == 0) {
            self.taint(mark, scope, "<exit-status>", failed.worst().message());
        }
        failures as u64
    }

    /// A test with subtests is no case itself, but what went wrong in it must not be lost.
    fn close_parent(&mut self, mut parent: Observation, mark: usize, held: &Held, scope: &mut Scope) {
        self.out.inherit(mark, &parent.facts);
        for result in self.out.cases_since(mark).flat_map(|case| case.results_mut()) {
            result.flaky |= parent.flaky;
        }
        parent.declare_name_tags();
        if let Some(&place) = self.out.places_since(mark).first().filter(|_| !parent.facts.tags.is_empty()) {
            self.out.declare_on_suite(place, &parent.facts.tags);
        }
        if parent.status.is_failure() && held.failures == 0 {
            self.taint(mark, scope, "<hooks>", parent.detail.as_ref().map_or("", |detail| &detail.message));
        }
    }
}

fn properties(xml: &mut Xml, owner: &mut Observation) -> Result<(), Fault> {
    xml.children(|xml, child| property(xml, child, owner))
}

fn property(xml: &mut Xml, element: &Element, owner: &mut Observation) -> Result<(), Fault> {
    let (mut name, mut value) = (Cow::Borrowed(""), None);
    element.attributes(|key, text| match key {
        "name" => name = text,
        "value" => value = Some(text),
        _ => {}
    })?;
    let value = match value {
        Some(value) => xml.skip().map(|()| value)?,
        None => xml.text(MESSAGE_SIZE)?.into(),
    };
    owner.set_property(name.trim(), &value);
    Ok(())
}

fn message(xml: &mut Xml, element: &Element) -> Result<String, Fault> {
    match element.attribute("message")?.filter(|message| !message.trim().is_empty()) {
        Some(message) => xml.skip().map(|()| message.into_owned()),
        None => xml.text(MESSAGE_SIZE),
    }
}

/// The classname that a test gives its subtests.
fn chain(classname: &str, name: &str) -> String {
    let name = Observation::new("", name).path;
    if classname.trim().is_empty() { name.into() } else { format!("{} > {name}", classname.trim()) }
}

/// What a `status` or `result` attribute says by itself. A word that is not known is no pass.
fn status_named(word: &str) -> Status {
    let is = |words: &[&str]| words.iter().any(|known| word.trim().eq_ignore_ascii_case(known));
    if is(&["run", "completed", "", "passed", "pass", "ok", "success", "successful"]) {
        Status::Passed
    } else if is(&["fail", "failed", "failure"]) {
        Status::Failed
    } else if is(&["error", "errored", "timeout", "crashed", "aborted"]) {
        Status::Error
    } else {
        Status::Skipped
    }
}
