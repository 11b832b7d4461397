//! What is read from a file. In the fixtures, no id from REQ-90 on is an annotation.

use std::path::Path;

use tracelock_code::scan::{Error, Request, scan};

use crate::{listing, request, tree};

/// Their names end in `.txt`, so that no linter takes them for source.
fn fixtures() -> Vec<(String, String)> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scan/fixtures");
    let paths = directory.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.map(|it| (it.file_stem().unwrap().display().to_string(), std::fs::read_to_string(it).unwrap())).collect()
}

fn read(name: &str, content: impl AsRef<[u8]>) -> String {
    let scan = scan(&request(tree(&[(name, content)]).path())).unwrap();
    assert_eq!((scan.files_read, &scan.skipped), (1, &Vec::new()));
    listing(&scan)
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn each_language() {
    for (name, text) in fixtures() {
        insta::assert_snapshot!(name.as_str(), read(&name, text));
    }
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    for (name, text) in fixtures() {
        let (clean, marked) = (read(&name, &text), format!("\u{feff}{text}"));
        assert_eq!(read(&name.replace(".c", ".C").replace(".py", ".PY"), &text), clean, "{name}");
        let (crlf, cr) = (text.replace('\n', "\r\n"), text.replace('\n', "\r"));
        for saved in [crlf.into(), cr.into(), text.trim_end().into(), utf16(&marked), marked.into()] {
            assert_eq!(read(&name, saved), clean, "{name}");
        }
    }
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_read() {
    for (name, text) in fixtures() {
        let text = text.replace("oor", "öör");
        let names: Vec<_> = (0..text.len()).step_by(7).map(|end| (format!("{end}/{name}"), end)).collect();
        let files: Vec<_> = names.iter().map(|(name, end)| (name.as_str(), &text.as_bytes()[..*end])).collect();
        assert_eq!(scan(&request(tree(&files).path())).unwrap().files_read, files.len());
    }
}

#[test]
fn latin_1_hides_no_tag() {
    assert_eq!(read("a.c", b"/* T\xfcr @rr(REQ-1) */\nint open(void);\n"), "1:8 implements REQ-1 [open]\n");
}

#[test]
fn a_tag_in_an_unknown_encoding_is_reported() {
    let root = tree(&[("tagged.c", utf16("// @rr(REQ-1)\n")), ("other.c", utf16("int a;\n"))]);
    let skipped = scan(&request(root.path())).unwrap().skipped;
    assert_eq!(skipped, [("tagged.c".into(), "its encoding cannot be told; save it as UTF-8".into())]);
}

#[test]
fn the_path_gives_the_relation() {
    let tests = ["a/tests/b.go", "__tests__/b.js", "spec/b.rb", "test_b.py", "b_test.go", "b_tests.rs", "b.spec.ts"];
    for (relation, paths) in [("verifies", &tests[..]), ("implements", &["contest/b.go", "latest_b.py", "test.c"])] {
        for path in paths {
            assert!(read(path, "@rr(REQ-1)").contains(relation), "{path}");
        }
    }
}

#[test]
fn patterns_of_the_project() {
    let text = "// Covers: REQ-1, REQ-2\r\nfn a() {}\r\n// TRACE(REQ-3,\r\n// REQ-4): split\r\nfn b() {}\r\n\
        const C: &str = \"TRACE(REQ-90)\";\r\n// @rr(REQ-5)\r\n";
    let root = tree(&[("a.rs", text), ("b.sh", "true\n# Covers: REQ-6\nfunction run {\n")]);
    let patterns = [r"^(//|#) Covers: (?P<ids>.*)$", r"(?:TRACE|rr)\(([^)]*)\)"].map(String::from);
    insta::assert_snapshot!(listing(&scan(&Request { patterns: &patterns, ..request(root.path()) }).unwrap()), @"
    1:1 implements REQ-1, REQ-2 [fn a]
    3:4 implements REQ-3, REQ-4 [fn b] — split
    7:4 implements REQ-5
    2:1 implements REQ-6 [function run]
    ");
    assert!(matches!(scan(&Request { patterns: &["(".into()], ..request(root.path()) }), Err(Error::Pattern { .. })));
}
