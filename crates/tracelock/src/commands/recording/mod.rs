//! The commands that write evidence. They need no project.

mod case;
mod run_test;
mod wrap;

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::exit::Failure;

#[derive(clap::Subcommand)]
pub enum Recording {
    Wrap(wrap::Wrap),
    Case(case::Case),
    #[command(hide = true)]
    RunTest(run_test::RunTest),
}

impl Recording {
    /// Returns the exit status. These run inside tests, so they stay in the directory that Bazel gave the test.
    pub fn run(self, directory: Option<&Path>) -> Result<u8, Failure> {
        directory.map(super::enter).transpose()?;
        match self {
            Self::Wrap(command) => command.run(),
            Self::RunTest(command) => command.run().map(|()| 0),
            Self::Case(command) => command.run().map(|()| 0),
        }
        .map_err(Failure::Usage)
    }
}

/// The report that a flag names, else the one that Bazel asks for.
fn report_path(flag: Option<PathBuf>) -> Option<PathBuf> {
    flag.or_else(|| std::env::var_os("XML_OUTPUT_FILE").filter(|path| !path.is_empty()).map(Into::into))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|it| Duration::try_from_secs_f64(it).ok())
        .ok_or("write a number of seconds, such as 1.5")
}

/// A script passes an unset variable as an empty value.
fn given(value: Option<String>) -> Option<String> {
    value.filter(|value| !value.trim().is_empty())
}
