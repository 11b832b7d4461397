//! Runs each `scenarios/**/*.toml` against the binary and compares the transcript with the `.snap` beside it.
//! CONTRIBUTING.md describes the format.

mod support;

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Trial};

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenarios");
    let files = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let trials = files.filter(|path| path.extension().is_some_and(|extension| extension == "toml")).map(|path| {
        let name = path.strip_prefix(&root).unwrap().with_extension("").to_string_lossy().replace('\\', "/");
        Trial::test(name, move || {
            check(&path);
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn check(path: &Path) {
    let played = tracelock_qualify::play(&fs::read_to_string(path).unwrap(), &support::binary());
    let transcript = played.unwrap_or_else(|error| panic!("{error}"));
    let settings = (path.parent().unwrap(), path.file_stem().unwrap().to_str().unwrap());
    insta::with_settings!({snapshot_path => settings.0, prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(settings.1, transcript);
    });
}
