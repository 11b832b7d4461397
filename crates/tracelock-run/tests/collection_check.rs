//! Needs a `python3` with pytest on `PATH`.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tracelock_run::collect::{Check, Checked, Expected};

const BEFORE: &str = "import pytest\npytestmark = pytest.mark.rr('A', 'B')\ndef test_a(): pass\n";
const AFTER: &str = "import pytest\n@pytest.mark.rr('A')\ndef test_a(): pass\n";
const LOST: &str =
    "the ids of a test that this rewrite does not decide would change (before [A, B], after [], expected [A, B])";

/// A project in a directory of its own, so that there is room outside it.
struct Project {
    outside: TempDir,
    root: PathBuf,
    python: Option<PathBuf>,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let outside = tempfile::tempdir().unwrap();
        let project = Self { root: outside.path().join("my app"), outside, python: None };
        files.iter().for_each(|(name, content)| project.write(name, content));
        project
    }

    fn write(&self, name: &str, content: &str) {
        fs::create_dir_all(self.root.join(name).parent().unwrap()).unwrap();
        fs::write(self.root.join(name), content).unwrap();
    }

    fn link(&self, name: &str, target: &str) {
        symlink(target, self.root.join(name)).unwrap();
    }

    /// `decided` holds nodeids and owners.
    fn check(&self, args: &[&str], (file, new): (&str, &str), decided: &[(&str, Option<&str>)]) -> Checked {
        let expect = |(nodeid, owner): &(&str, Option<&str>)| {
            let (name, parameters) = nodeid.trim_end_matches(']').split_once('[').unzip();
            let mut parts = name.unwrap_or(nodeid).split("::").map(Into::into);
            let (file, parameters) = (parts.next().unwrap(), parameters.map(Into::into));
            Expected { key: (*nodeid).into(), file, test: parts.collect(), parameters, owner: owner.map(Into::into) }
        };
        let check = Check {
            root: &self.root,
            python: self.python.as_deref(),
            pytest_args: &args.iter().map(ToString::to_string).collect::<Vec<_>>(),
            files: &[(file.into(), new.into())],
            expected: &decided.iter().map(expect).collect::<Vec<_>>(),
        };
        let files = listing(self.outside.path());
        let checked = check.run();
        assert_eq!(listing(self.outside.path()), files, "the check must leave the tree alone");
        checked
    }

    fn narrow(&self, args: &[&str], new: &str) -> Checked {
        self.check(args, ("tests/test_x.py", new), &[("tests/test_x.py::test_a", Some("A"))])
    }
}

fn listing(root: &Path) -> Vec<(PathBuf, Option<String>)> {
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.map(|entry| (entry.path().into(), fs::read_to_string(entry.path()).ok())).collect()
}

#[track_caller]
fn assert_objects(checked: &Checked, parts: &[&str]) {
    let matches = checked.objections.iter().zip(parts).all(|(objection, part)| objection.contains(part));
    assert!(matches && checked.objections.len() == parts.len(), "{:#?}", checked.objections);
}

#[test]
#[ignore = "needs real runners"]
fn accepts_a_right_rewrite_under_strict_settings() {
    let ini = "[pytest]\naddopts = --strict-markers --strict-config --junitxml=r.xml -m 'not hil'\nmarkers = hil\n\
               filterwarnings = error\nlog_file = log.txt\n";
    let tests = |class: &str, first: &str, second: &str| {
        format!(
            "import pytest\nfrom tracelock import rr\n{class}\nclass TestK:\n    @pytest.mark.hil\n    \
             @pytest.mark.parametrize('x', [pytest.param('é', marks=[{first}]), pytest.param(2, marks=[{second}])])\n    \
             def test_p(self, x): pass\n@rr.verifies('C')\n@pytest.mark.parametrize('x', [__file__, *{{'a', 'b', 'c'}}])\n\
             def test_other(x): pass\n"
        )
    };
    let project = Project::new(&[
        ("pytest.ini", ini),
        ("r.xml", "evidence"),
        ("test_x.py", &tests("@pytest.mark.requirements('A', 'B', level='sil')", "", "")),
        ("test_bench.py", "import pytest\npytest.skip('no rig', allow_module_level=True)"),
        ("env/pyvenv.cfg", ""),
        ("env/test_of_a_package.py", "raise SystemExit"),
        ("../out/test_built.py", "raise SystemExit"),
    ]);
    project.link("bazel-out", "../out");
    let new = tests("", "pytest.mark.rr('A', level='sil')", "");
    let decided = [(r"test_x.py::TestK::test_p[\xe9]", Some("A")), ("test_x.py::TestK::test_p[2]", None)];
    for args in [&[][..], &["-p", "tracelock.hooks.pytest_plugin", "-p", "no:cacheprovider"]] {
        let checked = project.check(args, ("test_x.py", &new), &decided);
        assert_objects(&checked, &[]);
        assert_eq!(checked.collected, 6);
        assert_eq!(checked.warnings.len(), 1);
        assert!(checked.warnings[0].starts_with("pytest skips test_bench.py (no rig)"), "{:?}", checked.warnings);
    }
}

