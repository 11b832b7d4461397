//! What real runners wrote, against what their consoles said.

mod support;

use std::path::Path;

use support::{OUTCOMES, Sandbox, tally};

#[test]
fn each_runners_file_gives_the_counts_of_its_console() {
    let sandbox = Sandbox::copy_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/runners"));
    let expected: toml::Table = sandbox.read("expected.toml").parse().unwrap();
    assert_eq!(expected.len() + 1, sandbox.path("").read_dir().unwrap().count(), "a file has no expected counts");
    for (file, expected) in &expected {
        // In a directory, so that the format has to be recognised without help.
        sandbox.write(format!("in {file}/{file}"), std::fs::read(sandbox.path(file)).unwrap());
        let (counts, errors) = tally(&sandbox.run(&format!("tracelock cases --json --evidence 'in {file}'")).json());
        let stated =
            OUTCOMES.map(|outcome| expected.get(outcome).and_then(toml::Value::as_integer).unwrap_or(0) as u64);
        assert_eq!((counts, errors > 0), (stated, expected.get("incomplete").is_some()), "{file}");
    }
}
