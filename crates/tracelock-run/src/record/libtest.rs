//! The results in libtest's output, under the keys that they have when it is read directly.

use std::collections::HashSet;

use tracelock_core::evidence::INCOMPLETE;
use tracelock_evidence::rust::{self, Binary, Test, Traces};
use tracelock_junit::{Case, Suite};

use super::Wrap;
use super::ending::{Run, run_error};

pub(super) fn suites(binaries: Vec<Binary>, traces: &Traces, run: &Run, wrap: &Wrap) -> Vec<Suite> {
    let unnamed = wrap.suite.as_str();
    let mut binaries = rust::into_suites(binaries, traces);
    if !run.ending.is_success() && binaries.iter().all(|binary| binary.name.is_none()) {
        add_unfinished(&mut binaries, traces);
    }
    let mut suites: Vec<Suite> = binaries.into_iter().flat_map(|binary| suites_of(binary, wrap)).collect();
    let cases = || suites.iter().flat_map(|suite| &suite.cases);
    if cases().next().is_none() {
        suites.push(Suite { name: unnamed.into(), cases: vec![run.without_tests(unnamed)] });
    } else if run.is_unexplained(cases().any(|case| case.status.is_failure())) {
        let mut told = HashSet::new();
        for suite in suites.iter_mut().filter(|suite| told.insert(suite.name.clone())) {
            suite.cases.push(run.exit_status(&suite.name));
        }
    }
    suites
}

/// Without cargo's lines no trace names its binary for sure, but one that has no result was of the last to run.
fn add_unfinished(binaries: &mut Vec<Binary>, traces: &Traces) {
    let mut last = binaries.pop().unwrap_or_default();
    let mut known: HashSet<Box<str>> = last.tests.iter().map(|test| test.name.clone()).collect();
    // A binary that reached its totals has named all its tests.
    if last.broke_off.is_some() || last.tests.is_empty() {
        for (name, _) in traces.unused().filter(|(name, _)| rust::may_name_test(name) && known.insert((*name).into())) {
            last.tests.push(Test { properties: rust::merged(traces.of(name)), ..Test::started(name) });
        }
    }
    binaries.extend(Some(last).filter(|last| last.broke_off.is_some() || !last.tests.is_empty()));
}

/// A name that is repeated in a suite is a retry, so a doctest's namesake starts another suite.
fn suites_of(binary: Binary, wrap: &Wrap) -> Vec<Suite> {
    let outermost = if wrap.suite_is_classname && binary.name.is_none() { wrap.suite.as_str() } else { "" };
    let suite = |cases| Suite { name: binary.name.as_deref().unwrap_or(&wrap.suite).into(), cases };
    let (mut suites, mut cases, mut doctests) = (Vec::new(), Vec::new(), HashSet::new());
    for test in &binary.tests {
        if let Some((name, ..)) = test.doctest()
            && !doctests.insert(name)
        {
            suites.push(suite(std::mem::take(&mut cases)));
            doctests = HashSet::from([name]);
        }
        cases.push(case(test, outermost));
    }
    cases.extend(binary.broke_off.iter().map(|why| run_error("", INCOMPLETE, why)));
    suites.push(suite(cases));
    suites
}

/// `outermost` is the classname of a test that is in no module.
fn case(test: &Test, outermost: &str) -> Case {
    let (status, headline) = test.outcome();
    let doctest = test.doctest();
    let (classname, name) =
        doctest.map_or_else(|| test.name.rsplit_once("::").unwrap_or((outermost, &test.name)), |(name, ..)| ("", name));
    Case {
        headline: Some(headline.into()),
        source: doctest.map(|(_, file, line)| (file.into(), line)),
        properties: test.properties.clone(),
        ..Case::new(classname, name, status, &test.message)
    }
}
