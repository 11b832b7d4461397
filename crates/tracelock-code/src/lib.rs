//! Works on the source code of the product and its tests.

pub mod python;
pub mod rewrite;
pub mod scan;
