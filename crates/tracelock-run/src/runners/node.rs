//! node:test. A target is `FILE`, or `FILE::NAME` with the name of a test or a suite in it.

use std::path::Path;

use super::{Job, escaped};
use crate::report::{Entry, Reports};
use crate::{Status, TestResult};

/// Why Node 20 says that it skipped a test which the pattern leaves out. Later versions do not list those.
const FILTERED_OUT: &str = "test name does not match pattern";

const GUARD: &str = include_str!("node_guard.cjs");

pub fn run(job: &Job) -> Result<TestResult, String> {
    let (file, name) = job.target.split_once("::").map_or((job.target, None), |(file, name)| (file, Some(name)));
    // From Node 21 on, the file is a glob.
    if file.contains(['*', '?', '[', '{', '(']) || name.is_some_and(|name| name.trim().is_empty()) {
        return Err(job.bad_target("of the form `FILE` or `FILE::NAME`, with none of `*?[{(` in FILE"));
    }
    if !job.config.directory.join(file).is_file() {
        return Err(format!("there is no file {file} in {}", job.config.directory.display()));
    }
    let destination = format!("--test-reporter-destination={}", job.scratch.file("node.xml"));
    let mut command = job.command_with(&["--test", "--test-reporter=junit", &destination]);
    if !command.iter().any(|word| word == "--test-force-exit") {
        command.push(format!("--require={}", job.scratch.write("tracelock-guard.cjs", GUARD.as_bytes())?));
    }
    command.extend(name.map(|name| format!("--test-name-pattern=^{}$", escaped(name, r"\^$.*+?()[]{}|/"))));
    command.push(file.into());
    job.run_junit(&command, |reports| amend(reports, file, name))
}

fn amend(reports: &mut Reports, file: &str, name: Option<&str>) {
    let count = |what| reports.comments.iter().find_map(|comment| comment.strip_prefix(what)?.parse::<usize>().ok());
    let (Some(passed), Some(skipped), Some(todo)) = (count("pass "), count("skipped "), count("todo ")) else {
        return reports.tally.add(Status::Error, "the report has no closing counts; did a test end the process?");
    };
    // A test with subtests is written as a suite, and only the counts show that it was skipped or is a todo.
    let listed_skips = reports.entries.iter().filter(|entry| entry.status == Status::Skipped).count();
    let hides_skip = todo > 0 || skipped > listed_skips;
    // A file in which no test ran is listed as a test itself, by its path.
    let base = Path::new(file).file_name();
    let is_file = |entry: &Entry| entry.within.len() == 1 && Path::new(&entry.name).file_name() == base;
    reports.entries.retain(|entry| !is_file(entry));
    if let Some(name) = name {
        // Some versions escape a quotation mark twice.
        let is_wanted = |found: &String| found == name || found.replace("&quot;", "\"") == name;
        reports.entries.retain(|entry| is_wanted(&entry.name) || entry.within.iter().any(is_wanted));
        reports.tally.problems.retain(|it| it.status != Status::Skipped || !it.message.ends_with(FILTERED_OUT));
    }
    if reports.entries.iter().all(|entry| entry.status == Status::Passed) {
        if hides_skip {
            reports.tally.add(Status::Skipped, "a test with subtests was skipped or is a todo");
        } else if passed == 0 {
            // An empty suite is written as a test that passed.
            reports.entries.clear();
        }
    }
}
