//! What an assistant hands to a person.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tracelock_core::model::{Kind, NoteKind};

#[derive(Debug, Serialize)]
pub struct Answer {
    pub answer: String,
    /// The most severe first.
    pub proposals: Vec<Proposal>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    High,
    #[default]
    Medium,
    Low,
}

#[derive(Debug, Default, Serialize)]
pub struct Proposal {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<String>,
    pub title: String,
    pub detail: String,
    pub severity: Severity,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<Note>,
    /// New text for fields of the entity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edit: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub create: Option<Creation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assign: Option<Assignment>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Note {
    pub kind: NoteKind,
    pub text: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Creation {
    pub kind: Kind,
    pub fields: Map<String, Value>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Assignment {
    pub case: String,
    pub owner: String,
    pub reason: String,
}
