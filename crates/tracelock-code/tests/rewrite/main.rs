//! The tag rewriter, from files and decisions to new text.

mod layout;
mod locating;
mod parameters;
mod refusals;
mod scopes;

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;
use tracelock_code::rewrite::{Case, Outcome, Owner, Request, rewrite};

struct Project {
    root: TempDir,
    cases: Vec<Case>,
    only: Vec<PathBuf>,
    line_length: usize,
    drop_unassigned: bool,
    partial: bool,
}

impl Project {
    /// Each file starts with a line `>>> PATH`. Its lines `= OWNER PATH [@ FILE]` are cases, and no part of it.
    fn new(text: &str) -> Self {
        let (root, cases, only) = (TempDir::new().unwrap(), Vec::new(), Vec::new());
        let mut project = Self { root, cases, only, line_length: 88, drop_unassigned: false, partial: true };
        for file in text.split(">>> ").skip(1) {
            let (path, body) = file.split_once('\n').unwrap();
            let (cases, code): (Vec<_>, Vec<_>) = body.split_inclusive('\n').partition(|line| line.starts_with("= "));
            project.write(path, code.concat().as_bytes());
            cases.iter().for_each(|line| project.decide(line[2..].trim_end()));
        }
        project
    }

    fn write(&self, path: &str, bytes: &[u8]) {
        let path = self.root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn decide(&mut self, line: &str) {
        let (owner, rest) = line.split_once(' ').unwrap();
        let (path, file) = rest.split_once(" @ ").map_or((rest, None), |(path, file)| (path, Some(file.into())));
        let owner = match owner {
            "?" => Owner::Open,
            "none" => Owner::None,
            id => Owner::Id(id.into()),
        };
        self.cases.push(Case { key: format!("t{}#{path}", self.cases.len()), path: path.into(), file, owner });
    }

    fn run(&self) -> Result<Outcome, String> {
        let Self { line_length, drop_unassigned, partial, .. } = *self;
        let (root, cases, only) = (self.root.path(), &self.cases, &self.only);
        rewrite(&Request { root, cases, only, line_length, drop_unassigned, partial, trust_main_guard: false })
    }

    /// Writes the new files, checks that a second run changes nothing, and tells what happened.
    fn apply(&self) -> String {
        let (outcome, mut told) = (self.run().unwrap(), String::new());
        for file in &outcome.write {
            self.write(&file.path, &file.after);
            write!(told, ">>> {}\n{}", file.path, file.after_text).unwrap();
        }
        let again = self.run().unwrap();
        assert!(again.write.is_empty(), "{}", again.write[0].after_text);
        assert_eq!(again.refusals, outcome.refusals);
        for (file, cause) in &outcome.held_back {
            writeln!(told, "held back: {}: {cause}", file.path).unwrap();
        }
        for it in &outcome.refusals {
            writeln!(told, "{}:{}: [{}] {}\n  fix: {}", it.path, it.line, it.guard, it.reason, it.fix).unwrap();
        }
        let not_defined = outcome.not_defined.iter().map(|(case, _)| *case).collect();
        for (list, cases) in [
            ("unchanged", outcome.unchanged),
            ("not defined", not_defined),
            ("no Python test", outcome.no_python_test),
            ("untagged", outcome.untagged),
        ] {
            cases.iter().for_each(|case| writeln!(told, "{list}: {}", self.cases[*case].path).unwrap());
        }
        told
    }
}
