//! `--trust-main-guard`.

use crate::{EVERYTHING, Run};

const TRUSTING: Run = Run { trusts_main: true, ..EVERYTHING };
const SCRIPT: &str = "import inspect, pytest, sys, unittest
def load(): __import__(name) #!
def main(): load()
if __name__ == \"__main__\":
  main()
";

#[test]
fn leaves_out_the_block_and_what_only_it_reaches() {
    for check in ["__name__ == \"__main__\"", "'__main__' == __name__"] {
        let script = SCRIPT.replace("__name__ == \"__main__\"", check);
        EVERYTHING.refuses("unnamed-import", &script);
        TRUSTING.accepts(&script);
    }
    TRUSTING.accepts(&format!("{SCRIPT}  test_b = globals()\n  def test_c(): ..."));
    TRUSTING.accepts(&format!("{SCRIPT}def test_b(): globals()\n--- other.py\nfrom test_a import helper"));
    TRUSTING.refuses("unnamed-import", &SCRIPT.replace("==", "!="));
}

#[test]
fn judges_it_if_anything_else_may_reach_it() {
    let additions = [
        "else: main()",
        "load()",
        "alias = main",
        "getattr(x, 'main')",
        "globals()['main']",
        "def test_b(): main()",
        "def test_b(x=main): ...",
        "main = None",
        "__name__ = '__main__'",
        "vars()",
        "getattr(x, name)",
        "inspect.getmembers(x)",
        "x.__dict__",
        "sys.modules",
        "sys._getframe().f_globals",
        "  pytest.main()",
        "  unittest.main()",
        "  launch()\ndef launch(): pytest.main()",
        "--- other.py\nfrom test_a import main",
        "--- other.py\nimport test_a\nprint(test_a)",
        "--- other.py\nimport sys\nsys.modules['test_a']",
        "--- other.py\nimport sys\nsys.modules[name]",
        "--- other.py\nimport inspect\ninspect.currentframe()",
        "--- other.py\neval(code)",
        "--- conftest.py\ndef pytest_itemcollected(item): item.module.main()",
        "--- conftest.py\ndef pytest_itemcollected(item): getattr(item.module, name)",
        "--- conftest.py\ndef pytest_pycollect_makeitem(obj): ...",
    ];
    for addition in additions {
        TRUSTING.refuses("unnamed-import", &format!("{SCRIPT}{addition}"));
    }
    TRUSTING.refuses("unnamed-import", &SCRIPT.replace("def main", "@staticmethod\ndef main"));
    for name in ["test_load", "setup_module"] {
        TRUSTING.refuses("unnamed-import", &SCRIPT.replace("load", name));
    }
}
