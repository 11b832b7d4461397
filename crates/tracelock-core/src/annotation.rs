//! Tags in source code. They link code to entities, and are never evidence.

use crate::{Text, named_enum};

named_enum! {
    /// What the tagged code does for the entities that it names.
    pub enum Relation {
        Implements = "implements",
        Verifies = "verifies",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotation {
    pub ids: Vec<Text>,
    pub relation: Relation,
    /// Relative to the root of the scan, with `/`.
    pub path: Text,
    pub line: u32,
    pub column: u32,
    /// The definition that the tag belongs to: `fn parse`, `def test_x`, `Suite.Name`.
    pub symbol: Option<String>,
    /// The description after the tag.
    pub text: Option<String>,
    /// Set only if a hook records this tag when the test runs.
    pub test: Option<TaggedTest>,
}

/// A test whose results should carry a tag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaggedTest {
    /// The enclosing classes or inline modules, outermost first, or the googletest suite.
    pub scopes: Vec<Text>,
    pub name: Text,
}
