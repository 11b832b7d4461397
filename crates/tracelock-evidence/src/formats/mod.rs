//! The result formats: a file each.

mod cargo_json;
mod cucumber;
mod junit;
mod libtest;
pub(crate) mod manual;
pub(crate) mod records;
mod robot;
mod session_log;

use std::fs::File;
use std::io::BufReader;

use tracelock_input::files::Found;

use crate::collector::Collector;
use crate::error::ReadError;
use crate::probe::Probe;

pub(crate) const JUNIT: &dyn Format = &junit::JUnit;
pub(crate) const CARGO_JSON: &dyn Format = &cargo_json::CargoJson;

/// In the order in which they are asked whether a file is theirs.
pub const FORMATS: &[&dyn Format] = &[
    JUNIT,
    &manual::ManualSheet,
    &robot::Robot,
    &session_log::SessionLog,
    &cucumber::Cucumber,
    &records::Records,
    CARGO_JSON,
    &libtest::Libtest,
];

pub fn named(name: &str) -> Option<&'static dyn Format> {
    FORMATS.iter().copied().find(|format| format.name() == name)
}

pub struct Input<'a> {
    pub(crate) file: &'a Found,
    pub(crate) bytes: BufReader<File>,
}

pub trait Format: Sync {
    fn name(&self) -> &'static str;

    /// The endings, in lower case, of the files in a directory that may be in this format.
    fn suffixes(&self) -> &'static [&'static str];

    fn recognises(&self, probe: &Probe) -> bool;

    /// After an error, whatever was added to `out` is dropped.
    fn read(&self, input: Input, out: &mut Collector) -> Result<(), ReadError>;
}
