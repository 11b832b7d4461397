//! The Python package as data, so that the program can use it with an interpreter that has not installed it.

macro_rules! embed {
    ($($path:literal,)*) => { &[$(($path, include_str!($path))),*] };
}

/// Each file's path below an entry of `PYTHONPATH`, and its text.
pub const FILES: &[(&str, &str)] = embed![
    "tracelock/__init__.py",
    "tracelock/__main__.py",
    "tracelock/_binary.py",
    "tracelock/hooks/__init__.py",
    "tracelock/hooks/checkplan.py",
    "tracelock/hooks/collect_check.py",
    "tracelock/hooks/collect_copy.py",
    "tracelock/hooks/decorators.py",
    "tracelock/hooks/ids.py",
    "tracelock/hooks/junit_writer.py",
    "tracelock/hooks/junit_xml.py",
    "tracelock/hooks/properties.py",
    "tracelock/hooks/pytest_plugin.py",
    "tracelock/hooks/pytest_report.py",
    "tracelock/hooks/pytest_runner.py",
    "tracelock/hooks/pytest_shards.py",
    "tracelock/hooks/pytest_tags.py",
    "tracelock/hooks/report_file.py",
    "tracelock/hooks/scopes.py",
    "tracelock/hooks/unittest.py",
    "tracelock/hooks/unittest_result.py",
    "tracelock/hooks/wrap.py",
    "tracelock/py.typed",
    "tracelock/rr.py",
];

#[test]
fn no_file_is_missing() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    for entry in walkdir::WalkDir::new(root.join("tracelock")) {
        let entry = entry.unwrap();
        let path = entry.path().strip_prefix(root).unwrap();
        let is_embedded = FILES.iter().any(|(embedded, _)| path == *embedded);
        assert!(is_embedded || path.extension() != Some("py".as_ref()), "add {} to `FILES`", path.display());
    }
}
