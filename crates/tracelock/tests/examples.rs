//! The committed examples pass their gates.

mod support;

use std::path::PathBuf;

use support::Sandbox;

#[test]
fn each_example_passes_its_gate_and_its_report_holds_together() {
    let examples: Vec<_> =
        std::fs::read_dir(support::repository().join("examples")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!examples.is_empty());
    // The others have no results until their programs have run, which `.ci/run` sees to.
    let has_results = |example: &&PathBuf| !["bazel", "extensions", "incubator"].iter().any(|it| example.ends_with(it));
    for example in examples.iter().filter(has_results) {
        let sandbox = Sandbox::copy_of(example);
        for command in ["tracelock gate --json report.json", "tracelock check-report report.json"] {
            let run = sandbox.run(command);
            assert_eq!(run.exit, 0, "{}: {run:#?}", example.display());
        }
    }
}
