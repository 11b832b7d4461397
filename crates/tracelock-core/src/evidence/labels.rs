//! Ties the names in results to the model: picks the ids out of tags that may be anything, like `@smoke` beside
//! `@REQ-4`, and spells rigs and configurations as their ids.

use std::sync::{Arc, OnceLock};

use foldhash::HashSet;
use rayon::prelude::*;

use super::case::add_new;
use super::{Case, Facts, Report};
use crate::Text;
use crate::model::{Kind, Model, looks_like_id};

impl Report {
    /// Without a model, a label's looks decide whether it is an id.
    pub fn settle_names(reports: &mut [Self], model: Option<&Model>) {
        let names = model.map(|model| Names { model, patterns: OnceLock::new(), test_prefixes: OnceLock::new() });
        let tag_for = |label: Text| match &names {
            Some(names) => names.tag_for(label),
            None => looks_like_id(&label).then_some(label),
        };
        let respelt = |name: &Option<Text>, kind| {
            let (model, name) = (model?, name.as_ref()?);
            Some(&model[model.resolve(name, &[kind])?].id).filter(|id| *id != name).cloned()
        };
        reports.par_iter_mut().flat_map(|report| &mut report.batches).for_each(|batch| {
            batch.cases.par_chunks_mut(1024).for_each(|cases| {
                for result in cases.iter_mut().flat_map(Case::results_mut) {
                    if !result.facts.labels.is_empty() {
                        let Facts { labels, tags, .. } = Arc::make_mut(&mut result.facts);
                        std::mem::take(labels).into_iter().filter_map(tag_for).for_each(|id| add_new(tags, &[id]));
                    }
                    if let Some(id) = respelt(&result.facts.rig, Kind::Environment) {
                        Arc::make_mut(&mut result.facts).rig = Some(id);
                    }
                    if let Some(id) = respelt(&result.facts.configuration, Kind::Configuration) {
                        Arc::make_mut(&mut result.facts).configuration = Some(id);
                    }
                }
            });
        });
    }
}

struct Names<'m> {
    model: &'m Model,
    patterns: OnceLock<Vec<fancy_regex::Regex>>,
    test_prefixes: OnceLock<HashSet<&'m str>>,
}

impl Names<'_> {
    /// A label is an id if the model can credit a case to it, or if it is undefined but spelt like such an id, so
    /// that a typo is reported. A requirement that expects tests takes its cases from those alone.
    fn tag_for(&self, label: Text) -> Option<Text> {
        let model = self.model;
        if let Some(test) = model.test_named(&label) {
            return Some(model[test].id.clone());
        }
        let is_id = match model.find(&label) {
            Some(id) => model[id].kind.is_verifiable() && !model[id].expects_tests,
            None => self.is_spelt_like_an_id(&label) || model.with_external_reference(&label).len() > 1,
        };
        is_id.then_some(label)
    }

    fn is_spelt_like_an_id(&self, label: &str) -> bool {
        fn prefix(id: &str) -> Option<&str> {
            id.split('-').next().filter(|_| looks_like_id(id))
        }
        let model = self.model;
        let patterns = self.patterns.get_or_init(|| {
            let is_conventional = model.entities().any(|(_, entity)| entity.follows_conventions);
            let kinds = Kind::JUDGED.iter().filter(|kind| is_conventional && kind.is_verifiable());
            kinds.filter_map(|&kind| model.policy.id_regex(kind).ok()).collect()
        });
        let test_prefixes = self.test_prefixes.get_or_init(|| {
            let tests = model.entities().filter(|(_, entity)| entity.kind == Kind::Test);
            tests.filter_map(|(_, test)| prefix(&test.id)).collect()
        });
        prefix(label).is_some_and(|prefix| test_prefixes.contains(prefix))
            || patterns.iter().any(|id| id.is_match(label).unwrap_or(false))
    }
}
