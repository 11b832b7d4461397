//! Test reports that are not read. They may hold failures, so they are named and refused, never passed over.

use crate::probe::Probe;

/// The endings that only such reports have.
pub const SUFFIXES: &[&str] = &[".trx", ".tap"];

const LOBSTER: &str = "a LOBSTER file (where a skipped test is `ok`)";

const BY_ROOT: &[(&str, &str)] = &[
    ("test-run", "an NUnit 3 report"),
    ("test-results", "an NUnit 2 report"),
    ("assemblies", "an xUnit.net report"),
    ("TestRun", "a TRX report"),
    ("testng-results", "TestNG's own report"),
    ("Catch", "Catch2's own report"),
    ("Catch2TestRun", "Catch2's own report"),
    ("doctest", "doctest's own report"),
    ("TestLog", "a Boost.Test log"),
    ("CUNIT_TEST_RUN_REPORT", "a CUnit report"),
    ("html", "an HTML page"),
];

/// JSON formats, by keys that they all have near their start.
const BY_KEYS: &[(&[&str], &str)] = &[
    (&["Action", "Package"], "the output of `go test -json`"),
    (&["Action", "ImportPath"], "the output of `go test -json`"),
    (&["meta", "protocolVersion"], "a Cucumber Messages stream"),
    (&["gherkinDocument"], "a Cucumber Messages stream"),
    (&["stats", "passes", "tests", "fullTitle"], "a Mocha JSON report"),
    (&["numFailedTests", "testResults"], "a Jest JSON report"),
    (&["testsuites", "testsuite", "disabled"], "googletest's JSON report"),
    (&["exitcode", "nodeid"], "a pytest JSON report"),
    (&["examples", "full_description"], "an RSpec JSON report"),
    (&["generator", "rpa", "suite"], "Robot Framework's JSON output"),
    (&["tag", "location", "just_up"], LOBSTER),
    (&["results", "tool", "summary", "tests"], "a CTRF report"),
];

pub fn name(probe: &Probe) -> Option<&'static str> {
    match probe.root.as_deref() {
        // Other files share these roots.
        Some("html") if !probe.name.ends_with(".xml") => None,
        Some("assembly") => probe.head.contains("<test ").then_some("an xUnit.net report"),
        Some("Site") => probe.head.contains("<Testing>").then_some("CTest's dashboard file"),
        Some(root) => BY_ROOT.iter().find(|(name, _)| *name == root).map(|(_, what)| *what),
        None if probe.name.ends_with(".tap") || probe.head.starts_with("TAP version ") => Some("a TAP stream"),
        None if probe.name.ends_with(".lobster") => Some(LOBSTER),
        None if probe.name.ends_with(".trx") => Some("a TRX report"),
        None if probe.starts_with('{') => {
            BY_KEYS.iter().find(|(keys, _)| keys.iter().all(|key| probe.has_key(key))).map(|(_, what)| *what)
        }
        None => None,
    }
}
