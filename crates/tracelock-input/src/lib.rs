//! The plumbing that readers share: finding files, turning bytes into text, and text into located trees.

pub mod files;
pub mod text;
pub mod tree;
