//! The parts for the views that only some projects have.

use serde_json::json;
use tracelock_core::model::{Field, Kind};
use tracelock_core::views::matrix::Matrix;
use tracelock_core::views::plan::PlanStanding;
use tracelock_core::views::safety_case;

use super::{Page, to_json};
use crate::{annotations, descriptions, documents, views};

pub const NAMES: [&str; 8] =
    ["matrix", "plans", "risks", "safety", "sources", "coverage", "specifications", "annotations"];

impl Page<'_> {
    pub(super) fn view(&self, name: &str) -> Option<Vec<u8>> {
        let (assessment, model, attribution) = (self.assessment, self.assessment.model, &self.assessment.attribution);
        Some(match name {
            "matrix" => to_json(&views::matrix::view(model, &Matrix::new(assessment))),
            "plans" => {
                to_json(&Vec::from_iter(PlanStanding::all(assessment).iter().map(|it| views::plans::detail(model, it))))
            }
            "risks" => to_json(&self.risks()),
            "safety" => {
                let goals: Vec<_> = model.goals_in_view().map(|goal| safety_case::of(assessment, goal, true)).collect();
                to_json(&views::safety_case::view(model, &goals, !assessment.evidence.files.is_empty()))
            }
            "sources" => to_json(&documents::source_rows(assessment)),
            "coverage" => to_json(&self.coverage()),
            "specifications" => to_json(&descriptions::specifications(attribution)),
            "annotations" => to_json(&Vec::from_iter(
                attribution
                    .options
                    .annotated
                    .iter()
                    .flat_map(|annotated| annotated.all.iter().map(|it| annotations::placed_row(annotated, it))),
            )),
            _ => return None,
        })
    }

    fn risks(&self) -> serde_json::Value {
        let (model, policy) = (self.assessment.model, &self.assessment.model.policy);
        let risks = model.of_kind(Kind::Risk).map(|(id, risk)| {
            let estimate = |severity, likelihood, score| {
                let of = |field, initial| risk.text(field).or(risk.text(initial));
                json!({"severity": of(severity, Field::Severity), "likelihood": of(likelihood, Field::Likelihood), "score": score})
            };
            json!({
                "id": risk.id,
                "before": estimate(Field::Severity, Field::Likelihood, risk.initial_score(policy)),
                "after": estimate(Field::ResidualSeverity, Field::ResidualLikelihood, risk.residual_score(policy)),
                "mitigations": Vec::from_iter(model.ids_of(model.children(id))),
            })
        });
        json!({
            "severities": policy.severities,
            "likelihoods": policy.likelihoods,
            "high_severities": policy.high_severities,
            "acceptable_score": policy.acceptable_risk_score,
            "risks": Vec::from_iter(risks),
        })
    }

    /// For each coverage lock, the requirements that it is about and how the evidence departs from it.
    fn coverage(&self) -> serde_json::Value {
        let attribution = &self.assessment.attribution;
        let components = attribution.options.components.iter().zip(&attribution.coverage).map(|(component, comparison)| {
            let drift = comparison.lines.iter().map(|line| {
                json!({"sign": line.sign, "requirement": line.requirement, "uid": line.uid, "what": line.what})
            });
            let requirements = comparison.updated.iter().map(|it| &it.id);
            json!({"lock": &*component.source.path, "requirements": Vec::from_iter(requirements), "drift": Vec::from_iter(drift)})
        });
        components.collect()
    }
}
