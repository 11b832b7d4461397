//! Holds the results of a real run against the worksheet, and against a run from before the rewrite.

use foldhash::HashSet;
use schemars::JsonSchema;
use serde::Serialize;
use tracelock_core::evidence::{Case, Evidence};
use tracelock_core::findings::Severity;
use tracelock_core::label;
use tracelock_core::model::Model;
use tracelock_core::order::natural;
use tracelock_core::text::listed;
use tracelock_project::{Error, Project, Request};

use crate::worksheet::{Entry, Opened};

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Verification {
    pub passed: bool,
    /// The decided cases, and how many of them declare exactly their owner.
    pub decided: usize,
    pub verified: usize,
    /// The other cases of the baseline that declare what they did.
    pub unchanged: usize,
    /// The cases that the baseline does not have.
    pub new: usize,
    pub remarks: Vec<Remark>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Remark {
    pub severity: Severity,
    pub case: String,
    pub message: String,
    pub expected: Vec<String>,
    /// Null if the case has no result.
    pub found: Option<Vec<String>>,
}

pub struct Options<'a> {
    pub baseline: &'a [std::path::PathBuf],
    /// A case of a target that did not run at all is only a warning.
    pub allow_missing: bool,
}

/// Also returns the evidence, and a warning for each path that holds none.
pub fn verify(
    project: &Project,
    request: &Request,
    opened: &Opened,
    options: &Options,
) -> Result<(Verification, Evidence, Vec<String>), Error> {
    let loaded = opened.model(project, request)?;
    let model = loaded.as_ref().map(|loaded| &loaded.model);
    let read = |request: &Request| crate::despite_empty_paths(request, |it| project.evidence(it, model));
    let read_baseline =
        || read(&Request { evidence: options.baseline.to_vec(), build_events: Vec::new(), ..request.clone() });
    let (evidence, baseline) = rayon::join(|| read(request), || (!options.baseline.is_empty()).then(read_baseline));
    let ((evidence, mut warnings), (baseline, of_baseline)) = (evidence?, baseline.transpose()?.unzip());
    warnings.extend(of_baseline.into_iter().flatten());
    for (flag, read) in [("--evidence", &evidence)].into_iter().chain(baseline.iter().map(|it| ("--baseline", it))) {
        let wants_labels = opened.worksheet.groups.iter().any(|group| !label::is_pseudo(&group.target));
        if wants_labels && read.targets().iter().all(|target| label::is_pseudo(&target.label)) {
            return Err(Error::Usage(format!(
                "the worksheet's cases belong to build targets, and {flag} names none; keep the results in a directory called bazel-testlogs or testlogs"
            )));
        }
    }
    let mut check =
        Check { evidence: &evidence, baseline: baseline.as_ref(), model, options, outcome: Verification::default() };
    let mut decided = HashSet::default();
    for (entry, owner) in opened.worksheet.entries().filter_map(|entry| Some((entry, entry.decision()?))) {
        check.decided(entry, &owner);
        decided.insert((entry.group.target.as_str(), entry.case.path.as_str()));
    }
    baseline.iter().for_each(|baseline| check.others(baseline, &decided));
    let mut outcome = check.outcome;
    outcome.remarks.sort_by_key(|remark| remark.severity);
    outcome.passed = outcome.remarks.iter().all(|remark| remark.severity != Severity::Error);
    Ok((outcome, evidence, warnings))
}

struct Check<'a> {
    evidence: &'a Evidence,
    baseline: Option<&'a Evidence>,
    model: Option<&'a Model>,
    options: &'a Options<'a>,
    outcome: Verification,
}

fn declared(case: &Case) -> Vec<&str> {
    let mut ids: Vec<_> = case.tags().iter().map(|tag| tag.as_str()).collect();
    ids.sort_by(|a, b| natural(a, b));
    ids
}

fn find<'e>(evidence: &'e Evidence, target: &str, path: &str) -> Option<&'e Case> {
    evidence.find(target, path).map(|id| &evidence[id])
}

impl Check<'_> {
    fn remark(&mut self, severity: Severity, case: String, message: &str, expected: &[&str], found: Option<&[&str]>) {
        let owned = |ids: &[&str]| ids.iter().map(|id| id.to_string()).collect();
        self.outcome.remarks.push(Remark {
            severity,
            case,
            message: message.into(),
            expected: owned(expected),
            found: found.map(owned),
        });
    }

    fn missing(&mut self, target: &str, case: String, what: &str, expected: &[&str]) {
        match self.options.allow_missing && self.evidence.target(target).is_none() {
            true => self.remark(Severity::Warning, case, "not verified: its target has no result file", expected, None),
            false => {
                self.remark(Severity::Error, case, &format!("{what} has no result in the evidence"), expected, None)
            }
        }
    }

    fn decided(&mut self, entry: Entry, owner: &[&str]) {
        let (target, path) = (&entry.group.target, &entry.case.path);
        self.outcome.decided += 1;
        let Some(case) = find(self.evidence, target, path) else {
            return self.missing(target, entry.key(), "a decided case", owner);
        };
        let found = declared(case);
        let before = self.baseline.and_then(|baseline| find(baseline, target, path));
        let was_tagged = before.map_or(!entry.group.tags.is_empty(), |case| !case.tags().is_empty());
        let claimants = self.model.map(|model| tracelock_project::claims::claimants(model, target, path));
        let (severity, message) = if found == owner {
            self.outcome.verified += 1;
            let others = listed(claimants.iter().flatten().filter(|id| !owner.contains(id)));
            if others.is_empty() {
                return;
            }
            (
                Severity::Info,
                format!("it declares its owner, but claims of {others} pick it, and a claim overrules a tag"),
            )
        } else if found.is_empty() && !was_tagged {
            let standing = match claimants {
                None => "",
                Some(claimants) if claimants == owner => "; they pick it for exactly its owner",
                Some(_) => "; it is pending an edit of the model",
            };
            (Severity::Info, format!("it has no tag, and counts only through claims{standing}"))
        } else {
            (Severity::Error, "a decided case does not declare exactly its owner".into())
        };
        self.remark(severity, entry.key(), &message, owner, Some(&found));
    }

    fn others(&mut self, baseline: &Evidence, decided: &HashSet<(&str, &str)>) {
        const LOST: &str = "a case of the baseline";
        let evidence = self.evidence;
        for target in baseline.targets() {
            let label = target.label.as_str();
            for before in baseline.cases_of(target).iter().filter(|case| !decided.contains(&(label, &*case.path))) {
                let (key, expected) = (|| baseline.key(before), declared(before));
                match find(evidence, label, &before.path).map(declared) {
                    None => self.missing(label, key(), LOST, &expected),
                    Some(found) if found == expected => self.outcome.unchanged += 1,
                    Some(found) => self.remark(
                        Severity::Error,
                        key(),
                        "an undecided case declares other ids than before",
                        &expected,
                        Some(&found),
                    ),
                }
            }
            // Its ids are those of the run's cases, which the decisions change.
            let now = || evidence.target(label).into_iter().flat_map(|target| &target.scoped);
            for before in target.scoped.iter().filter(|before| now().all(|result| result.path != before.path)) {
                self.missing(label, baseline.key(before), LOST, &declared(before));
            }
        }
        self.outcome.new =
            evidence.cases().filter(|(_, case)| find(baseline, evidence.label(case), &case.path).is_none()).count();
    }
}
