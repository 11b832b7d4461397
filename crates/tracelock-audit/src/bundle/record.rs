//! `bundle.json`: what a bundle says of itself. Bundles are kept for years, so fields are only ever added.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tracelock_core::gate::Gate;
use tracelock_core::text::{counted, listed};
use tracelock_input::files::as_argument;
use tracelock_project::documents::Access;
use tracelock_project::{Error, LockChoice, Replay, Request};
use tracelock_report::terminal::{BAD, GOOD, safe};

pub const SCHEMA: &str = "tracelock/bundle/v1";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "tracelock/bundle/v1")]
pub struct Record {
    pub schema: String,
    pub tool_version: String,
    /// Null outside a git repository, or before its first commit.
    pub commit: Option<String>,
    /// No tracked file differed from the commit, and it held every bundled file that is no result.
    pub clean: Option<bool>,
    #[serde(flatten)]
    pub outcome: Outcome,
    pub assessment: Assessed,
}

/// What `verify` recomputes, beside the reports.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Outcome {
    /// `KEY=VALUE`, for each stamp that a result has.
    pub builds: Vec<String>,
    pub gate: GateOutcome,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GateOutcome {
    pub passed: bool,
    pub in_scope: usize,
    pub verified: usize,
    pub waived: usize,
    pub deferred: usize,
    pub out_of_scope: usize,
    /// The shortfalls that the baseline lists, and the others.
    pub accepted: usize,
    pub shortfalls: usize,
}

/// How to assess the bundled files. The fields up to `baseline` are the flags of `gate`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Assessed {
    pub settings: Option<String>,
    pub model: Vec<String>,
    pub evidence: Vec<String>,
    pub evidence_format: Vec<String>,
    pub build_events: Vec<String>,
    #[schemars(with = "Option<String>")]
    pub as_of: Option<Timestamp>,
    pub sets_lock: Option<String>,
    pub no_lock: bool,
    pub test_spec: BTreeMap<String, String>,
    pub config: Option<String>,
    pub plan: Option<String>,
    pub strict: bool,
    pub current_build: BTreeMap<String, String>,
    pub lane: Option<String>,
    pub lane_targets: Option<String>,
    pub baseline: Option<String>,
    /// The directory in the bundle that the paths start from.
    pub directory: String,
    /// The times of the result files that a verdict depends on.
    #[schemars(with = "BTreeMap<String, String>")]
    pub dates: BTreeMap<String, Timestamp>,
    /// Where the project lay, if a verdict depends on the absolute paths in its results.
    pub workspace: Option<String>,
}

impl Assessed {
    /// `place` gives the path that stands for one of the request's.
    pub(super) fn of(
        request: &Request,
        settings: Option<&PathBuf>,
        mut place: impl FnMut(&PathBuf) -> PathBuf,
    ) -> Self {
        let mut one = |path: &PathBuf| as_argument(&place(path));
        Self {
            settings: settings.map(&mut one),
            model: request.model.iter().map(&mut one).collect(),
            evidence: request.evidence.iter().map(&mut one).collect(),
            evidence_format: request.formats.iter().map(|format| format.name().into()).collect(),
            build_events: request.build_events.iter().map(&mut one).collect(),
            sets_lock: if let LockChoice::Path(path) = &request.lock { Some(one(path)) } else { None },
            no_lock: request.lock == LockChoice::None,
            test_spec: request.specifications.iter().map(|(label, path)| (label.clone(), one(path))).collect(),
            config: request.configuration.clone(),
            plan: request.plan.clone(),
            strict: request.strict,
            current_build: request
                .current_build
                .iter()
                .map(|(key, value)| (key.to_string(), value.to_string()))
                .collect(),
            lane: request.lane.clone(),
            lane_targets: request.lane_targets.as_ref().map(&mut one),
            baseline: request.baseline.as_ref().map(&mut one),
            ..Self::default()
        }
    }

