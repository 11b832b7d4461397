//! `check-report`: proves from a JSON report alone that it holds together, and recomputes its verdicts.

mod cases;
mod keys;
mod sets;
mod settings;
mod verdicts;
mod waivers;

use foldhash::{HashMap, HashSet};
use serde::Deserialize;
use tracelock_core::model::Kind;

use crate::json::wire::{CaseRow, EntityRow, MemberRow, Report};
use crate::json::{KINDS, ORIGINAL_SCHEMA, SCHEMA};

#[derive(Debug, thiserror::Error)]
pub enum NotAReport {
    #[error("it is not valid JSON: {0}")]
    Json(#[from] serde_json::Error),
    #[error("its `schema` is `{0}`, not `{SCHEMA}` or `{ORIGINAL_SCHEMA}`")]
    Schema(String),
}

#[derive(Debug, Default, serde::Serialize)]
pub struct Checked {
    pub entities: usize,
    pub cases: usize,
    pub violations: Vec<String>,
}

pub fn check(text: &str) -> Result<Checked, NotAReport> {
    let (repeated, report) = rayon::join(|| keys::repeated(text), || serde_json::from_str::<Report>(text));
    let mut violations: Vec<_> =
        repeated?.into_iter().map(|key| format!("an object has the key `{key}` twice")).collect();
    let schema = report.as_ref().map_or_else(|_| schema_of(text), |report| report.schema.to_string());
    if schema != SCHEMA && schema != ORIGINAL_SCHEMA {
        return Err(NotAReport::Schema(schema));
    }
    // To free a large report takes a sixth of the time, and no process checks more than a few.
    let report = match report {
        Ok(report) => &*Box::leak(Box::new(report)),
        Err(error) => {
            violations.push(format!("the report does not have the form of {schema}: {error}"));
            return Ok(Checked { violations, ..Checked::default() });
        }
    };

    let left_out = report.scope.iter().flat_map(|scope| &scope.left_out).map(|id| &**id).collect();
    let mut audit = Audit { report, left_out, entities: HashMap::default(), cases: HashMap::default(), violations };
    audit.index();
    let mut other = Audit { violations: Vec::new(), ..audit.clone() };
    rayon::join(
        || audit.check_sets(),
        || {
            other.check_cases();
            other.check_verdicts();
        },
    );
    let violations = [audit.violations, other.violations].concat();
    Ok(Checked { entities: audit.entities.len(), cases: audit.cases.len(), violations })
}

fn schema_of(text: &str) -> String {
    #[derive(Deserialize)]
    struct Head {
        schema: String,
    }
    let lenient = || Some(serde_json::from_str::<serde_json::Value>(text).ok()?["schema"].as_str()?.to_owned());
    serde_json::from_str::<Head>(text).ok().map(|head| head.schema).or_else(lenient).unwrap_or_default()
}

#[derive(Clone)]
struct Audit<'r> {
    report: &'r Report<'r>,
    entities: HashMap<&'r str, (Kind, &'r EntityRow<'r>)>,
    cases: HashMap<&'r str, &'r CaseRow<'r>>,
    /// What the report's scope hides. It may still own cases.
    left_out: HashSet<&'r str>,
    violations: Vec<String>,
}

/// Records a violation unless the condition holds.
macro_rules! require {
    ($audit:expr, $condition:expr, $($message:tt)+) => {
        if !$condition {
            $audit.violations.push(format!($($message)+));
        }
    };
}
use require;

impl<'r> Audit<'r> {
    fn rows(&self) -> impl Iterator<Item = (Kind, &'r EntityRow<'r>)> + use<'r> {
        let report = self.report;
        let lists =
            [&report.user_needs, &report.requirements, &report.mitigations, &report.risks, &report.test_methods];
        KINDS.into_iter().zip(lists).flat_map(|(kind, rows)| rows.iter().map(move |row| (kind, row)))
    }

    fn index(&mut self) {
        for (kind, row) in self.rows() {
            require!(self, self.entities.insert(&row.id, (kind, row)).is_none(), "{} is listed twice", row.id);
        }
        for row in &self.report.cases {
            require!(self, self.cases.insert(&row.case, row).is_none(), "{} is listed twice", row.case);
        }
    }

    fn is_verifiable(&self, id: &str) -> bool {
        self.entities.get(id).map_or(self.left_out.contains(id), |(kind, _)| kind.is_verifiable())
    }

    fn is_shared(&self, id: &str) -> bool {
        let allowed =
            self.report.policy.as_ref().is_some_and(|p| p.sharing != Some(tracelock_core::policy::Sharing::Exclusive));
        allowed && self.entities.get(id).map_or(self.left_out.contains(id), |(_, row)| row.shared)
    }

    fn is_tainted(&self, target: &str) -> bool {
        self.report.attribution.targets.get(target).is_some_and(|target| target.tainted.is_some())
    }

    /// Records a violation unless what the report `states` about `what` is `derived` from the rest of it.
    fn compare<T: PartialEq + serde::Serialize>(&mut self, what: impl FnOnce() -> String, stated: &T, derived: &T) {
        if stated != derived {
            let [stated, derived] = [stated, derived].map(|value| serde_json::to_value(value).unwrap_or_default());
            let differs = |key: &&String| stated.get(key) != derived.get(key);
            let keys =
                [&stated, &derived].into_iter().filter_map(|value| value.as_object()).flat_map(|object| object.keys());
            self.violations.push(match keys.into_iter().find(differs) {
                Some(key) => format!("{}: `{key}` is {}, but should be {}", what(), stated[key], derived[key]),
                None => format!("{} is {stated}, but should be {derived}", what()),
            });
        }
    }
}

fn owners<'r>(row: &'r CaseRow) -> impl Iterator<Item = &'r str> + Clone {
    row.owner.iter().chain(&row.owners).map(|owner| &**owner)
}

fn members<'r>(row: &'r EntityRow<'r>) -> &'r [MemberRow<'r>] {
    row.members.as_deref().unwrap_or_default()
}
