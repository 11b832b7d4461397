mod files;
mod forms;

use std::path::Path;

use tempfile::TempDir;
use tracelock_code::scan::{Request, Scan};

fn request(root: &Path) -> Request<'_> {
    let ids = &|word: &str| word.starts_with("REQ-") || word.starts_with("Pkg.");
    Request { root, include: &[], exclude: &[], files: &[], patterns: &[], ids }
}

fn tree(files: &[(&str, impl AsRef<[u8]>)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (path, content) in files {
        let path = root.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    root
}

fn listing(scan: &Scan) -> String {
    let line = |it: &tracelock_core::annotation::Annotation| {
        let symbol = it.symbol.as_ref().map(|symbol| format!(" [{symbol}]")).unwrap_or_default();
        let text = it.text.as_ref().map(|text| format!(" — {text}")).unwrap_or_default();
        let test = it.test.as_ref().map(|test| format!(" test {:?} {}", test.scopes, test.name)).unwrap_or_default();
        format!("{}:{} {} {}{symbol}{text}{test}\n", it.line, it.column, it.relation, it.ids.join(", "))
    };
    scan.annotations.iter().map(line).collect()
}
