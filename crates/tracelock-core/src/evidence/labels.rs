//! Picks the ids out of tags that may be anything, like `@smoke` beside `@REQ-4`.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::case::add_new;
use super::{Case, Facts, Report};
use crate::model::{Kind, Model};

impl Report {
    /// Turns the labels that are ids into tags. A label is an id if the `model` can credit a case to it, or if it
    /// is undefined but spelt like such an id, so that a typo is reported. Without a model, its looks decide.
    pub fn declare_labels(reports: &mut [Self], model: Option<&Model>) {
        let patterns = OnceLock::new();
        let is_id = |label: &str| {
            let Some(model) = model else { return looks_like_id(label) };
            let kinds = Kind::ALL.iter().filter(|kind| kind.is_verifiable());
            let patterns = || {
                patterns.get_or_init(|| kinds.filter_map(|&kind| model.policy.id_regex(kind).ok()).collect::<Vec<_>>())
            };
            match model.find(label) {
                Some(id) => model[id].kind.is_verifiable(),
                None => {
                    model.verified_by_test(label).is_some()
                        || patterns().iter().any(|id| id.is_match(label).unwrap_or(false))
                }
            }
        };
        reports.par_iter_mut().flat_map(|report| &mut report.batches).for_each(|batch| {
            batch.cases.par_chunks_mut(1024).for_each(|cases| {
                let labelled =
                    cases.iter_mut().flat_map(Case::results_mut).filter(|result| !result.facts.labels.is_empty());
                for facts in labelled.map(|result| Arc::make_mut(&mut result.facts)) {
                    let Facts { labels, tags, .. } = facts;
                    std::mem::take(labels).into_iter().filter(|label| is_id(label)).for_each(|id| add_new(tags, &[id]));
                }
            });
        });
    }
}

/// Like `REQ-4` or `SYS_BRK-001`: a capital first, and a number after the last dash.
fn looks_like_id(label: &str) -> bool {
    label.starts_with(|c: char| c.is_ascii_uppercase())
        && label.rsplit_once('-').is_some_and(|(_, number)| number.starts_with(|c: char| c.is_ascii_digit()))
}
