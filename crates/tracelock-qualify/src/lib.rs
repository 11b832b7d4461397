//! Runs scenarios against a `tracelock` binary, for the project's own tests and for `tracelock qualify`.
//!
//! It judges by exit statuses and transcripts alone, so a broken verdict rule cannot vouch for itself.

pub mod record;
mod sandbox;
mod scenario;
pub mod suite;

pub use sandbox::{Run, Sandbox};
pub use scenario::play;
