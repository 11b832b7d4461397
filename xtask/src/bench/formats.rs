//! One file of 100,000 cases in each result format, laid out as its runners do it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};

use serde_json::json;

use super::measure::Job;
use super::{Session, row, xmllint};

const SUITES: usize = 1000;
const CASES_PER_SUITE: usize = 100;
const WORDS: &[&str] =
    &["flow", "alarm", "bolus", "door", "battery", "rate", "prime", "stall", "clamp", "drip", "bag", "line"];

struct Suite {
    name: String,
    /// The name of each test, and whether it passes.
    tests: Vec<(String, bool)>,
}

type Writer = fn(&mut dyn Write, &[Suite]) -> io::Result<()>;

impl Session {
    pub(super) fn formats(&self) -> anyhow::Result<()> {
        let mut random = fastrand::Rng::with_seed(self.bench.seed);
        let mut suite = |number| {
            let name = format!("{}_{number}", WORDS[random.usize(..WORDS.len())]);
            let test = |number| {
                let [a, b] = [(); 2].map(|()| WORDS[random.usize(..WORDS.len())]);
                (format!("{a}_follows_{b}_{number}"), random.usize(..50) > 0)
            };
            Suite { name, tests: (0..CASES_PER_SUITE).map(test).collect() }
        };
        let suites: Vec<Suite> = (0..SUITES).map(&mut suite).collect();
        let formats: [(&str, &str, Writer); 8] = [
            ("junit, as googletest", "report.xml", googletest),
            ("junit, as pytest", "report.xml", pytest),
            ("robot", "output.xml", robot),
            ("cucumber", "report.json", cucumber),
            ("cargo-json", "report.json", cargo_json),
            ("records", "rig.json", records),
            ("session-log", "session.json", session_log),
            ("libtest", "unit.libtest.txt", libtest),
        ];
        for (what, name, write) in formats {
            let directory = self.scratch.path().join(what);
            fs::create_dir(&directory)?;
            let mut out = BufWriter::new(File::create(directory.join(name))?);
            write(&mut out, &suites).and_then(|()| out.flush())?;
            let (against, peer, limit) = match name.rsplit('.').next() {
                Some("xml") => ("xmllint", xmllint(&directory), Some(1.)),
                Some("json") => ("`jq empty`", Job::new(&directory, "jq", ["empty", name]), Some(0.5)),
                _ => ("`sort`", Job::new(&directory, "sort", [name]), None),
            };
            // An unreadable file is listed quickly, and is no error to `cases`.
            let listing = std::process::Command::new(&self.binary)
                .args(["cases", "--evidence", name])
                .current_dir(&directory)
                .output()?;
            let listed = listing.stdout.iter().filter(|&&byte| byte == b'\n').count();
            anyhow::ensure!(listed == SUITES * CASES_PER_SUITE, "{what}: {}", String::from_utf8_lossy(&listing.stderr));
            let [ours, theirs] =
                self.time([self.tracelock(&directory, &format!("cases --json --evidence {name}")), peer])?;
            let megabytes = fs::metadata(directory.join(name))?.len() / 1_000_000;
            row(&format!("`cases --json`, {what}, {megabytes} MB"), ours, against, theirs, limit);
        }
        Ok(())
    }
}

fn pick<'w>(passes: bool, pass: &'w str, failure: &'w str) -> &'w str {
    if passes { pass } else { failure }
}

fn all_tests(suites: &[Suite]) -> impl Iterator<Item = (&str, &str, bool)> {
    suites
        .iter()
        .flat_map(|suite| suite.tests.iter().map(|(test, passes)| (suite.name.as_str(), test.as_str(), *passes)))
}

const FAILURE: &str = "><failure message=\"expected 4, got 5\">expected 4, got 5</failure></testcase>";

fn googletest(out: &mut dyn Write, suites: &[Suite]) -> io::Result<()> {
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"AllTests\">")?;
    for Suite { name, tests } in suites {
        writeln!(out, "  <testsuite name=\"{name}\" tests=\"{}\" timestamp=\"2026-10-01T08:00:00.000\">", tests.len())?;
        for (line, (test, passes)) in tests.iter().enumerate() {
            let facts = "status=\"run\" result=\"completed\" time=\"0.001\" timestamp=\"2026-10-01T08:00:00.000\"";
            let end = pick(*passes, " />", FAILURE);
            writeln!(
                out,
                "    <testcase name=\"{test}\" file=\"{name}_test.cc\" line=\"{}\" {facts} classname=\"{name}\"{end}",
                7 * line
            )?;
        }
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}

fn pytest(out: &mut dyn Write, suites: &[Suite]) -> io::Result<()> {
    write!(
        out,
        "<?xml version=\"1.0\" encoding=\"utf-8\"?><testsuites name=\"pytest tests\"><testsuite name=\"pytest\">"
    )?;
    for (suite, test, passes) in all_tests(suites) {
        write!(
            out,
            "<testcase classname=\"tests.test_{suite}\" name=\"test_{test}\" time=\"0.001\"{}",
            pick(passes, " />", FAILURE)
        )?;
    }
    write!(out, "</testsuite></testsuites>")
}

