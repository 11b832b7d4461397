//! How a command ended, and the cases that say so.

use std::fmt::{self, Display, Formatter};
use std::process::ExitStatus;
use std::time::Duration;

use tracelock_core::evidence::Status;
use tracelock_junit::Case;

use crate::process::{self, Output};

pub enum Ending {
    Exited(ExitStatus),
    TimedOut(Duration),
    NotStarted(String),
    /// With status 0, but its framework had not finished.
    Premature,
}

impl Ending {
    /// As a shell and `timeout` would give it.
    pub fn status(&self) -> u8 {
        match self {
            Self::Exited(exit) => process::shell_status(*exit).try_into().unwrap_or(u8::MAX),
            Self::TimedOut(_) => 124,
            Self::NotStarted(_) => 127,
            Self::Premature => 1,
        }
    }

    pub fn is_success(&self) -> bool {
        self.status() == 0
    }

    /// The command did not end by itself.
    pub fn is_cut_short(&self) -> bool {
        !matches!(self, Self::Exited(exit) if exit.code().is_some())
    }
}

impl Display for Ending {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Exited(exit) => write!(out, "the command ended with {exit}"),
            Self::TimedOut(timeout) => write!(out, "the command timed out after {timeout:?}"),
            Self::NotStarted(why) => out.write_str(why),
            Self::Premature => out.write_str("the test exited prematurely"),
        }
    }
}

/// A command that has ended.
pub(super) struct Run {
    pub ending: Ending,
    /// The end of its output.
    pub output: Output,
}

impl Run {
    /// Whether its results need [`Self::exit_status`]. A failed test explains a status, but not a run that was cut
    /// short, whose passes may not be all.
    pub fn is_unexplained(&self, shows_failure: bool) -> bool {
        // A shell passes on with these that a command timed out, could not start or died of a signal.
        let is_passed_on = matches!(self.ending.status(), 124 | 126 | 127 | 129..=159);
        self.ending.is_cut_short() || is_passed_on || !(self.ending.is_success() || shows_failure)
    }

    pub fn exit_status(&self, suite: &str) -> Case {
        run_error(suite, "exit-status", &self.output.below(&self.ending.to_string()))
    }

    /// The one result of a command that names no cases, whose exit status is its verdict.
    pub fn as_one_case(&self, suite: &str) -> Case {
        match self.ending.is_success() {
            true => synthetic(suite, Status::Passed, ""),
            false => synthetic(suite, Status::Failed, &self.output.below(&self.ending.to_string())),
        }
    }

    /// The one result of a command that should have run tests, and ran none.
    pub fn without_tests(&self, suite: &str) -> Case {
        match self.ending.is_success() {
            true => synthetic(suite, Status::Skipped, "no test ran"),
            false => self.exit_status(suite),
        }
    }
}

fn synthetic(suite: &str, status: Status, text: &str) -> Case {
    Case::new(suite, suite, status, text).with("rr.synthetic", "true")
}

/// An error that taints its whole suite.
pub(super) fn run_error(classname: &str, name: &str, text: &str) -> Case {
    Case::new(classname, name, Status::Error, text).with("rr.scope", "target")
}
