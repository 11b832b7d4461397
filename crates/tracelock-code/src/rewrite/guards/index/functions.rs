//! The kinds of function that a test runner calls only after collection.

use super::{At, Index, Kind};

const SET_UP_HOOKS: [&str; 20] = [
    "setUp",
    "tearDown",
    "asyncSetUp",
    "asyncTearDown",
    "setUpClass",
    "tearDownClass",
    "setUpModule",
    "tearDownModule",
    "setUpTestData",
    "runTest",
    "setup",
    "teardown",
    "setup_method",
    "teardown_method",
    "setup_class",
    "teardown_class",
    "setup_function",
    "teardown_function",
    "setup_module",
    "teardown_module",
];

/// Decorators, and modules of them, that neither call what they decorate nor hand it to code of the project.
const INERT: [&str; 12] = [
    "builtins.staticmethod",
    "builtins.classmethod",
    "builtins.property",
    "abc.",
    "contextlib.",
    "dataclasses.",
    "functools.",
    "mock.",
    "pytest.",
    "typing.",
    "typing_extensions.",
    "unittest.",
];

impl Index<'_> {
    pub fn is_fixture(&self, at: At) -> bool {
        self[at].decorators.iter().any(|name| {
            self.resolve(self.parent(at), name).is_any(&[
                "pytest.fixture",
                "pytest.yield_fixture",
                "pytest_asyncio.fixture",
            ])
        })
    }

    pub fn is_test(&self, at: At) -> bool {
        let name = self[at].name;
        self[at].kind == Kind::Function
            && (self.sources.names.is_test_function(name) || name == "runTest")
            && !self.is_fixture(at)
    }

    /// Whether this is a test, a fixture or a set-up hook.
    pub fn is_run_by_runner(&self, at: At) -> bool {
        let name = self[at].name;
        self[at].kind == Kind::Function
            && (self.sources.names.is_test_function(name) || SET_UP_HOOKS.contains(&name) || self.is_fixture(at))
    }

    /// Whether a decorator may call this function or class.
    pub fn has_active_decorator(&self, at: At) -> bool {
        self[at].decorators.iter().any(|name| {
            let resolved = self.resolve(self.parent(at), name);
            let is_inert = resolved.names.iter().any(|name| INERT.iter().any(|inert| name.starts_with(inert)));
            !is_inert && !matches!(name[..], [_, "setter" | "getter" | "deleter"])
        })
    }
}
