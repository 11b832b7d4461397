//! The coverage lock: for each requirement of a component, its text and the tests that cover it, with what they do.
//!
//! It pins sets as the sets lock does. It names a test by a uid and not by a case key, and holds texts in full.

mod compare;
mod current;

pub use compare::{Comparison, Line, Sign, Topic};

use crate::Text;
use crate::evidence::{Case, Evidence};
use crate::model::EntityId;
use crate::source::SourceFile;
use crate::specification::Account;

/// A part of the project that has a coverage lock of its own.
#[derive(Debug, Default)]
pub struct Component {
    /// Its Bazel package, which starts the uid of each test. Empty for the root.
    pub package: Text,
    /// In the order of their ids' code points.
    pub requirements: Vec<EntityId>,
    /// The test targets that are its own. `None` stands for all.
    pub targets: Option<foldhash::HashSet<Text>>,
    pub source: SourceFile,
    pub locked: Coverage,
    /// The command that brings its lock up to date.
    pub update: String,
}

/// By id, in the order of code points.
pub type Coverage = Vec<Covered>;

#[derive(Clone, Debug, Default)]
pub struct Covered {
    pub id: Text,
    pub version: Text,
    pub description: Text,
    /// By uid, in the order of code points.
    pub tests: Vec<CoveringTest>,
    pub offset: u32,
}

#[derive(Clone, Debug)]
pub struct CoveringTest {
    pub uid: Box<str>,
    pub account: Account,
    pub offset: u32,
}

/// Where they stand in a file makes no difference.
impl PartialEq for Covered {
    fn eq(&self, other: &Self) -> bool {
        (&self.id, &self.version, &self.description, &self.tests)
            == (&other.id, &other.version, &other.description, &other.tests)
    }
}

impl PartialEq for CoveringTest {
    fn eq(&self, other: &Self) -> bool {
        self.uid == other.uid && self.account == other.account
    }
}

/// `Suite:Test`, as LOBSTER names a case.
pub fn short_name(case: &Case) -> [&str; 3] {
    case.path.rsplit_once("::").map_or(["", "", &case.path], |(suite, name)| [suite, ":", name])
}

impl Component {
    fn has(&self, evidence: &Evidence, case: &Case) -> bool {
        self.targets.as_ref().is_none_or(|own| own.contains(evidence.label(case)))
    }

    fn uid(&self, case: &Case) -> Box<str> {
        let ([suite, colon, name], slash) = (short_name(case), if self.package.is_empty() { "" } else { "/" });
        ["//", &self.package, slash, suite, colon, name].concat().into()
    }
}