#[test]
#[ignore = "needs real runners"]
fn sees_tests_that_no_source_shows() {
    let dynamic = "class TestK: pass\nsetattr(TestK, 'test_set', lambda self: None)\n\
                   def make(): return type('Made', (), {'test_made': lambda self: None})\nTestMade = make()\n";
    let conftest = "import pytest\ndef pytest_collection_modifyitems(items):\n    \
                    items[0].add_marker(pytest.mark.rr('C'))\n";
    let project = Project::new(&[("tests/test_x.py", &format!("{BEFORE}{dynamic}")), ("conftest.py", conftest)]);
    assert_eq!(
        project.narrow(&[], &format!("{AFTER}{dynamic}")).objections,
        [
            format!("tests/test_x.py::TestK::test_set: {LOST}"),
            format!("tests/test_x.py::TestMade::test_made: {LOST}"),
            "tests/test_x.py::test_a: a decided case would not end with exactly its owner (before [C], after [A, C], \
             expected [A])"
                .into(),
        ]
    );
}

#[test]
#[ignore = "needs real runners"]
fn names_each_thing_that_moves() {
    let old = "import pytest\nrr = pytest.mark.rr\n@rr('A', artifact={'c': '1'})\ndef test_artifact(): pass\n\
               def test_gone(): pass\n@rr('A', level='hil')\ndef test_level(): pass\n@rr(7)\ndef test_odd(): pass\n\
               @rr('B')\nclass TestK:\n    @rr('A')\n    def test_sum(self): pass\n";
    let new = old.replace("'1'", "'2'").replace(", level='hil'", "").replace("test_gone", "test_new");
    let decided = [("test_x.py::TestK::test_sum", Some("A")), ("test_x.py::test_absent", None)];
    // An installed plugin would end the collection at the malformed marker.
    let args = ["-p", "no:tracelock.hooks.pytest_plugin"];
    assert_objects(
        &Project::new(&[("test_x.py", old)]).check(&args, ("test_x.py", &new), &decided),
        &[
            "test_sum: hooks that add up the ids of all scopes would give it [A, B]",
            r#"test_artifact: its artifact would change from {"c": "1"} to {"c": "2"}"#,
            "test_gone: it is collected only before the rewrite (before [], after no test, expected [])",
            r#"test_level: its level would change from "hil" to """#,
            "test_new: it is collected only after",
            "test_odd: its marker cannot be read",
            "test_absent: no test that pytest collects in test_x.py is this decided case",
        ],
    );
}

#[test]
#[ignore = "needs real runners"]
fn a_collection_that_cannot_be_trusted_is_refused() {
    let mut project = Project::new(&[("tests/test_x.py", BEFORE)]);
    assert_objects(&project.narrow(&[], "import not_there"), &["No module named 'not_there'"]);
    assert_objects(&project.narrow(&[], "import os; os._exit(0)"), &["rewritten copy: it ended before"]);
    assert_objects(&project.narrow(&["--ignore=tests"], AFTER), &["the tree as it is: it found no tests"]);
    project.write("conftest.py", "def pytest_collection_modifyitems(items): items.append(items[0])");
    assert_objects(&project.narrow(&[], AFTER), &["test_a: pytest collects this nodeid more than once"]);
    project.python = Some("no-such-python".into());
    assert_objects(&project.narrow(&[], AFTER), &["name the project's interpreter with --python"]);
}

