//! How the program ends.

use std::io::{self, Write};

use tracelock_input::transaction;
use tracelock_project::Error;
use tracelock_report::findings;
use tracelock_report::terminal::{BAD, safe};

use crate::console;

pub const HELP: &str =
    "Exit status: 0 done, and any check held; 1 a check failed; 2 could not run; 3 a case is quarantined.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    CheckFailed = 1,
    CouldNotRun = 2,
    Quarantined = 3,
}

impl Exit {
    pub fn failed_if(failed: bool) -> Self {
        if failed { Self::CheckFailed } else { Self::Done }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Project(#[from] Error),
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Io(#[from] io::Error),
}

impl Failure {
    /// Prints the failure and returns the status that goes with it.
    pub fn report(self) -> Exit {
        // If not even this can be printed, the status still tells.
        let _ = console::notes(|out| self.write(out));
        match self {
            Self::Project(Error::Quarantined(_)) => Exit::Quarantined,
            Self::Project(Error::Change(transaction::Error::Io { .. })) => Exit::CouldNotRun,
            Self::Project(Error::Refused(_) | Error::Change(_)) => Exit::CheckFailed,
            _ => Exit::CouldNotRun,
        }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut message = self.to_string();
        match self {
            Self::Project(Error::Invalid(_, found)) => {
                findings::write_text(out, found, console::FINDINGS_SHOWN)?;
                message = format!("{message}: {}", findings::tally(found));
            }
            Self::Project(Error::Quarantined(cases) | Error::Refused(cases)) => {
                cases.iter().try_for_each(|case| writeln!(out, "{}", safe(case)))?
            }
            _ => {}
        }
        writeln!(out, "{BAD}error{BAD:#}: {}", safe(&message))
    }
}
