//! Runs each `scenarios/**/*.toml` against the binary and compares the transcript with the `.snap` beside it.
//! CONTRIBUTING.md describes the format.

mod support;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Trial};
use serde_json::Value;
use support::Sandbox;

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Scenario {
    run: Vec<String>,
    exit: Exits,
    #[serde(default)]
    files: BTreeMap<String, Content>,
}

/// The status of all `tracelock` commands, or of each.
#[derive(serde::Deserialize)]
#[serde(untagged)]
enum Exits {
    All(i32),
    Each(Vec<i32>),
}

#[derive(serde::Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Bytes(Vec<u8>),
}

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
    let scenario: Scenario = toml::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    let sandbox = Sandbox::new();
    for (name, content) in &scenario.files {
        match content {
            Content::Text(text) => sandbox.write(name, text),
            Content::Bytes(bytes) => sandbox.write(name, bytes),
        }
    }
    let (mut transcript, mut exits) = (String::new(), Vec::new());
    for line in &scenario.run {
        writeln!(transcript, "$ {line}").unwrap();
        exits.extend(step(&sandbox, line, &mut transcript));
    }
    let expected = match scenario.exit {
        Exits::All(exit) => vec![exit; exits.len()],
        Exits::Each(exits) => exits,
    };
    assert_eq!(exits, expected, "exit statuses differ:\n{transcript}");
    let settings = (path.parent().unwrap(), path.file_stem().unwrap().to_str().unwrap());
    insta::with_settings!({snapshot_path => settings.0, prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(settings.1, transcript);
    });
}

/// Carries out one line, and returns the exit status if it is a `tracelock` command.
fn step(sandbox: &Sandbox, line: &str, transcript: &mut String) -> Option<i32> {
    let words = shlex::split(line).expect("balanced quotes");
    let mut stages = words.split(|word| word == "|");
    let (command, filters) = (stages.next().unwrap(), stages.collect::<Vec<_>>());
    match command.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["cat", file] => show(&sandbox.read(file), &filters, transcript),
        ["cp", from, to] => sandbox.write(to, fs::read(sandbox.path(from)).unwrap()),
        ["rm", name] => {
            fs::remove_file(sandbox.path(name)).or_else(|_| fs::remove_dir_all(sandbox.path(name))).unwrap()
        }
        ["replace", file, old, new] => sandbox.replace(file, old, new),
        ["absent", file] => assert!(!sandbox.path(file).exists(), "{file} exists"),
        _ => {
            let run = sandbox.run_words(command);
            if !filters.iter().any(|filter| *filter == ["quiet"]) {
                show(&run.stdout, &filters, transcript);
                run.stderr
                    .lines()
                    .for_each(|line| writeln!(transcript, "{}", format!("2> {line}").trim_end()).unwrap());
            }
            writeln!(transcript, "[exit {}]", run.exit).unwrap();
            return Some(run.exit);
        }
    }
    None
}

/// All of `text`, or what each `pick PATH [KEY…]` takes from it as JSON.
fn show(text: &str, filters: &[&[String]], transcript: &mut String) {
    if filters.is_empty() || text.is_empty() {
        return transcript.push_str(text);
    }
    let json: Value = serde_json::from_str(text).unwrap();
    for filter in filters {
        let [pick, path, keys @ ..] = filter else { panic!("{filter:?} is no filter") };
        assert_eq!(pick, "pick");
        let mut values = vec![&json];
        for key in path.split('.').filter(|key| !key.is_empty()) {
            let found: Vec<_> = rows(&values).filter_map(|value| value.get(key)).collect();
            assert!(!found.is_empty() || rows(&values).next().is_none(), "nothing has the key `{key}`");
            values = found;
        }
        writeln!(transcript, "{path}:").unwrap();
        for row in rows(&values) {
            let fields: Vec<_> = keys.iter().filter_map(|key| Some(format!("{key}={}", row.get(key)?))).collect();
            writeln!(transcript, "  {}", if keys.is_empty() { row.to_string() } else { fields.join(" ") }).unwrap();
        }
    }
}

/// The values, with each list replaced by its items.
fn rows<'v>(values: &[&'v Value]) -> impl Iterator<Item = &'v Value> {
    values.iter().flat_map(|value| value.as_array().map_or(std::slice::from_ref(*value), Vec::as_slice))
}
