//! The plumbing that readers share: finding files, turning bytes into text, and text into located trees.
//! And the one way in which a file, or a set of files, is replaced.

pub mod archive;
pub mod files;
#[cfg(unix)]
pub mod interrupt;
pub mod replace;
pub mod sheet;
pub mod snapshot;
pub mod text;
pub mod transaction;
pub mod tree;
