//! JUnit XML, as the many runners write it.
//!
//! Counters in headers are often wrong, so elements are counted; but a header that admits to a failure which
//! no element shows is believed.

use std::borrow::Cow;

use tracelock_core::evidence::{Facts, INCOMPLETE, Status};
use tracelock_core::key::WHOLE_TARGET;

use super::{Format, Input};
use crate::collector::{Collector, Place};
use crate::error::ReadError;
use crate::observation::{MESSAGE_SIZE, Observation};
use crate::probe::Probe;
use crate::time;
use crate::xml::{Element, Fault, Xml};

/// How Bazel's report starts for a test that wrote none.
const GENERATED: &str = "Generated test.log";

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
        Xml::read(input, |xml, root| Parser { xml, out, buffers: Vec::new(), announced: 0 }.root(root))
    }
}

struct Parser<'p, 'c> {
    xml: &'p mut Xml,
    out: &'p mut Collector<'c>,
    /// Buffers for elements, to be used again.
    buffers: Vec<Vec<u8>>,
    /// The most tests that any header claims.
    announced: u64,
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
    /// Its last case has the looks of one that Bazel generates, and whether that case's output confirms it.
    like_generated: Option<bool>,
}

impl Held {
    fn add(&mut self, inner: Self) {
        self.cases += inner.cases;
        self.failures += inner.failures;
        self.suites += inner.suites;
        self.like_generated = inner.like_generated;
    }
}

impl Parser<'_, '_> {
    fn root(mut self, root: &Element) -> Result<(), Fault> {
        let held = match root.name() {
            "testsuites" | "testsuite" => self.suite(root, &Scope::default())?,
            "testcase" => self.case(root, &mut Scope::default())?,
            other => return Err(Fault(format!("this is not JUnit XML: its root element is <{other}>"))),
        };
        if held.cases == 0 && self.announced > 0 {
            return Err(Fault(format!("the header counts {} tests, but there is no <testcase>", self.announced)));
        }
        // node:test loses the failure of a test that has subtests, and only counts it in a closing comment.
        let counted = self.xml.comments.iter().filter_map(|comment| comment.strip_prefix("fail ")?.parse::<u64>().ok());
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
            let mut place = self.out.suite(scope.suite);
            // pytest-rerunfailures writes a failed attempt as a bare element.
            place.repeats_hide_failures = scope.suite == "pytest";
            place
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

    /// Calls `each` with every child of the current element; it must read that child to its end.
    fn children(&mut self, mut each: impl FnMut(&mut Self, &Element) -> Result<(), Fault>) -> Result<(), Fault> {
        let mut buffer = self.buffers.pop().unwrap_or_default();
        while let Some(child) = self.xml.child(&mut buffer)? {
            each(self, &child)?;
        }
        self.buffers.push(buffer);
        Ok(())
    }

    fn suite(&mut self, element: &Element, outer: &Scope) -> Result<Held, Fault> {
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
        let (mark, mut held, mut generated) = (self.out.mark(), Held::default(), None);
        self.children(|this, child| {
            match child.name() {
                "testcase" => held.add(this.case(child, &mut scope)?),
                "properties" => this.properties(&mut own)?,
                "property" => this.property(child, &mut own)?,
                "failure" | "error" => own.worsen(Status::Error, &this.message(child)?),
                "system-out" => generated = Some(this.xml.text(GENERATED.len())? == GENERATED),
                "system-err" => this.xml.skip()?,
                _ => held.add(this.suite(child, &scope)?),
            }
            Ok(())
        })?;

        let is_generated = held.like_generated.is_some_and(|of_case| generated.unwrap_or(of_case));
        if is_generated && held.cases == 1 && held.suites == 0 {
            self.out.cases_since(mark).for_each(|case| case.path = WHOLE_TARGET.into());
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
        Ok(Held { failures, suites: held.suites + u64::from(is_container), like_generated: None, ..held })
    }

    fn case(&mut self, element: &Element, scope: &mut Scope) -> Result<Held, Fault> {
        let (mut name, mut classname, mut file, mut line) = (None, Cow::Borrowed(""), Cow::Borrowed(""), 0);
        let (mut status, mut says_run, mut properties) = (Status::Passed, false, Vec::new());
        element.attributes(|key, value| match key {
            "name" => name = Some(value),
            "classname" => classname = value,
            "file" => file = value,
            "line" => line = value.parse().unwrap_or(0),
            "status" if value == "run" => says_run = true,
            "result" if value == "completed" => {}
            "status" | "result" => status = status.max(status_named(&value)),
            "time" | "timestamp" => {}
            _ => properties.push((key, value)),
        })?;
        let name = name.ok_or_else(|| Fault("a <testcase> has no name; the run was probably interrupted".into()))?;
        let classname = scope.parent_test.unwrap_or(&classname);
        let mut case = Observation::new(classname, &name);
        (case.status, case.line) = (status, line);
        case.set_property("rr.file", &file);
        properties.iter().for_each(|(key, value)| case.set_property(key, value));

        let like_generated = says_run && classname.is_empty() && !name.is_empty() && name == scope.suite;
        let (mark, mut held, mut generated) = (self.out.mark(), Held::default(), false);
        let mut subtests: Option<(String, Option<Place>)> = None;
        self.children(|this, child| {
            match child.name() {
                "properties" => this.properties(&mut case)?,
                "property" => this.property(child, &mut case)?,
                "error" => case.worsen(Status::Error, &this.message(child)?),
                "failure" => case.worsen(Status::Failed, &this.message(child)?),
                "skipped" => case.worsen(Status::Skipped, &this.message(child)?),
                "flakyFailure" | "flakyError" | "rerunFailure" | "rerunError" => {
                    case.flaky = true;
                    this.xml.skip()?;
                }
                "system-out" if like_generated => generated = this.xml.text(GENERATED.len())? == GENERATED,
                "system-out" | "system-err" | "attachments" | "attachment" => this.xml.skip()?,
                "testcase" | "testsuite" => {
                    let (chain, place) = subtests.get_or_insert_with(|| (chain(classname, &name), None));
                    let mut inner = Scope { suite: scope.suite, parent_test: Some(chain), place: *place };
                    held.add(if child.name() == "testcase" {
                        this.case(child, &mut inner)?
                    } else {
                        this.suite(child, &inner)?
                    });
                    *place = inner.place;
                }
                other => {
                    case.worsen(Status::Skipped, &format!("<{other}> is no sign of a pass: {}", this.message(child)?))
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
                Ok(Held { cases: 1, failures, suites: 0, like_generated: like_generated.then_some(generated) })
            }
        }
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

    fn properties(&mut self, owner: &mut Observation) -> Result<(), Fault> {
        self.children(|this, child| this.property(child, owner))
    }

    fn property(&mut self, element: &Element, owner: &mut Observation) -> Result<(), Fault> {
        let (mut name, mut value) = (Cow::Borrowed(""), None);
        element.attributes(|key, text| match key {
            "name" => name = text,
            "value" => value = Some(text),
            _ => {}
        })?;
        let value = match value {
            Some(value) => self.xml.skip().map(|()| value)?,
            None => self.xml.text(MESSAGE_SIZE)?.into(),
        };
        owner.set_property(name.trim(), &value);
        Ok(())
    }

    fn message(&mut self, element: &Element) -> Result<String, Fault> {
        match element.attribute("message")?.filter(|message| !message.trim().is_empty()) {
            Some(message) => self.xml.skip().map(|()| message.into_owned()),
            None => self.xml.text(MESSAGE_SIZE),
        }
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
