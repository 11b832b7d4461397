//! The guards that judge a file on its own.

use crate::{EVERYTHING, Run};

#[test]
fn inherited_tests() {
    let base = "class Base:\n  def test_b(self): ...\nclass TestB(Base): ... #!";
    let marked = "import pytest\n@pytest.mark.rr('A')\nclass Base: ...\nclass TestB(Base): #!\n  def test_b(self): ...";
    let imported = "from base import Mid\nclass TestB(Mid): ... #!\n--- base.py\nclass Top:\n  def test_b(self): ...\nclass Mid(Top): ...";
    EVERYTHING.table(
        "inherited-tests",
        &[
            (base, "test_b", "check"),
            (marked, "rr('A')", "slow"),
            (imported, "test_b", "check"),
            ("class Base:\n  pytestmark = []\nclass TestB(Base): #!\n  def test_b(self): ...", "pytestmark", "marks"),
        ],
    );
    Run::changing(&["Base.test_b"]).refuses("inherited-tests", base);
    Run::changing(&["Base"]).refuses("inherited-tests", marked);
    Run::changing(&["test_a"]).accepts(base);
    EVERYTHING.accepts("from unittest import TestCase\nclass Checks(TestCase):\n  def test_b(self): ...");
}

#[test]
fn tests_in_blocks() {
    let rows = [
        "if x:\n  def test_b(): ... #!",
        "if x: pass\nelse:\n  def test_b(): ... #!",
        "try:\n  def test_b(): ... #!\nexcept E: pass",
        "with x:\n  def test_b(): ... #!",
        "for x in y:\n  def test_b(): ... #!",
        "while x:\n  class Checks(Case): #!\n    def test_b(self): ...",
        "match x:\n  case 1:\n    def test_b(): ... #!",
        "class TestB:\n  if x:\n    def test_b(self): ... #!",
    ];
    EVERYTHING.table("test-in-block", &rows.map(|tree| (tree, "test_b", "check")));
    Run::changing(&["test_a"]).accepts(rows[0]);
    Run { changed: &[], decided: &["test_b"], ..EVERYTHING }.refuses("test-in-block", rows[0]);
}

#[test]
fn undefined_tests() {
    let run = Run { decided: &["TestB.test_made"], ..EVERYTHING };
    run.table("undefined-test", &[("\nclass TestB: #!\n  def other(self): ...", "other", "test_made")]);
    Run { changed: &["test_a"], ..run }.accepts("");
}

#[test]
fn ways_to_bind_a_test_name() {
    let rows = [
        "test_b = test_a #!",
        "x = test_b = test_a #!",
        "x, (y, test_b) = made #!",
        "[x, *test_b] = made #!",
        "test_b: object = test_a #!",
        "test_b += made #!",
        "for test_b in made: pass #!",
        "with made as test_b: pass #!",
        "with made as (x, test_b): pass #!",
        "print([(test_b := x) for x in made]) #!",
        "def f(x=(test_b := made)): ... #!",
        "from m import test_b #!",
        "from m import other as test_b #!",
        "def test_b(): ...\ndel x, test_b #!",
        "def test_b(): ...\ndel test_b #!",
        "class K:\n  global test_b #!",
        "try: pass\nexcept E as test_b: pass #!",
        "try: pass\nexcept* E as test_b: pass #!",
        "match made:\n  case [1, test_b]: pass #!",
        "match made:\n  case {'k': K(x=test_b)}: pass #!",
        "match made:\n  case [*test_b]: pass #!",
        "match made:\n  case 1 as test_b: pass #!",
        "class TestB:\n  test_b = made #!",
        "def install():\n  global test_b #!\n  def test_b(): ...\ninstall()",
        "class Checks(Case):\n  def test_b(self): ...\nAlias = Checks #!",
        "from m import Checks #!\n--- m.py\nclass Checks(Case):\n  def test_b(self): ...",
        "from m import * #!\n--- m.py\nfrom n import *\n--- n.py\ndef test_b(): ...",
    ];
    EVERYTHING.table("test-name-bound", &rows.map(|tree| (tree, "test_b", "other")));
    EVERYTHING.table(
        "test-name-bound",
        &[
            ("TestB = make() #!", "make()", "[make()]"),
            ("from m import * #!", "from m import *", "import m as test_m"),
            ("check_b = made #!\n--- pytest.ini\n[pytest]\npython_functions = check_", "[pytest]", "[other]"),
        ],
    );
    EVERYTHING.accepts("test_b: int\ntest_cases = [1]\nprint([test_c for test_c in x], test_d=1)");
    EVERYTHING.accepts("from m import test_data, TestDouble\n--- m.py\ntest_data = {}\nclass TestDouble: ...");
}