#[test]
#[ignore = "needs real runners"]
fn follows_links_as_pytest_does() {
    let project = Project::new(&[
        ("tests/test_x.py", BEFORE),
        ("../shared/settings", "[pytest]\ntestpaths = tests\npython_files = test_*.py check_*.py\n"),
        ("../shared/test_far.py", "def test_far(): pass"),
    ]);
    project.link("pytest.ini", "../shared/settings");
    project.link("beside", "../shared");
    project.link("test_beside.py", "../shared/test_far.py");
    project.link("tests/.direnv", "../../shared");
    project.link("tests/dangling", "nowhere");
    assert_objects(&project.narrow(&[], AFTER), &[]);
    assert_objects(&project.narrow(&["tests", "beside/test_far.py"], AFTER), &["symbolic link beside,"]);
    project.link("tests/check_alias.py", project.root.join("tests/test_x.py").to_str().unwrap());
    project.link("tests/far", "../../shared");
    project.link("tests/test_near.py", "../../shared/test_far.py");
    let parts = ["link tests/far,", "link tests/test_near.py,", "tests/check_alias.py::test_a: the ids of a test"];
    assert_objects(&project.narrow(&[], AFTER), &parts);
    let through_link = project.check(&[], ("tests/far/test_far.py", ""), &[]);
    assert_objects(&through_link, &["lies under, a symbolic link"]);
}

#[test]
#[ignore = "needs real runners"]
fn a_root_inside_a_project_keeps_what_is_above_it() {
    let project = Project::new(&[
        ("tests/test_x.py", BEFORE),
        ("../pytest.ini", "[pytest]\n"),
        (
            "../conftest.py",
            "def pytest_collection_modifyitems(items): items[0].add_marker(__import__('pytest').mark.rr(level='sil'))",
        ),
    ]);
    assert_objects(&project.narrow(&[project.root.join("tests").to_str().unwrap()], AFTER), &[]);
}

#[test]
#[ignore = "needs real runners"]
fn the_copy_does_not_import_the_original() {
    let base = "import pytest\n@pytest.mark.rr('A', 'B')\nclass Base:\n    def test_b(self): pass\n";
    let mut project = Project::new(&[
        ("src/lib/__init__.py", ""),
        ("src/lib/base.py", base),
        ("tests/test_x.py", "from lib.base import Base\nclass TestK(Base): pass\n"),
    ]);
    let (source, python) = (project.root.join("src"), project.outside.path().join("python"));
    project.write("../python", "#!/bin/sh\nPYTHONPATH=\"$PYTHONPATH:${0%/*}/site\" exec python3 \"$@\"\n");
    fs::set_permissions(&python, fs::Permissions::from_mode(0o755)).unwrap();
    project.python = Some(python);
    let new = base.replace("@pytest.mark.rr('A', 'B')\n", "");
    // The two ways in which an editable install leads to a tree.
    let by_path = format!("import sys\nsys.path.append({source:?})\n");
    let by_finder = format!(
        "import sys\nfrom importlib.machinery import PathFinder\nclass Finder:\n    def find_spec(name, *_):\n        \
         return PathFinder.find_spec(name, [{source:?}]) if name == 'lib' else None\nsys.meta_path.append(Finder)\n"
    );
    for install in [by_path, by_finder] {
        project.write("../site/sitecustomize.py", &install);
        assert_objects(&project.check(&[], ("src/lib/base.py", &new), &[]), &[LOST]);
    }
    project.write(
        "tests/test_x.py",
        &format!("import runpy\nTestK = runpy.run_path({:?})['Base']", source.join("lib/base.py")),
    );
    assert_objects(&project.check(&[], ("src/lib/base.py", &new), &[]), &["is loaded from the original tree"]);
}
