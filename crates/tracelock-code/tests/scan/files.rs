//! Which files are read.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;
use tracelock_code::scan::{Request, scan};

use crate::{request, tree};

fn tagged(paths: &str) -> TempDir {
    tree(&paths.split(' ').map(|path| (path, "@rr(REQ-1)\n")).collect::<Vec<_>>())
}

fn found(request: Request) -> String {
    let scan = scan(&request).unwrap();
    assert_eq!(scan.skipped, []);
    scan.annotations.iter().map(|it| it.path.as_str()).collect::<Vec<_>>().join(" ")
}

fn git(root: &Path, line: &str) {
    let mut git = Command::new("git");
    git.args(line.split(' ')).current_dir(root).env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
    assert!(git.output().unwrap().status.success(), "git {line}");
}

#[test]
fn without_git() {
    let root = tagged("BUILD a.cts gen/deep/b.go notes.md .hidden/c.go x/node_modules/d.js bazel-out/e.c bazel-run.sh");
    std::fs::write(root.path().join(".gitignore"), "gen\n").unwrap();
    let all = || request(root.path());
    assert_eq!(found(all()), "BUILD a.cts bazel-run.sh gen/deep/b.go");
    assert_eq!(found(Request { include: &["*.md".into(), "gen/*.go".into()], ..all() }), "gen/deep/b.go notes.md");
    for glob in ["gen/*", "*.go", "./gen/", "**/deep"] {
        assert_eq!(found(Request { exclude: &[glob.into()], ..all() }), "BUILD a.cts bazel-run.sh");
    }
    let files = ["notes.md".into(), root.path().join("gen/../notes.md"), "bazel-out/e.c".into()];
    assert_eq!(found(Request { files: &files, exclude: &["*".into()], ..all() }), "bazel-out/e.c notes.md");
}

#[test]
fn with_git() {
    let root = tagged(".ci/a.sh new.c src/gen/kept.c src/gen/made.c src/gen/gone.c third_party/b.c nested/c.c");
    let root = root.path();
    std::fs::write(root.join(".gitignore"), "gen/\n").unwrap();
    git(root, "init");
    git(root, "init nested");
    assert_eq!(found(request(root)), ".ci/a.sh new.c");
    git(root, "add -f .ci src/gen/kept.c src/gen/gone.c third_party");
    std::fs::remove_file(root.join("src/gen/gone.c")).unwrap();
    for index in ["status", "add -N new.c", "update-index --split-index", "update-index --index-version 4"] {
        git(root, index);
        assert_eq!(found(request(root)), ".ci/a.sh new.c src/gen/kept.c", "{index}");
        assert_eq!(found(request(&root.join("src"))), "gen/kept.c", "{index}");
    }
}

#[test]
fn mistakes_are_errors() {
    let root = tagged("src/a.c");
    let error = |request: Request| scan(&request).unwrap_err().to_string();
    let all = || request(root.path());
    assert!(error(Request { files: &["src/b.c".into()], ..all() }).starts_with("src/b.c cannot be scanned: "));
    assert!(error(Request { files: &["src".into()], ..all() }).contains("it is not a file"));
    assert!(error(Request { exclude: &["[a".into()], ..all() }).starts_with("`[a` is not a glob: "));
    assert!(error(request(&root.path().join("absent"))).ends_with("name a directory as the root"));
}

#[cfg(unix)]
#[test]
fn links_to_files_are_read_and_broken_ones_reported() {
    let root = tagged("a.c");
    for (target, link) in [("a.c", "b.c"), ("absent", "c.c"), (".", "loop")] {
        std::os::unix::fs::symlink(target, root.path().join(link)).unwrap();
    }
    let scan = scan(&request(root.path())).unwrap();
    assert_eq!(scan.annotations.len(), 2);
    assert_eq!(scan.skipped.iter().map(|(path, _)| path.as_str()).collect::<Vec<_>>(), ["c.c"]);
}