#[test]
fn a_traced_name_only_stops_changes_that_reach_it() {
    Run::changing(&["TestA.test_m"]).accepts("test_b = test_a");
    Run::changing(&["test_a"]).refuses("test-name-bound", "test_b = test_a #!");
    Run::changing(&["TestA.test_m"]).refuses("test-name-bound", "x = test_a\ntest_b = x #!");
}

#[test]
fn dynamic_bindings() {
    EVERYTHING.table(
        "dynamic-binding",
        &[
            ("TestA.test_x = made #!", "test_x", "other"),
            ("del TestA.test_m #!", "TestA.test_m", "TestA.other"),
            ("helper.__test__ = made #!", "__test__", "__doc__"),
            ("helper.__test__ = True #!", "True", "False"),
            ("globals()['test_x'] = made #!", "test_x", "other"),
            ("globals()[name] = made #!", "name", "'other'"),
            ("class K:\n  locals().update(made) #!", "locals()", "table"),
            ("setattr(TestA, 'test_x', made) #!", "test_x", "other"),
            ("setattr(TestA, f'{name}', made) #!", "{name}", "other"),
            ("exec('x = 1') #!", "exec", "machine.exec"),
            ("eval('1') #!", "eval", "print"),
            ("import sys\ndef f(): sys.modules[__name__].test_x = made #!", "test_x", "other"),
            ("def f(): delattr(TestA, name) #!", "name", "'other'"),
            ("def f(): type.__setattr__(TestA, name, made) #!", "name", "'other'"),
            ("def f(): return globals()['other'] #!", "globals", "locals"),
            ("def f(x): keep(x.__dict__) #!", "keep(", "('name' in "),
            ("def f(x): vars(x) #!", "vars(x)", "vars()"),
            ("class K:\n  def __init__(self, x): x.__dict__ #!\nK()", "x.__dict__", "self.__dict__"),
            ("class K:\n  def __init__(self, x): setattr(x, x, x) #!\nK()", "setattr(x", "setattr(self"),
            ("class K(type):\n  def __init__(self): self.test_x = made #!\nclass L(metaclass=K): ...", "(type)", ""),
            ("class K:\n  def __init_subclass__(cls): cls.test_x = made #!", "test_x", "other"),
        ],
    );
    EVERYTHING.accepts("class K:\n  def __setattr__(self, name, value): super().__setattr__(name, value)\nK()");
    Run { changed: &[], decided: &["test_a"], ..EVERYTHING }.accepts("exec('x = 1')");
}

#[test]
fn tests_fixtures_and_hooks_count_only_if_import_time_code_refers_to_them() {
    let module = "def setup_module(): eval('1') #!\n";
    let class = "class Checks(Case):\n  def setUp(self): eval('1') #!\n";
    let rows = [
        (module, "setup_module()"),
        (module, "def prepare(): setup_module()\nprepare()"),
        (module, "@setup_module\ndef test_b(): ..."),
        (module, "import sys\ngetattr(sys.modules[__name__], 'setup_module')()"),
        (module, "--- conftest.py\nfrom test_a import setup_module\nsetup_module()"),
        (class, "Checks().setUp()"),
        (class, "getattr(Checks(), 'setUp')()"),
        (class, "getattr(Checks, name)(None)"),
        ("def test_b(): eval('1') #!\n", "test_b()"),
        ("from pytest import fixture\n@fixture(scope='module')\ndef thing(): eval('1') #!\n", "thing.__wrapped__()"),
        ("def run(): eval('1') #!\ndef test_b(): run()\n", "run()"),
    ];
    for (definition, reference) in rows {
        EVERYTHING.refuses("dynamic-binding", &format!("{definition}{reference}"));
        EVERYTHING.accepts(definition);
    }
}

#[test]
fn cycles_and_deep_nesting_end() {
    EVERYTHING.accepts("a = a.b\na = a.c\nb = c\nc = b\nprint(a, b)\nclass K(L): ...\nclass L(K): ...");
    EVERYTHING.accepts("from m import *\nx\n--- m.py\nfrom n import *\nfrom n import x\n--- n.py\nfrom m import *");
    EVERYTHING.accepts(&format!("x = a{}", " + a".repeat(20_000)));
}
