//! The plumbing that readers share: finding files, turning bytes into text, and text into located trees.
//! And the one way in which a file is replaced.

pub mod files;
pub mod replace;
pub mod text;
pub mod tree;
