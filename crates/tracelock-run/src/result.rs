//! What came of running one target.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The worst outcome in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    /// Something was skipped or pending and nothing failed, whatever the exit status.
    Skipped,
    /// A test failed or threw, or the command failed although its tests passed.
    Failed,
    /// The run gives no verdict on the target, as when it timed out or no test matched.
    Error,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TestResult {
    pub status: Status,
    /// How many tests the run reported.
    pub tests: usize,
    /// Why it did not pass. The first line says it in short.
    #[serde(default)]
    pub message: String,
}

impl TestResult {
    pub(crate) fn error(message: String) -> Self {
        Self { status: Status::Error, tests: 0, message }
    }
}
