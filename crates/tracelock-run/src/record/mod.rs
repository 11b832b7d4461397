//! Writes evidence: one case at a time, or of a whole run of a test command.

mod append;
mod bazel_test;
mod build;
mod ending;
mod junit;
mod libtest;
mod wrap;

use std::io;
use std::path::Path;

pub use append::append;
pub use bazel_test::BazelTest;
pub use build::stamps_of_build;
pub use ending::Ending;
pub use tracelock_junit::{Case, Property};
pub use wrap::{Source, Wrap, Wrapped, command, expand_variables, suite_of_program};

/// The name in a Bazel label: `b` in `//a:b` and in `//a/b`.
pub fn suite_of_label(label: &str) -> Option<&str> {
    label
        .rsplit_once(':')
        .or(label.rsplit_once('/'))
        .map_or(Some(label), |(_, name)| Some(name))
        .filter(|it| !it.is_empty())
}

/// A report is made anew by each run, so it need not wait for the disk.
fn save(path: &Path, bytes: &[u8]) -> Result<(), String> {
    tracelock_input::replace::replace(path, false, |out| out.write_all(bytes)).map_err(cannot_write(path))
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("cannot write {}: {error}", path.display())
}
