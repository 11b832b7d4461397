//! What a bundle holds, and that no change to one goes unnoticed.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Read, Write};

use support::{Sandbox, repository};

type Files = BTreeMap<String, Vec<u8>>;

const MODEL: &str = "config:
  rules: {requirement-orphan: off}
requirements:
  - {id: REQ-1, title: Open, verified_by: [{target: '//vent:unit', cases: [opens]}]}
";
const RESULTS: &str = r#"<testsuite name="vent"><testcase name="opens"><failure/></testcase></testsuite>"#;
const XML: &str = "bazel-testlogs/vent/unit/test.xml";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("requirements/model.yaml", MODEL);
    sandbox.write(XML, RESULTS);
    sandbox
}

fn create(sandbox: &Sandbox, flags: &str) -> Files {
    let run = sandbox.run(&format!("tracelock bundle create --out b.zip {flags}"));
    assert_eq!(run.exit, 0, "{run:#?}");
    let mut zip = zip::ZipArchive::new(fs::File::open(sandbox.path("b.zip")).unwrap()).unwrap();
    let (count, read) = (zip.len(), |index| {
        let (mut entry, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (entry.name().unwrap().into_owned(), bytes)
    });
    (0..count).map(read).collect()
}

fn pack(files: &Files) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// With the manifest corrected to match.
fn forged(files: &Files, change: impl FnOnce(&mut Files)) -> Vec<u8> {
    let mut files = files.clone();
    files.remove("SHA256SUMS");
    change(&mut files);
    let sums = files.iter().map(|(name, bytes)| format!("{}  {name}\n", tracelock_sources::sha256(&[bytes])));
    let manifest: String = sums.collect();
    files.insert("SHA256SUMS".into(), manifest.into());
    pack(&files)
}

fn replacing(name: &'static str, old: &'static str, new: &str) -> impl FnOnce(&mut Files) {
    move |files| {
        let text = String::from_utf8(files[name].clone()).unwrap();
        assert!(text.contains(old), "{name} lacks {old}");
        files.insert(name.into(), text.replace(old, new).into());
    }
}

fn verify(zip: &[u8], flags: &str) -> support::Run {
    let elsewhere = Sandbox::new();
    elsewhere.write("b.zip", zip);
    let run = elsewhere.run(&format!("tracelock bundle verify b.zip {flags}"));
    assert_eq!(fs::read_dir(elsewhere.path("")).unwrap().count(), 1);
    run
}

#[track_caller]
fn assert_refused(zip: &[u8], naming: &str) {
    let run = verify(zip, "");
    assert!(run.exit == 1 && run.stdout.contains(naming), "{naming} is not named: {run:#?}");
}

#[test]
fn a_changed_byte_of_any_file_is_named() {
    let sandbox = project();
    sandbox.write("bazel-testlogs/vent/unit/test.log", "It is stuck.");
    let files = create(&sandbox, "--with-artefacts");
    assert_eq!(verify(&pack(&files), "").exit, 0);
    for (name, bytes) in &files {
        for at in [0, bytes.len() / 3, bytes.len() / 2, bytes.len() - 1] {
            let mut changed = files.clone();
            changed.get_mut(name).unwrap()[at] ^= 0x20;
            assert_refused(&pack(&changed), name);
        }
    }
}

#[test]
fn a_changed_byte_in_the_packed_data_is_named() {
    let sandbox = project();
    let (files, bytes) = (create(&sandbox, ""), fs::read(sandbox.path("b.zip")).unwrap());
    let mut zip = zip::ZipArchive::new(Cursor::new(&bytes)).unwrap();
    for name in files.keys() {
        let (entry, mut changed) = (zip.by_name(name).unwrap(), bytes.clone());
        changed[(entry.data_start().unwrap() + entry.compressed_size() / 2) as usize] ^= 1;
        assert_refused(&changed, name);
    }
    assert_refused(&bytes[..bytes.len() / 2], "the zip is damaged");
}

#[test]
fn a_corrected_manifest_hides_nothing() {
    let files = create(&project(), "");
    assert_eq!(verify(&forged(&files, |_| {}), "").exit, 0);
    let verdict = replacing("report.json", r#""status": "FAILED""#, r#""status": "VERIFIED""#);
    assert_refused(&forged(&files, verdict), "report.json says that REQ-1 is VERIFIED, but the inputs give FAILED");
    assert_refused(&forged(&files, replacing("report.md", "FAILED", "VERIFIED")), "report.md");
    assert_refused(&forged(&files, |files| files.get_mut("report.html").unwrap().push(b' ')), "report.html");
    for name in ["bundle.json", "gate.json"] {
        assert_refused(&forged(&files, replacing(name, r#""passed": false"#, r#""passed": true"#)), name);
    }
    assert_refused(&forged(&files, replacing("inputs/bazel-testlogs/vent/unit/test.xml", "<failure/>", "")), "REQ-1");
    assert_refused(&forged(&files, |files| _ = files.remove("report.html")), "report.html");
    assert_refused(
        &forged(&files, |files| _ = files.insert("summary.html".into(), "All is well".into())),
        "summary.html",
    );
    assert_refused(&forged(&files, |files| _ = files.insert("../escape".into(), "x".into())), "../escape");
}

#[test]
fn a_name_that_is_there_twice_is_refused() {
    let mut files = create(&project(), "");
    files.insert("report.mc".into(), "All is well".into());
    let mut bytes = pack(&files);
    while let Some(at) = bytes.windows(9).position(|it| it == b"report.mc") {
        bytes[at + 8] = b'd';
    }
    assert_refused(&bytes, "twice");
}

#[test]
fn nothing_outside_the_bundle_counts() {
    let sandbox = project();
    let files = create(&sandbox, "--evidence bazel-testlogs");
    let outside = serde_json::json!(sandbox.path("bazel-testlogs")).to_string();
    assert_refused(&forged(&files, replacing("bundle.json", r#""bazel-testlogs""#, &outside)), "outside");
}

#[test]
fn it_holds_only_what_was_read() {
    let (sandbox, outside) = (project(), Sandbox::new());
    outside.write("key", "secret");
    let record = |uri: &str| serde_json::json!({"uri": uri, "hash": format!("sha256:{}", "0".repeat(64))});
    let artefacts = ["trace.csv", ".env", outside.path("key").to_str().unwrap()].map(record);
    let records = serde_json::json!([{"name": "hums", "status": "passed", "provenance": {"artefacts": artefacts}}]);
    sandbox.write("rig/run.rr.json", records.to_string());
    let unread = ["requirements/README.md", "bazel-testlogs/vent/unit/coverage.dat", ".env", "src/main.c"];
    let logs = ["bazel-testlogs/vent/unit/test.log", "bazel-testlogs/vent/unit/test.outputs/plot.png", "rig/trace.csv"];
    unread.iter().chain(&logs).for_each(|name| sandbox.write(name, "text"));
    let names = |flags, top| -> Vec<String> {
        let files = create(&sandbox, &format!("--evidence bazel-testlogs rig {flags}"));
        files.keys().filter_map(|name| name.strip_prefix(top)).map(String::from).collect()
    };
    assert_eq!(names("", "inputs/"), [XML, "requirements/model.yaml", "rig/run.rr.json"]);
    assert_eq!(names("", "artefacts/"), [""; 0]);
    assert_eq!(names("--with-artefacts", "artefacts/"), logs);
}

#[test]
fn results_elsewhere_and_at_other_times_give_the_same_bundle() {
    let bundle = |age| {
        let (sandbox, outside) = (project(), Sandbox::new());
        outside.write(XML, RESULTS);
        let time = std::time::SystemTime::now() - std::time::Duration::from_secs(age);
        fs::File::options().write(true).open(outside.path(XML)).unwrap().set_modified(time).unwrap();
        let [results, model] = [outside.path("bazel-testlogs"), sandbox.path("requirements")];
        create(
            &sandbox,
            &format!("--evidence '{}' --model '{}'", results.display(), model.canonicalize().unwrap().display()),
        );
        fs::read(sandbox.path("b.zip")).unwrap()
    };
    let zip = bundle(0);
    assert!(zip == bundle(1_000_000));
    assert_eq!(verify(&zip, "").exit, 0);
}

#[test]
fn of_another_version_only_the_verdicts_can_be_confirmed() {
    let files = create(&project(), "");
    let older = |files: &mut Files| {
        replacing("bundle.json", env!("CARGO_PKG_VERSION"), "0.0.1")(files);
        files.get_mut("report.html").unwrap().push(b' ');
    };
    assert_refused(&forged(&files, older), "--verdicts-only");
    assert_eq!(verify(&forged(&files, older), "--verdicts-only").exit, 0);
    let verdict = replacing("report.json", r#""status": "FAILED""#, r#""status": "VERIFIED""#);
    assert_eq!(verify(&forged(&files, verdict), "--verdicts-only").exit, 1);
}

#[test]
fn each_example_with_results_can_be_bundled() {
    let mut bundled = 0;
    for example in fs::read_dir(repository().join("examples")).unwrap().map(|entry| entry.unwrap().path()) {
        let sandbox = if example.join("tracelock.toml").exists() { Sandbox::copy_of(&example) } else { continue };
        if sandbox.run("tracelock gate").exit == 0 {
            let run = verify(&pack(&create(&sandbox, "--with-artefacts")), "");
            assert!(run.exit == 0 && run.stdout.contains("gate     passed"), "{}: {run:#?}", example.display());
            bundled += 1;
        }
    }
    assert!(bundled >= 3, "{bundled}");
}
