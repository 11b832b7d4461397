//! The guards that look at other files, and the links between files.

use crate::{EVERYTHING, Run};

#[test]
fn imports_and_subclasses_elsewhere() {
    let rows = [
        "from test_a import TestA #!",
        "from test_a import TestA as Other #!",
        "from .test_a import TestA #!",
        "from root.package.test_a import TestA #!",
        "import test_a\nx = test_a.TestA #!",
        "import test_a as m\nclass B(m.TestA): ... #!",
        "from . import test_a\ndef f(): return test_a.TestA #!",
        "class B(TestA): ... #!",
    ];
    for other in rows {
        EVERYTHING.table("used-elsewhere", &[(&format!("\n--- other.py\n{other}"), "TestA", "helper")]);
    }
    let rows = [
        "from test_a import * #!",
        "from test_a import pytestmark #!",
        "import test_a\nprint(test_a) #!",
        "from importlib import import_module as load\nload('test_a') #!",
        "import importlib\nimportlib.import_module('.test_a', __package__) #!",
        "__import__('test_a') #!",
        "import sys\nsys.modules['test_a'] #!",
    ];
    for other in rows {
        EVERYTHING.table("used-elsewhere", &[(&format!("\n--- other.py\n{other}"), "test_a", "json")]);
    }
    Run::changing(&["test_a"]).accepts("\n--- other.py\nfrom test_a import TestA");
    EVERYTHING.accepts("\n--- test_b.py\ndef test_b():\n  from test_a import TestA");
}

#[test]
fn packages() {
    let run = Run { file: "src/pkg/sub/test_c.py", ..Run::changing(&["C.test_c"]) };
    let package = "\n--- src/pkg/__init__.py\n--- src/pkg/sub/test_c.py\nclass C:\n  def test_c(self): ...\n--- ";
    let rows = [
        ("other.py\nimport pkg\npkg.sub.test_c.C #!", ".C", ".D"),
        ("other.py\nimport pkg\ngetattr(pkg, name) #!", "getattr(pkg, name)", "pkg.version"),
        ("other.py\n__import__('pkg') #!", "'pkg'", "'os'"),
        ("src/pkg/more/x.py\nfrom ..sub.test_c import C #!", "..sub", ".sub"),
        ("src/pkg/x.py\nfrom .sub.test_c import C #!\n--- y.py\nfrom pkg.x import C #!", "import C", "import D"),
    ];
    for (other, old, new) in rows {
        run.table("used-elsewhere", &[(&format!("{package}{other}"), old, new)]);
    }
}

#[test]
fn unreadable_files() {
    EVERYTHING.table(
        "unreadable-file",
        &[
            ("\n--- x.py\nimport os\ndef f(: #!", "(:", "(): ..."),
            ("\n--- x.py\n# coding: klingon #!", "klingon", "utf8"),
        ],
    );
    Run::changing(&[]).accepts("\n--- x.py\ndef f(:");
}

#[test]
fn imports_that_cannot_be_named() {
    let rows = [
        ("import importlib\nimportlib.import_module(name) #!", "(name)", "('json')"),
        ("import importlib\nimportlib.import_module('.x', name) #!", "name", "'json'"),
        ("from importlib import *\nlist(map(import_module, names)) #!", "import_module", "str"),
        ("__import__(name) #!", "name", "'json'"),
        (
            "from importlib import util\nutil.spec_from_file_location('m', 'm.py') #!",
            "spec_from_file_location",
            "find_spec",
        ),
        ("import runpy\nrun = runpy.run_path #!", "runpy", "other"),
        ("exec(code) #!", "code", "'x = 1'"),
        ("exec('import m') #!", "import m", "x = 1"),
        ("import lib\n--- lib.py\nimport deep\n--- deep.py\n__import__(name) #!", "import deep", ""),
        (
            "from lib import load\nload(x)\n--- lib.py\ndef load(name): __import__(name) #!",
            "load(x)",
            "def test_b(): load(x)",
        ),
        (
            "from lib import K\nK().load(x)\n--- lib.py\nclass K:\n  def load(self, name): __import__(name) #!",
            ".load(x)",
            "",
        ),
        (
            "from lib import lazy\n--- lib.py\ndef __getattr__(name): __import__(name) #!",
            "from lib import lazy",
            "import lib",
        ),
    ];
    for (other, old, new) in rows {
        EVERYTHING.table("unnamed-import", &[(&format!("\n--- test_b.py\n{other}"), old, new)]);
    }
    EVERYTHING.accepts("\n--- setup.py\nexec(code)\n--- conftest.py\n__import__(name)");
    Run::changing(&[]).accepts("__import__(name)");
}

