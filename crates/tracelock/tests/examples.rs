//! The committed examples pass their gates.

mod support;

use support::Sandbox;

#[test]
fn each_example_passes_its_gate_and_its_report_holds_together() {
    let examples: Vec<_> =
        std::fs::read_dir(support::repository().join("examples")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!examples.is_empty());
    // The others have no results until their programs have run, which `.ci/run` sees to.
    for example in examples.iter().filter(|example| !example.ends_with("extensions") && !example.ends_with("incubator"))
    {
        let sandbox = Sandbox::copy_of(example);
        for command in ["tracelock gate --json report.json", "tracelock check-report report.json"] {
            let run = sandbox.run(command);
            assert_eq!(run.exit, 0, "{}: {run:#?}", example.display());
        }
    }
}
