//! A project in which every test names two requirements; and a script that records one case.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use super::measure::Job;
use super::{Session, row};

const FILES: usize = 2_000;
const TESTS_IN_A_FILE: usize = 50;

impl Session {
    pub(super) fn migrate(&self) -> anyhow::Result<()> {
        let project = self.scratch.path().join("migrate");
        write_project(&project, &mut fastrand::Rng::with_seed(self.bench.seed))?;
        let run = |line: &str| self.tracelock(&project, line);
        let [gate, plan] = self.time([run("gate").exiting(3), run("migrate plan")])?;
        row("`migrate plan`, 100,000 cases", plan, "`gate`", gate, Some(3.));

        run("migrate plan --json plan.json").run()?;
        let mut plan: serde_json::Value = serde_json::from_slice(&fs::read(project.join("plan.json"))?)?;
        for group in plan["groups"].as_array_mut().into_iter().flatten() {
            let choices = group["counts_toward"].clone();
            for (case, at) in group["cases"].as_array_mut().into_iter().flatten().zip(0..) {
                case["owner"] = choices[at % 2].clone();
            }
        }
        fs::write(project.join("plan.json"), plan.to_string())?;
        let [_, theirs, ours] = self.time([
            Job::new(&project, "cp", ["-R", "pristine/tests", "work"]),
            Job::new(&project, "python3", ["-m", "compileall", "-q", "-f", "work"]),
            run("migrate apply plan.json --stage tags --no-collect-check --root work"),
        ])?;
        row("`migrate apply`, 2,000 files", ours, "`compileall`", theirs, Some(1.));

        let [theirs, ours] = self.time([
            Job::new(&project, "git", ["--version"]),
            run("case --out case.xml --name boots --requirement REQ-1"),
        ])?;
        row("`case`", ours, "`git --version`", theirs, Some(3.));
        Ok(())
    }
}

fn write_project(project: &Path, random: &mut fastrand::Rng) -> anyhow::Result<()> {
    for directory in ["requirements", "pristine/tests", "work"] {
        fs::create_dir_all(project.join(directory))?;
    }
    let mut model = String::from("user_needs:\n  - {id: UN-1, title: Talk}\nrequirements:\n");
    for number in 1..=2 * FILES {
        writeln!(model, "  - {{id: REQ-{number}, title: Frame {number}, satisfies: [UN-1]}}")?;
    }
    fs::write(project.join("requirements/model.yaml"), model)?;
    for file in 0..FILES {
        let ids = [2 * file + 1, 2 * file + 2].map(|number| format!("REQ-{number}"));
        let mut source = format!("import pytest\n\npytestmark = pytest.mark.rr(\"{}\", \"{}\")\n", ids[0], ids[1]);
        let mut report = String::from("<testsuite name=\"pytest\">\n");
        for test in 0..TESTS_IN_A_FILE {
            write!(source, "\n\ndef test_frame_{test}(tmp_path):\n")?;
            for _ in 0..random.usize(1..=4) {
                let size = random.u16(..);
                writeln!(source, "    frame = encode(tmp_path, size={size})\n    assert len(frame) == {size} + 4")?;
            }
            let tags = ids.each_ref().map(|id| format!("<property name=\"requirement\" value=\"{id}\"/>")).concat();
            writeln!(
                report,
                "<testcase classname=\"tests.test_{file}\" name=\"test_frame_{test}\"><properties>{tags}</properties></testcase>"
            )?;
        }
        let logs = project.join(format!("bazel-testlogs/tests/test_{file}"));
        fs::create_dir_all(&logs)?;
        fs::write(logs.join("test.xml"), report + "</testsuite>\n")?;
        fs::write(project.join(format!("pristine/tests/test_{file}.py")), source)?;
    }
    Ok(())
}
