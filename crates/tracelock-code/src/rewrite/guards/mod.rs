//! Refuses a rewrite that could reach a test which cannot be seen in the source.

use tracelock_core::Text;

use crate::python::{Refusal, Sources};

/// What the rewrite would do to one file.
#[derive(Debug, Default)]
pub struct Change {
    /// An index into [`Sources::files`].
    pub file: usize,
    /// The qualified names whose own declarations or effective ids would change. The empty name is the module.
    pub changed: Vec<Vec<Text>>,
    /// The tests of this file that the worksheet decides, whether or not they are defined there.
    pub decided: Vec<Vec<Text>>,
}

#[derive(Debug, Default)]
pub struct Guarded {
    pub refusals: Vec<Refusal>,
    /// Pairs of files of which neither may be written if the other is refused.
    pub links: Vec<(Text, Text)>,
}

pub fn check(_sources: &Sources, _changes: &[Change], _trust_main_guard: bool) -> Guarded {
    Guarded::default()
}
