//! What a rig or a person records beside a verdict. These are also the types of the JSON report.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Measurement {
    pub name: String,
    /// As recorded, with its unit.
    pub value: String,
    pub limit: Option<Limit>,
    /// How far the value is inside its limit, in the limit's unit; negative if it is outside.
    pub margin: Option<String>,
    pub within_limit: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Limit {
    /// `<`, `<=`, `>`, `>=` or `==`.
    pub op: String,
    pub value: String,
}

impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.op, self.value)
    }
}

/// Who ran a test, when and with what. The build is in the result's stamps, and the rig beside them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Provenance {
    pub operator: Option<String>,
    pub tool: Option<String>,
    pub started_at: Option<String>,
    pub finished_at: Option<String>,
    /// What the device under test is a unit of, and its lot.
    pub unit_of: Option<String>,
    pub lot: Option<String>,
    pub artefacts: Vec<Artefact>,
}

/// A raw log, and its hash when the test ran.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Artefact {
    pub uri: String,
    pub hash: String,
}
