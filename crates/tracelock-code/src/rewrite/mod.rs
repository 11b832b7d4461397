//! Rewrites the tags of Python tests.

pub mod guards;
