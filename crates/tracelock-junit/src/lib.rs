//! Writes JUnit XML, and adds to reports that others wrote.
//!
//! It does no I/O and judges no result. Any text may be given: what XML cannot hold is written as `#xNN`.

mod amend;
mod document;
mod escape;
mod write;

pub use document::{Document, Flaw, Node};
pub use write::{Case, Property, Suite, report};
