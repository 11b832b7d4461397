//! What `coverage-lock` prints.

use std::io::{self, Write};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tracelock_core::findings::Finding;
use tracelock_core::lock::coverage::{Comparison, Component, Line, Sign, Topic};
use tracelock_core::text::counted;

use crate::findings::{self, FindingRow};
use crate::json::objects::objects;
use crate::json::wire::Str;
use crate::terminal::{BAD, GOOD, WARN, safe};
use crate::{Sink, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Holds,
    Fails,
    Written,
    Unchanged,
    /// An update has written nothing.
    Refused,
}

pub struct Row<'a> {
    pub outcome: Outcome,
    pub component: &'a Component,
    pub comparison: &'a Comparison<'a>,
    /// Why the lock could not be read.
    pub problems: &'a [Finding],
}

impl Row<'_> {
    /// Against a lock that could not be read all is new, which says nothing.
    fn lines(&self) -> impl Iterator<Item = &Line> + Clone {
        let shows_drift = self.problems.is_empty() && self.outcome != Outcome::Refused;
        self.comparison.lines.iter().filter(move |line| shows_drift || line.sign == Sign::Unfit)
    }

    fn problems(&self) -> &[Finding] {
        if self.outcome == Outcome::Fails { self.problems } else { &[] }
    }

    fn tests(&self) -> usize {
        self.comparison
            .updated
            .iter()
            .flat_map(|it| &it.tests)
            .map(|test| &test.uid)
            .collect::<foldhash::HashSet<_>>()
            .len()
    }

    fn remedy(&self) -> String {
        let has = |topic| self.lines().any(|line| line.sign == Sign::Unfit && line.topic == topic);
        let drift = self.lines().filter(|line| line.sign != Sign::Unfit && self.outcome == Outcome::Fails).count();
        let steps = [
            (has(Topic::Run), "repeat each run that went wrong".into()),
            (has(Topic::Result), "make each traced test run and pass".into()),
            (
                has(Topic::Account),
                "give each traced test a `given` and a `then`, or a `test-spec` that --test-spec lists".into(),
            ),
            (drift > 0, format!("review {}, then run {}", counted(drift, "difference"), self.component.update)),
            (
                self.component.requirements.is_empty(),
                "the component has no requirement; check --model and --own-requirements".into(),
            ),
            (!self.problems().is_empty(), "it cannot be read".into()),
        ];
        let steps: Vec<String> = steps.into_iter().filter_map(|(applies, step)| applies.then_some(step)).collect();
        if steps.is_empty() { "another lock cannot be updated".into() } else { steps.join("; ") }
    }
}

pub fn write_text(out: &mut dyn Write, row: &Row) -> io::Result<()> {
    findings::write_text(out, row.problems(), usize::MAX)?;
    row.lines().try_for_each(|line| writeln!(out, "{}", safe(&line.to_string())))?;
    let size =
        || format!("{}, {}", counted(row.component.requirements.len(), "requirement"), counted(row.tests(), "test"));
    if row.component.requirements.is_empty() && matches!(row.outcome, Outcome::Written | Outcome::Unchanged) {
        writeln!(out, "{WARN}warning{WARN:#}: {}", safe(&row.remedy()))?;
    }
    let (style, state, detail) = match row.outcome {
        Outcome::Holds => (GOOD, "holds", size()),
        Outcome::Written => (GOOD, "is written", size()),
        Outcome::Unchanged => (GOOD, "is up to date", size()),
        Outcome::Fails => (BAD, "does not hold", row.remedy()),
        Outcome::Refused => (BAD, "is left as it is", row.remedy()),
    };
    writeln!(out, "{style}{} {state}{style:#}: {}", safe(&row.component.source.path), safe(&detail))
}

objects! {
    #[schemars(title = "tracelock/coverage-check/v1")]
    pub struct Check<'a> {
        schema: Str<'a>,
        locks: Vec<LockRow<'a>>,
        warnings: Vec<FindingRow<'a>>,
    }

    pub struct LockRow<'a> {
        path: Str<'a>,
        outcome: Outcome,
        requirements: usize,
        tests: usize,
        /// Why the lock could not be read.
        problems: Vec<FindingRow<'a>>,
        drift: Vec<DriftRow<'a>>,
    }

    pub struct DriftRow<'a> {
        sign: Sign,
        topic: Topic,
        requirement: Option<Str<'a>>,
        uid: Option<Str<'a>>,
        what: Str<'a>,
        place: Option<String>,
    }
}

fn lock_row<'a>(row: &'a Row) -> LockRow<'a> {
    let drift = row.lines().map(|line| DriftRow {
        sign: line.sign,
        topic: line.topic,
        requirement: (!line.requirement.is_empty()).then(|| line.requirement.as_str().into()),
        uid: line.uid.as_deref().map(Into::into),
        what: line.what.as_str().into(),
        place: line.place.as_ref().map(ToString::to_string),
    });
    LockRow {
        path: (&*row.component.source.path).into(),
        outcome: row.outcome,
        requirements: row.component.requirements.len(),
        tests: row.tests(),
        problems: row.problems().iter().map(findings::row).collect(),
        drift: drift.collect(),
    }
}

pub fn write_json(out: &mut Sink, rows: &[Row], warnings: &[Finding]) -> io::Result<()> {
    let (locks, warnings) = (rows.iter().map(lock_row).collect(), warnings.iter().map(findings::row).collect());
    json::write(out, &Check { schema: "tracelock/coverage-check/v1".into(), locks, warnings })
}
