//! Findings in the forms that put them on the lines of a pull request.

pub mod github;
pub mod gitlab;
pub mod sarif;

use foldhash::HashSet;
use tracelock_core::findings::{Finding, Severity};
use tracelock_core::gate::{Explanation, Gate};
use tracelock_core::source::Place;
use tracelock_core::text::listed;

/// A finding or a shortfall, as a reviewer is to see it.
pub struct Remark {
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    pub fix: String,
    pub place: Option<Place>,
}

impl From<&Finding> for Remark {
    fn from(finding: &Finding) -> Self {
        let Finding { rule, severity, message, fix, place, .. } = finding.clone();
        Self { code: rule.name, severity, message, fix, place }
    }
}

impl Remark {
    /// All that fails the gate, and then its warnings. `of_model` is what reading the model has found.
    pub fn of_gate(gate: &Gate, of_model: &[Finding]) -> Vec<Self> {
        let (model, evidence) = (gate.assessment.model, gate.assessment.evidence);
        let result_files: HashSet<&str> = evidence.files.iter().map(|file| file.path.as_str()).collect();
        let shortfalls = gate.shortfalls.iter().map(|shortfall| {
            let Explanation { entities, case, place, cause, next_step } = gate.explain(shortfall);
            // A result file is in no pull request, but the requirement may be.
            let of_entity = || model.place(model[model.find(entities.first()?)?].span);
            let in_source = place.clone().filter(|place| !result_files.contains(&*place.file));
            let subject = [listed(&entities), case.filter(|case| !cause.contains(case)).unwrap_or_default()].join(" ");
            Self {
                code: shortfall.code().unwrap_or(shortfall.kind.name()),
                severity: Severity::Error,
                message: if subject == " " { cause } else { format!("{}: {cause}", subject.trim()) },
                fix: next_step,
                place: in_source.or_else(of_entity).or(place),
            }
        });
        shortfalls.chain(gate.warnings(of_model).map(Self::from)).collect()
    }

    /// Makes its path start at the repository's root. `directory` leads from there to the project.
    pub fn within(self, directory: &str) -> Self {
        let rebase = |place: Place| {
            if directory.is_empty() || std::path::Path::new(&*place.file).has_root() {
                return place;
            }
            let mut parts: Vec<&str> = directory.split('/').collect();
            let mut file = &*place.file;
            while let Some(rest) = file.strip_prefix("../").filter(|_| parts.pop().is_some()) {
                file = rest;
            }
            parts.push(file);
            Place { file: parts.join("/").into(), ..place }
        };
        Self { place: self.place.map(rebase), ..self }
    }

    fn text(&self) -> String {
        format!("{}\nfix: {}", self.message, self.fix)
    }

    /// Code scanning and code quality drop what has no file and line.
    fn anchor(&self) -> (&str, u32) {
        self.place.as_ref().map_or((".", 1), |place| (&place.file, place.line.max(1)))
    }
}
