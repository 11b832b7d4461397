//! Coverage in figures, and the least that a project demands.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Keyword, TracedUnit, Tracing, UnitStatus};
use crate::findings::{Finding, low_coverage};
use crate::model::Model;
use crate::source::Place;
use crate::{Assessment, Text};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    pub total: usize,
    /// Supported or unsupported.
    pub accounted: usize,
    pub supported: usize,
    pub unsupported: usize,
    /// All that are not accounted for, partly quoted ones too.
    pub uncovered: usize,
    /// Of `accounted` in `total`; null without units.
    pub percentage: Option<f64>,
    pub partial: usize,
    /// Supported, and by nothing but VERIFIED requirements.
    pub verified: usize,
    pub verified_percentage: Option<f64>,
}

impl Summary {
    /// Without an `assessment`, nothing is verified.
    pub fn of<'u>(units: impl Iterator<Item = &'u TracedUnit>, assessment: Option<&Assessment>) -> Self {
        let (mut counts, mut verified) = ([0; 4], 0);
        for unit in units {
            counts[unit.status as usize] += 1;
            verified += usize::from(assessment.is_some_and(|it| unit.is_verified(it)));
        }
        let [supported, unsupported, partial] =
            [UnitStatus::Supported, UnitStatus::Unsupported, UnitStatus::Partial].map(|it| counts[it as usize]);
        let (total, accounted) = (counts.iter().sum::<usize>(), supported + unsupported);
        let [percentage, verified_percentage] =
            [accounted, verified].map(|count| (total > 0).then(|| 100. * count as f64 / total as f64));
        Self {
            total,
            accounted,
            supported,
            unsupported,
            uncovered: total - accounted,
            percentage,
            partial,
            verified,
            verified_percentage,
        }
    }
}

/// What `coverage` finds beyond the units themselves.
#[derive(Debug, Default)]
pub struct Measured {
    /// Each fails it.
    pub findings: Vec<Finding>,
    /// The key and the fingerprint of each unit, if they were needed.
    pub identities: Vec<(String, String)>,
    /// The units that are new or changed since a snapshot, and the keys of those that are gone.
    pub diff: Option<Summary>,
    pub removed: Vec<String>,
}

/// Percentages. Each that is set has the place where that was done.
#[derive(Clone, Debug, Default)]
pub struct Thresholds {
    pub minimum: Option<(f64, Place)>,
    /// For the units that are new or changed since a coverage snapshot.
    pub diff_minimum: Option<(f64, Place)>,
    pub sources: Vec<(Text, (f64, Place))>,
    pub keywords: [Option<(f64, Place)>; 3],
}

/// `what` names the units.
pub fn check_threshold(what: &str, summary: &Summary, least: f64, place: Option<&Place>) -> Option<Finding> {
    let (Summary { accounted, total, .. }, reached) = (summary, summary.percentage.unwrap_or_default());
    let message = || format!("{accounted} of {total} {what} are accounted for ({reached:.2}%), but {least}% must be");
    let fix = "quote the others in requirements, if need be in unsupported ones; `tracelock coverage` lists them";
    (reached < least).then(|| low_coverage::RULE.raise(message(), fix).at(place.cloned()))
}

impl Tracing {
    /// `minimum` takes the place of the model's own.
    pub fn missed_thresholds(&self, model: &Model, minimum: Option<f64>) -> Vec<Finding> {
        let thresholds = &model.setup.thresholds;
        let set = |threshold: &'_ Option<(f64, Place)>| threshold.clone().map(|(least, place)| (least, Some(place)));
        let overall = minimum.map(|least| (least, None)).or(set(&thresholds.minimum));
        let mut found = Vec::from_iter(overall.and_then(|(least, place)| {
            check_threshold("units", &Summary::of(self.units.iter(), None), least, place.as_ref())
        }));
        for (position, source) in model.setup.sources.iter().enumerate() {
            let id = &source.id.value;
            for (_, (least, place)) in thresholds.sources.iter().filter(|(named, _)| named == id) {
                found.extend(check_threshold(
                    &format!("units of {id}"),
                    &Summary::of(self.in_scope(position), None),
                    *least,
                    Some(place),
                ));
            }
            for (keyword, summary) in self.by_keyword(position, None) {
                let default = || (if keyword == Keyword::Must { 100. } else { 0. }, model.place(source.id.span));
                let (least, place) = set(&thresholds.keywords[keyword as usize]).unwrap_or_else(default);
                found.extend(check_threshold(&format!("{keyword} sentences of {id}"), &summary, least, place.as_ref()));
            }
        }
        found
    }
}
