//! Change control and audit: what a change did to the evidence, what to verify again, and whether a report is true.
//!
//! Nothing here decides a verdict, touches the work tree or starts a program that a project names.

pub mod bundle;
pub mod diff;
pub mod impact;
