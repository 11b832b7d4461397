//! What the decisions mean for the claims that the model has now.

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Serialize;
use tracelock_core::named_enum;

use crate::worksheet::{Entry, OPEN, Worksheet};

named_enum! {
    pub enum Fate {
        /// No case has gone elsewhere, or some are still open.
        Keep = "keep",
        /// No case is left for it.
        Remove = "remove",
        /// It keeps some cases and loses others, which takes selectors.
        Split = "split",
    }
}

/// One entity's claim on one target.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Reference {
    pub entity: String,
    pub target: String,
    pub edit: Fate,
    /// The paths of the cases that have gone elsewhere.
    pub loses: Vec<String>,
}

/// A target without results is left out: nothing is known of what it needs.
pub fn references(worksheet: &Worksheet) -> Vec<Reference> {
    let mut claimed: HashMap<(&str, &str), Vec<Entry>> = HashMap::default();
    for entry in worksheet.entries() {
        for id in entry.counts_toward().iter().filter(|id| entry.group.target_claims.contains(id)) {
            claimed.entry((&entry.group.target, id)).or_default().push(entry);
        }
    }
    let claims = worksheet.targets.iter().flat_map(|target| target.claimed_by.iter().map(move |id| (target, id)));
    let reference = |(target, id): (&crate::worksheet::Target, &String)| {
        let entries = claimed.get(&(target.target.as_str(), id.as_str()))?;
        let keeps =
            target.uncontested.get(id).is_some_and(|&count| count > 0) || entries.iter().any(|it| it.owner() == id);
        let lost = entries.iter().filter(|it| it.owner() != id && it.owner() != OPEN);
        let loses: Vec<_> = lost.map(|it| it.case.path.clone()).collect();
        let edit = match (keeps, loses.len()) {
            (true, 1..) => Fate::Split,
            (false, count) if count == entries.len() => Fate::Remove,
            _ => Fate::Keep,
        };
        Some(Reference { entity: id.clone(), target: target.target.clone(), edit, loses })
    };
    claims.filter_map(reference).collect()
}