#[test]
fn an_unnamed_import_in_the_product_counts_only_if_a_test_module_may_take_a_test_from_it() {
    let run = Run { file: "tests/test_b.py", ..Run::changing(&["B.test_b"]) };
    let product =
        "\n--- app/__init__.py\ndef load(name): __import__(name) #!\n--- tests/test_b.py\nfrom app import load\n";
    let tree = |code| format!("{product}{code}");
    run.table(
        "unnamed-import",
        &[
            (&tree("TestC = load(x)"), "TestC", "data"),
            (&tree("globals().update(load(x))"), "globals()", "table"),
            (&tree("from unittest import TestCase\nclass B(TestCase): ...\ndata = load(x)"), "(TestCase)", ""),
        ],
    );
    run.refuses("unnamed-import", &tree("load(x)").replace("app/", "tests/app/"));
}

#[test]
fn bases_that_cannot_be_resolved() {
    let rows = [
        ("test_b.py\nB = load().C\nclass K(B): ... #!", "B = load().C", "from m import B"),
        ("test_b.py\ndef B(): ...\nclass K(B): ... #!", "def B()", "class B"),
        ("test_b.py\ntry: from m import B\nexcept E: B = object\nclass K(B): ... #!", "B = object", "raise"),
        ("test_b.py\nclass K(getattr(m, 'C')): ... #!", "test_b.py", "lib.py"),
        ("test_b.py\nclass K(*bases): ... #!", "*bases", "Generic[T], metaclass=make()"),
        ("test_b.py\nfrom collections import namedtuple\nclass K(make('K', 'x')): ... #!", "make", "namedtuple"),
        ("lib.py\nclass TestK(make()): ... #!", "TestK", "K"),
        ("test_b.py\nfrom lib import K\n--- lib.py\nclass K(make()): ... #!", "import K", "import other"),
        ("test_b.py\nimport lib\nclass L(lib.K): ...\n--- lib.py\nclass K(make()): ... #!", "(lib.K)", ""),
    ];
    for (other, old, new) in rows {
        EVERYTHING.table("unresolved-base", &[(&format!("\n--- {other}"), old, new)]);
    }
    let own = "class TestB(make()): #!\n  def test_b(self): ...";
    Run::changing(&["test_a"]).accepts(own);
    Run { changed: &[], decided: &["TestB.test_b"], ..EVERYTHING }.refuses("unresolved-base", own);
}

#[test]
fn links() {
    let rows = [
        ("from test_a import *", true),
        ("import test_a\nprint(test_a)", true),
        ("from test_a import TestA", true),
        ("import test_a\ntest_a.test_a", true),
        ("from test_a import made_elsewhere", true),
        ("class B(TestA): ...", true),
        ("def f(:", true),
        ("__import__(name)", true),
        ("from test_a import helper, LIMIT", false),
        ("import test_a\ntest_a.helper()", false),
    ];
    for (other, is_linked) in rows {
        let links = Run::changing(&["TestB.test_b"]).on(&format!("LIMIT = 1\n--- test_b.py\n{other}")).links;
        let expected = is_linked.then(|| ("test_a.py".into(), "test_b.py".into()));
        assert_eq!(links, expected.as_slice(), "{other}");
    }
}
