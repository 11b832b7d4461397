//! How the commands that check something print what they find.

use std::path::Path;

use clap::ValueEnum;
use tracelock_core::findings::Finding;
use tracelock_project::Error;
use tracelock_report::ci::{Remark, github, gitlab, sarif};
use tracelock_report::{findings, json};

use super::Context;
use crate::console;
use crate::exit::{Exit, Failure};

/// GitHub shows ten annotations of a step on the lines, and the rest only in the log.
const SHOWN_ON_GITHUB: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Listing {
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// GitLab's code quality report
    Gitlab,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

impl Listing {
    pub fn is_for_ci(self) -> bool {
        !matches!(self, Self::Text | Self::Json)
    }

    pub fn print<'f>(self, context: &Context, found: impl IntoIterator<Item = &'f Finding>) -> Result<(), Failure> {
        let found: Vec<_> = found.into_iter().collect();
        match self {
            Self::Text => console::text(|out| findings::write_text(out, found, usize::MAX)),
            Self::Json => console::data(|out| json::write_rows(out, &found, |finding| findings::row(finding))),
            _ => self.write_remarks(context, Path::new("-"), found.into_iter().map(Remark::from).collect()),
        }
    }

    /// Only for the listings that are [for CI](Self::is_for_ci).
    pub fn write_remarks(self, context: &Context, path: &Path, remarks: Vec<Remark>) -> Result<(), Failure> {
        let directory = tracelock_project::directory_in_repository(&context.root);
        let remarks: Vec<_> = remarks.into_iter().map(|remark| remark.within(&directory)).collect();
        console::data_to(path, |out| match self {
            Self::Github => github::write(out, &remarks, SHOWN_ON_GITHUB),
            Self::Gitlab => gitlab::write(out, &remarks),
            _ => sarif::write(out, &remarks),
        })
    }

    /// A broken model stops a command, and is just what a pull request should show.
    pub fn with_refusal(self, context: &Context, outcome: Result<Exit, Failure>) -> Result<Exit, Failure> {
        match outcome {
            Err(Failure::Project(Error::Invalid(what, found))) if self.is_for_ci() => {
                self.print(context, &found)?;
                Err(Failure::Usage(format!("the {what} is not valid: {}", findings::tally(&found))))
            }
            other => other,
        }
    }
}
