//! The static guards, on small trees.
//!
//! A tree is one text. It starts with `test_a.py`, and a line `--- path` starts another file. A line that must be
//! refused ends in `#!`.

mod across_files;
mod in_file;
mod main_guard;
mod sources;

use std::fs;

use tempfile::TempDir;
use tracelock_code::python::Sources;
use tracelock_code::rewrite::guards::{Change, Guarded, check};

/// Added at the end of `test_a.py`.
const TESTS: &str = "\ndef test_a(): ...\ndef helper(): ...\nclass TestA:\n    def test_m(self): ...\n";

fn files(tree: &str) -> Vec<(&str, String)> {
    let mut parts = tree.split("\n--- ");
    let first = ("test_a.py", format!("{}{TESTS}", parts.next().unwrap()));
    let others = parts.map(|part| part.split_once('\n').unwrap_or((part, ""))).map(|(path, text)| (path, text.into()));
    [first].into_iter().chain(others).collect()
}

fn read<'a>(files: impl IntoIterator<Item = (&'a str, impl AsRef<[u8]>)>) -> Sources {
    let root = TempDir::new().unwrap();
    for (path, content) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    Sources::read(root.path()).unwrap()
}

#[derive(Clone, Copy)]
struct Run {
    /// The file that changes, and its dotted names. The empty name is the module.
    file: &'static str,
    changed: &'static [&'static str],
    decided: &'static [&'static str],
    trusts_main: bool,
}

const EVERYTHING: Run =
    Run { file: "test_a.py", changed: &["", "test_a", "TestA.test_m"], decided: &[], trusts_main: false };

impl Run {
    fn changing(changed: &'static [&'static str]) -> Self {
        Self { changed, ..EVERYTHING }
    }

    fn on(self, tree: &str) -> Guarded {
        let sources = read(files(tree).into_iter().filter(|(path, _)| *path != "test_a.py" || *path == self.file));
        let file = sources.files.iter().position(|source| source.path == self.file).expect(tree);
        let parts = |name: &&str| name.split_terminator('.').map(Into::into).collect();
        let names = |names: &[&str]| names.iter().map(parts).collect();
        check(
            &sources,
            &[Change { file, changed: names(self.changed), decided: names(self.decided) }],
            self.trusts_main,
        )
    }

    /// `guard` refuses exactly the marked lines, and the file that changes.
    #[track_caller]
    fn refuses(self, guard: &str, tree: &str) {
        let mut marked = Vec::new();
        for (path, text) in files(tree) {
            let lines = text.lines().zip(1..).filter(|(line, _)| line.ends_with("#!"));
            marked.extend(lines.map(|(_, number)| format!("{path}:{number}")));
        }
        marked.sort();
        let refusals: Vec<_> = self.on(tree).refusals.into_iter().filter(|it| it.guard == guard).collect();
        let causes = refusals.iter().filter(|it| !it.fix.starts_with("see "));
        assert_eq!(causes.map(|it| format!("{}:{}", it.path, it.line)).collect::<Vec<_>>(), marked, "{tree}");
        assert!(refusals.iter().any(|it| it.path == self.file), "{tree}");
    }

    #[track_caller]
    fn accepts(self, tree: &str) {
        assert_eq!(self.on(tree).refusals, [], "{tree}");
    }

    /// Each row is a tree that is refused, and a replacement after which it is not.
    #[track_caller]
    fn table(self, guard: &str, rows: &[(&str, &str, &str)]) {
        for (tree, old, new) in rows {
            self.refuses(guard, tree);
            self.accepts(&tree.replace(old, new));
        }
    }
}
