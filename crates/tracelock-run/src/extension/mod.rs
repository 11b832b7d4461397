//! Sources, runners and ingestors that are programs of the user's.

mod conversation;
mod php;
mod runner;
mod source;
mod wire;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

pub use tracelock_core::setup::Program;

use crate::protocol::{Message, Request, Role};

#[derive(Clone, Debug)]
pub struct Extension {
    pub name: String,
    pub program: Program,
    /// Its working directory; absolute.
    pub directory: PathBuf,
    /// For one request, with its calls. Running a target has the runner's timeout instead.
    pub timeout: Duration,
}

impl Extension {
    /// Checks that it starts, speaks our version and has the role.
    pub fn describe(&self, role: Role) -> Result<(), String> {
        self.ask(Request::Describe, self.timeout, |talk| match talk.receive()? {
            Message::Roles { roles } if roles.contains(&role) => Ok(()),
            Message::Roles { .. } => Err(match (&self.program, role) {
                (Program::PhpClass { class, .. }, role) => php::lacks(class, role),
                (_, role) => format!("it does not have the role `{}`", format!("{role:?}").to_lowercase()),
            }),
            _ => Err(expected("`roles`")),
        })
    }

    /// The list of records in a result file, or `None` if it is not of this extension's format.
    pub fn ingest(&self, path: &Path) -> Result<Option<Value>, String> {
        // The extension has another working directory than we have.
        let path = std::path::absolute(path).map_err(|error| self.blame(&error.to_string()))?;
        let request = Request::Ingest { path: path.to_string_lossy().into() };
        self.ask(request, self.timeout, |talk| match talk.receive()? {
            Message::Records { records } => Ok(Some(Value::Array(records))),
            Message::Declined => Ok(None),
            _ => Err(expected("`records` or `declined`")),
        })
    }

    fn blame(&self, why: &str) -> String {
        format!("extension `{}`: {why}", self.name)
    }
}

fn expected(types: &str) -> String {
    format!("it wrote a message that does not fit the request; expected {types}")
}
