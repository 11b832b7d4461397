//! The worksheet on which people give each contested case its one owner.

pub mod markdown;
mod read;

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
pub use read::Opened;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tracelock_core::key;
use tracelock_model::edit;

pub const SCHEMA: &str = "rules_requirements/attribution-worksheet/v1";
pub const OPEN: &str = "?";
pub const NOBODY: &str = "none";

const HEADER: &str = "\
# Each case below counts for several entities. Give it one `owner`:
#
#   an id from `counts_toward`   the one that it was written for
#   none                         it verifies none of them
#   '?'                          not decided yet
#
# A group's owner holds for its cases, unless a case has its own. `proposed` is only a hint.
# When the results change, `tracelock migrate plan --merge` keeps what has been decided.

";

/// The cases that count for several entities, and who is to own each.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "rules_requirements/attribution-worksheet/v1")]
pub struct Worksheet {
    pub schema: String,
    #[serde(default)]
    pub inputs: Inputs,
    #[serde(default)]
    pub summary: Summary,
    /// The claimed targets that are shared, or have a contested case.
    #[serde(default)]
    pub targets: Vec<Target>,
    pub groups: Vec<Group>,
    /// Results of whole runs that carry several ids. There is nothing to decide about them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub target_scope: Vec<RunResult>,
}

/// The paths that the plan was made from.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Inputs {
    pub model: Vec<String>,
    pub evidence: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Summary {
    /// All cases, those that count for any entity, and those that count for several.
    pub units: usize,
    pub attributed: usize,
    pub contested_units: usize,
    pub shared_targets: usize,
    pub decided: usize,
    pub open: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub target: String,
    pub claimed_by: Vec<String>,
    /// Claims of two entities could pick one case.
    #[serde(default)]
    pub shared: bool,
    /// 0 if the evidence has no result of it.
    #[serde(default)]
    pub cases: usize,
    #[serde(default)]
    pub per_case_output: bool,
    /// How many cases each entity's claim picks that count for no other.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub uncontested: IndexMap<String, usize>,
}

/// The contested cases of one module or class.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub target: String,
    pub group: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub counts_toward: Vec<String>,
    /// Those of them that tags name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// Those of them whose claims pick a case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub target_claims: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proposed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// An id, `none` or `?`.
    pub owner: String,
    pub cases: Vec<Case>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    /// Only where it differs from the group's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub counts_toward: Vec<String>,
    /// Tags that name nothing that a case can count for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignored_tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proposed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Who made the proposal, if it was not `migrate plan`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proposed_by: Option<String>,
    /// Overrides the group's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunResult {
    pub case: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    #[serde(default)]
    pub counts_toward: Vec<String>,
}

/// A case, with what it takes from its group.
#[derive(Clone, Copy)]
pub struct Entry<'w> {
    pub group: &'w Group,
    pub case: &'w Case,
}

impl<'w> Entry<'w> {
    pub fn key(self) -> String {
        key::join(&self.group.target, &self.case.path)
    }

    pub fn counts_toward(self) -> &'w [String] {
        if self.case.counts_toward.is_empty() { &self.group.counts_toward } else { &self.case.counts_toward }
    }

    /// As written: an id, [`NOBODY`] or [`OPEN`].
    pub fn owner(self) -> &'w str {
        self.case.owner.as_deref().unwrap_or(&self.group.owner)
    }

    /// The ids that it is to count for, which are one or none; `None` while it is open.
    pub fn decision(self) -> Option<Vec<&'w str>> {
        match self.owner() {
            OPEN => None,
            NOBODY => Some(Vec::new()),
            id => Some(vec![id]),
        }
    }
}

impl Worksheet {
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> + Clone {
        self.groups.iter().flat_map(|group| group.cases.iter().map(move |case| Entry { group, case }))
    }

    pub fn count_decisions(&mut self) {
        self.summary.open = self.entries().filter(|entry| entry.owner() == OPEN).count();
        self.summary.decided = self.entries().count() - self.summary.open;
    }

    /// With the comments of `earlier`, where that text can be brought up to date.
    pub fn to_yaml(&self, earlier: Option<&str>) -> String {
        let value = serde_json::json!(self);
        let updated = earlier.and_then(|text| edit::update_document(text, &value).ok());
        // Spelt as the header has it, so that one search finds what is open.
        updated
            .unwrap_or_else(|| HEADER.to_owned() + &edit::to_yaml(&value))
            .replace(" owner: \"?\"\n", " owner: '?'\n")
    }

    /// The model that it was planned from, if that is still there.
    fn model_paths(&self) -> Vec<PathBuf> {
        let is_there = self.inputs.model.iter().all(|path| Path::new(path).exists());
        self.inputs.model.iter().filter(|_| is_there).map(PathBuf::from).collect()
    }
}
