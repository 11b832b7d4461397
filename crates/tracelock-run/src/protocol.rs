//! The messages between tracelock and an extension: one JSON object a line, on its standard input and output.
//!
//! A process gets one request. It may call on the host, reading one reply to each call; then it answers and exits.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::TestResult;

pub const VERSION: &str = "tracelock/extension/v1";

/// A message with the version that every line carries.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "{T}Line")]
pub struct Line<T> {
    #[schemars(extend("const" = VERSION))]
    pub protocol: String,
    #[serde(flatten)]
    pub message: T,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Source,
    Runner,
    Ingestor,
}

/// The first line that an extension reads.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Request {
    /// Answered with `roles`.
    Describe,
    /// Answered with `selections`.
    Select {
        /// `id`, `uri`, `format`, `selector`, `sha256`, `snapshot` and `options`.
        source: Value,
        selectors: Vec<String>,
        /// Where relative paths start.
        directory: String,
        /// The current document is wanted, not a snapshot.
        live: bool,
    },
    /// Answered with `result`.
    Run {
        config: Config,
        target: String,
        /// An empty directory, in which `execute` looks for JUnit files.
        reports: String,
    },
    /// Answered with `records` or `declined`.
    Ingest { path: String },
}

/// A runner as it is configured.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Config {
    pub name: String,
    pub extension: String,
    pub command: Vec<String>,
    pub directory: String,
    /// In seconds.
    pub timeout: f64,
}

/// What an extension writes: a call on the host, or its answer.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Message {
    /// A call during `select`, for the source's document. The reply is `resource` or `error`.
    Load {
        /// Replaces fields of the source, such as `uri`.
        #[serde(default)]
        source: Map<String, Value>,
    },
    /// A call during `run`, to run a command and judge its JUnit files. The reply is `result`.
    Execute {
        command: Vec<String>,
        /// The working directory, if not the runner's.
        directory: Option<String>,
        /// In seconds, if less than the runner has left.
        timeout: Option<f64>,
    },
    Roles {
        roles: Vec<Role>,
    },
    /// One for each selector, in their order.
    Selections {
        selections: Vec<Selection>,
    },
    Result(TestResult),
    Records {
        records: Vec<Value>,
    },
    /// The file is not in this ingestor's format.
    Declined,
    /// The request cannot be answered.
    Error {
        message: String,
    },
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a selection needs `error`, or `units` with a `location` and a `text` each")]
pub enum Selection {
    Invalid { error: String },
    Found { units: Vec<Unit> },
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Unit {
    /// Names the unit even after its text has changed.
    pub location: String,
    pub text: String,
}

/// The host's reply to a call.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Reply {
    /// A file that has the document's bytes until the next call.
    Resource {
        path: String,
    },
    Result(TestResult),
    Error {
        message: String,
    },
}

/// A line between tracelock and an extension.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum AnyLine {
    Request(Line<Request>),
    Message(Line<Message>),
    Reply(Line<Reply>),
}

pub fn schema() -> schemars::Schema {
    schemars::schema_for!(AnyLine)
}