fn robot(out: &mut dyn Write, suites: &[Suite]) -> io::Result<()> {
    let status = |passes| {
        format!(
            "<status status=\"{}\" start=\"2026-10-01T08:00:00.000000\" elapsed=\"0.000271\"/>",
            pick(passes, "PASS", "FAIL")
        )
    };
    writeln!(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<robot generator=\"Robot 7.0\" rpa=\"false\">\n<suite id=\"s1\" name=\"All\">"
    )?;
    for (number, Suite { name, tests }) in suites.iter().enumerate() {
        writeln!(out, "<suite id=\"s1-s{number}\" name=\"{name}\" source=\"suites/{name}.robot\">")?;
        for (line, (test, passes)) in tests.iter().enumerate() {
            let keyword = format!(
                "<kw name=\"Should Be Equal\" owner=\"BuiltIn\">\n<arg>4</arg>\n<arg>${{rate}}</arg>\n{}\n</kw>",
                status(*passes)
            );
            let tags = format!("<tag>REQ-{number}</tag>\n<tag>smoke</tag>");
            writeln!(
                out,
                "<test id=\"s1-s{number}-t{line}\" name=\"{test}\" line=\"{line}\">\n{keyword}\n{tags}\n{}\n</test>",
                status(*passes)
            )?;
        }
        writeln!(out, "{}\n</suite>", status(tests.iter().all(|(_, passes)| *passes)))?;
    }
    writeln!(out, "{}\n</suite>\n</robot>", status(false))
}

/// A list that is written an item at a time.
fn json_list(out: &mut dyn Write, items: impl Iterator<Item = serde_json::Value>) -> io::Result<()> {
    items.enumerate().try_for_each(|(index, item)| writeln!(out, "{}{item}", pick(index == 0, "[", ",")))?;
    writeln!(out, "]")
}

fn cucumber(out: &mut dyn Write, suites: &[Suite]) -> io::Result<()> {
    let step = |keyword: &str, passes| {
        let result = json!({"status": pick(passes, "passed", "failed"), "duration": 88676});
        json!({"keyword": keyword, "line": 4, "name": "the pump runs", "match": {"location": "steps.js:2"}, "result": result})
    };
    json_list(out, suites.iter().enumerate().map(|(number, Suite { name, tests })| {
        let scenarios = tests.iter().enumerate().map(|(line, (test, passes))| {
            json!({
                "id": format!("{name};{test}"), "keyword": "Scenario", "line": 3 + 4 * line, "name": test, "type": "scenario",
                "steps": [step("Given ", true), step("Then ", *passes)], "tags": [{"name": format!("@REQ-{number}"), "line": 1}],
            })
        });
        json!({"keyword": "Feature", "name": name, "uri": format!("features/{name}.feature"), "elements": scenarios.collect::<Vec<_>>()})
    }))
}

fn cargo_json(out: &mut dyn Write, suites: &[Suite]) -> io::Result<()> {
    let (all, failed) = (all_tests(suites).count(), all_tests(suites).filter(|(.., passes)| !passes).count());
    writeln!(out, r#"{{ "type": "suite", "event": "started", "test_count": {all} }}"#)?;
    for (suite, test, passes) in all_tests(suites) {
        writeln!(out, r#"{{ "type": "test", "event": "started", "name": "{suite}::{test}" }}"#)?;
        writeln!(
            out,
            r#"{{ "type": "test", "name": "{suite}::{test}", "event": "{}" }}"#,
            pick(passes, "ok", "failed")
        )?;
    }
    writeln!(
        out,
        r#"{{ "type": "suite", "event": "failed", "passed": {}, "failed": {failed}, "ignored": 0 }}"#,
        all - failed
    )
}

fn libtest(out: &mut dyn Write, suites: &[Suite]) -> io::Result<()> {
    let (all, failed) = (all_tests(suites).count(), || all_tests(suites).filter(|(.., passes)| !passes));
    writeln!(out, "running {all} tests")?;
    all_tests(suites).try_for_each(|(suite, test, passes)| {
        writeln!(out, "test {suite}::{test} ... {}", pick(passes, "ok", "FAILED"))
    })?;
    writeln!(out, "\nfailures:")?;
    failed().try_for_each(|(suite, test, _)| writeln!(out, "    {suite}::{test}"))?;
    let failed = failed().count();
    writeln!(
        out,
        "\ntest result: FAILED. {} passed; {failed} failed; 0 ignored; 0 measured; 0 filtered out",
        all - failed
    )
}

fn records(out: &mut dyn Write, suites: &[Suite]) -> io::Result<()> {
    json_list(out, all_tests(suites).map(|(suite, test, passes)| {
        json!({
            "testCase": format!("TC-{suite}"), "scenario": test, "verdict": pick(passes, "pass", "fail"),
            "measurements": [{"name": "latency", "value": pick(passes, "4200 us", "6 ms"), "limit": {"op": "<", "value": "5 ms"}}],
            "provenance": {"build": {"commit": "abc1234"}, "environment": "TE-HIL-001", "startedAt": "2026-10-01T08:00:00Z"},
        })
    }))
}

fn session_log(out: &mut dyn Write, suites: &[Suite]) -> io::Result<()> {
    json_list(out, all_tests(suites).map(|(suite, test, passes)| {
        json!({
            "testCase": format!("TC-{suite}"), "scenario": test, "steps": [{"cmd": "press start", "expect": "the pump runs"}],
            "result": pick(passes, "pass", "fail"), "timestamp": "2026-10-01T08:00:00Z",
        })
    }))
}