    /// Nothing in it starts a program or uses the network.
    pub(super) fn request(&self) -> Result<Request, Error> {
        let paths = |paths: &[String]| paths.iter().map(PathBuf::from).collect();
        let format = |name: &String| {
            tracelock_evidence::formats::named(name)
                .ok_or_else(|| Error::Usage(format!("`{name}` is no result format")))
        };
        Ok(Request {
            model: paths(&self.model),
            evidence: paths(&self.evidence),
            formats: self.evidence_format.iter().map(format).collect::<Result<_, _>>()?,
            build_events: paths(&self.build_events),
            as_of: self.as_of,
            lock: match &self.sets_lock {
                _ if self.no_lock => LockChoice::None,
                Some(path) => LockChoice::Path(path.into()),
                None => LockChoice::Configured,
            },
            specifications: self.test_spec.iter().map(|(label, path)| (label.clone(), path.into())).collect(),
            configuration: self.config.clone(),
            plan: self.plan.clone(),
            strict: self.strict,
            current_build: self.current_build.iter().map(|(key, value)| (key.into(), value.into())).collect(),
            lane: self.lane.clone(),
            lane_targets: self.lane_targets.as_ref().map(Into::into),
            baseline: self.baseline.as_ref().map(Into::into),
            documents: Some(Access::Offline),
            replay: Some(Replay { dates: self.dates.clone(), workspace: self.workspace.clone().unwrap_or_default() }),
            ..Request::default()
        })
    }

    /// What narrows the gate, or lets more through it.
    fn limits(&self) -> String {
        let named = [("config", &self.config), ("plan", &self.plan), ("lane", &self.lane)];
        let named = named.into_iter().chain([("lane-targets", &self.lane_targets), ("baseline", &self.baseline)]);
        let named = named.chain([("sets-lock", &self.sets_lock)]).filter_map(|(flag, it)| Some((flag, it.as_ref()?)));
        let lists = [("model", &self.model), ("evidence", &self.evidence), ("evidence-format", &self.evidence_format)];
        let lists = lists.into_iter().flat_map(|(flag, values)| values.iter().map(move |value| (flag, value)));
        let flags = lists.chain(named).map(|(flag, value)| format!("--{flag} {value}"));
        flags.chain(self.no_lock.then(|| "--no-lock".into())).collect::<Vec<_>>().join(" ")
    }
}

impl Outcome {
    pub(super) fn of(gate: &Gate) -> Self {
        Self {
            builds: gate
                .assessment
                .evidence
                .stamps()
                .into_iter()
                .map(|(key, value)| format!("{key}={value}"))
                .collect(),
            gate: GateOutcome {
                passed: gate.passes(),
                in_scope: gate.in_scope,
                verified: gate.verified,
                waived: gate.waived.len(),
                deferred: gate.deferred.len(),
                out_of_scope: gate.out_of_scope.len(),
                accepted: gate.accepted.len(),
                shortfalls: gate.shortfalls.len(),
            },
        }
    }
}

impl Record {
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let (Outcome { builds, gate }, assessed) = (&self.outcome, &self.assessment);
        let tree = if self.clean == Some(true) { "with a clean tree" } else { "with changes that were not committed" };
        let current = listed(assessed.current_build.iter().map(|(key, value)| format!("{key}={value}")));
        let lines = [
            ("made by", format!("tracelock {}", self.tool_version)),
            ("commit", self.commit.as_ref().map_or("none".into(), |commit| format!("{commit}, {tree}"))),
            ("builds", if builds.is_empty() { "no result is stamped".into() } else { listed(builds) }),
            ("current", current),
            ("as of", assessed.as_of.map(|time| time.strftime("%Y-%m-%d").to_string()).unwrap_or_default()),
            ("limits", assessed.limits()),
        ];
        for (label, text) in lines.iter().filter(|(_, text)| !text.is_empty()) {
            writeln!(out, "{label:8} {}", safe(text))?;
        }
        let others = [(gate.waived, "waived"), (gate.deferred, "deferred"), (gate.out_of_scope, "out of scope")];
        let others = others.into_iter().filter(|it| it.0 > 0).map(|(count, what)| format!(", {count} {what}"));
        let shortfalls =
            [(gate.accepted, "the baseline accepts "), (gate.shortfalls, "")].into_iter().filter(|it| it.0 > 0);
        let rest: String =
            others.chain(shortfalls.map(|(count, lead)| format!("; {lead}{}", counted(count, "shortfall")))).collect();
        let (style, word) = if gate.passed { (GOOD, "passed") } else { (BAD, "FAILED") };
        writeln!(
            out,
            "gate     {style}{word}{style:#}: {} of {} verified{rest}",
            gate.verified,
            counted(gate.in_scope, "requirement")
        )
    }
}
