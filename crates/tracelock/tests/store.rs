//! The results store under what a scenario cannot stage: other processes, kills, git, and files of earlier releases.

mod support;

use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use support::Sandbox;

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("tracelock.toml", "model = 'model.yaml'\n[config.rules]\nrequirement-orphan = 'off'\n");
    sandbox.write(
        "model.yaml",
        "requirements: [{id: REQ-1, title: Stop}]\ntest_cases: [{id: TC-1, title: Stops, verifies: REQ-1, functions: stops}]\n",
    );
    sandbox
}

/// A report of the given day in January 2026, with one case that matters and `others` that do not.
fn report(day: u32, passes: bool, others: usize) -> String {
    let others: String = (0..others).map(|n| format!("<testcase classname='Motor' name='other_{n}'/>\n")).collect();
    let failure = if passes { "" } else { "<failure/>" };
    format!(
        "<testsuite name='s' timestamp='2026-01-{day:02}T08:00:00Z'><testcase name='stops'>{failure}</testcase>{others}</testsuite>"
    )
}

fn succeed(sandbox: &Sandbox, line: &str) {
    let run = sandbox.run(line);
    assert_eq!(run.exit, 0, "{line}: {run:#?}");
}

fn stored(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.run("tracelock results list --json").json().as_array().unwrap().clone()
}

fn files(sandbox: &Sandbox) -> Vec<std::path::PathBuf> {
    let entries = walkdir::WalkDir::new(sandbox.path(".tracelock/results")).into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

fn git(sandbox: &Sandbox, line: &str) {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]);
    let output = command.args(line.split(' ')).current_dir(sandbox.path("")).output().unwrap();
    assert!(output.status.success(), "git {line}: {output:?}");
}

#[test]
fn parallel_ingests_all_arrive_and_readers_never_see_a_gap() {
    let sandbox = &project();
    sandbox.write("failing.xml", report(1, false, 0));
    succeed(sandbox, "tracelock ingest-results failing.xml --feed same");
    std::thread::scope(|scope| {
        for shard in 0..8 {
            scope.spawn(move || {
                sandbox.write(format!("shard{shard}.xml"), report(2, true, shard));
                succeed(sandbox, &format!("tracelock ingest-results shard{shard}.xml"));
                sandbox.write(format!("same{shard}.xml"), report(2, false, shard));
                succeed(sandbox, &format!("tracelock ingest-results same{shard}.xml --feed same"));
                assert_eq!(sandbox.run("tracelock gate").exit, 1);
            });
        }
    });
    assert_eq!((stored(sandbox).len(), files(sandbox).len()), (9, 9));
}

#[test]
fn a_kill_leaves_the_old_run_or_the_new_one() {
    let sandbox = project();
    sandbox.write("r.xml", report(1, true, 0));
    succeed(&sandbox, "tracelock ingest-results r.xml");
    let mut before = 1;
    for round in 1..=25 {
        sandbox.write("r.xml", report(2, true, 2000 + round));
        let mut command = sandbox.command(&["tracelock", "ingest-results", "r.xml"].map(String::from));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(5 * round as u64));
        child.kill().unwrap();
        child.wait().unwrap();
        let [run] = &stored(&sandbox)[..] else { panic!("not one run") };
        assert!([before, 2001 + round as u64].contains(&run["passed"].as_u64().unwrap()), "{run}");
        before = run["passed"].as_u64().unwrap();
    }
}

#[test]
fn branches_merge_cleanly_and_the_later_run_wins() {
    for (later_passes, build, exit) in [(true, "two", 0), (false, "two", 1), (true, "one", 1)] {
        let sandbox = project();
        sandbox.write(".gitignore", "*.xml\n");
        let commit_run = |day, passes, build: &str| {
            sandbox.write("r.xml", report(day, passes, 200));
            succeed(&sandbox, &format!("tracelock ingest-results r.xml --build-commit {build}"));
            git(&sandbox, "add --all");
            git(&sandbox, "commit --quiet --message run");
        };
        git(&sandbox, "init --quiet --initial-branch main");
        commit_run(1, true, "base");
        git(&sandbox, "checkout --quiet -b topic");
        commit_run(2, true, "between");
        commit_run(9, later_passes, build);
        git(&sandbox, "checkout --quiet main");
        commit_run(5, !later_passes, "one");
        git(&sandbox, "merge --quiet --no-edit topic");

        assert_eq!(
            stored(&sandbox).iter().map(|run| run["ran_at"].clone()).collect::<Vec<_>>(),
            ["2026-01-09T08:00:00Z"]
        );
        // The last of the three is a pass on the very build that failed on the other branch.
        assert_eq!(sandbox.run("tracelock gate").exit, exit);
    }
}

#[test]
fn any_cut_or_edit_is_damage_but_other_line_ends_are_not() {
    let sandbox = project();
    sandbox.write("r.xml", report(1, false, 1));
    succeed(&sandbox, "tracelock ingest-results r.xml");
    let file = files(&sandbox).remove(0);
    let text = std::fs::read_to_string(&file).unwrap();
    let cuts = text.match_indices('\n').map(|(at, _)| at + 1).chain([0, 9]).filter(|&at| at < text.len());
    let edits = [text.replace("failed", "passed"), text.clone() + "x\n", format!("<<<<<<< ours\n{text}")];
    for damaged in cuts.map(|at| text[..at].to_owned()).chain(edits) {
        sandbox.write(&file, &damaged);
        let run = sandbox.run("tracelock matrix");
        assert!(run.exit == 2 && run.stderr.contains("the results store is damaged"), "{damaged}: {run:#?}");
    }
    sandbox.write(&file, format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")));
    assert_eq!(stored(&sandbox)[0]["failed"], 1);
}

#[test]
fn every_format_says_the_same_from_the_store_as_from_its_file() {
    let runners = support::repository().join("crates/tracelock/tests/runners");
    let mut compared = 0;
    for entry in runners.read_dir().unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != "expected.toml") {
        let (sandbox, name) = (project(), entry.file_name().into_string().unwrap());
        sandbox.write(&name, std::fs::read(entry.path()).unwrap());
        let fresh = sandbox.run(&format!("tracelock cases --json --evidence {name}"));
        let ingest = sandbox.run(&format!("tracelock ingest-results {name}"));
        if fresh.stderr.contains("unreadable") {
            assert_eq!(ingest.exit, 1, "{name}");
        } else {
            assert_eq!(sandbox.run("tracelock cases --json").json(), fresh.json(), "{name}: {ingest:#?}");
            compared += 1;
        }
    }
    assert!(compared > 15, "{compared}");
}
