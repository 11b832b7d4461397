//! Findings as text, JSON and JUnit.

use std::io::{self, Write};

use foldhash::HashMap;
use tracelock_core::Text;
use tracelock_core::evidence::Status;
use tracelock_core::findings::{Family, Finding, Severity};
use tracelock_core::gate::Explanation;
use tracelock_core::lock::Drift;
use tracelock_core::source::Place;
use tracelock_core::text::counted;
use tracelock_junit::{Case, Suite};

use crate::gate::write_explanation;

use crate::json::objects::objects;
use crate::json::wire::Str;
use crate::terminal::{BAD, BOLD, DIM, WARN, safe};

objects! {
    /// One thing that is wrong with a model, a lock or the evidence's attribution.
    pub struct FindingRow<'a> {
        severity: Severity,
        code: Str<'a>,
        message: Str<'a>,
        /// Empty if it is about no entity.
        entity: Str<'a>,
        path: Str<'a>,
        /// The same as `path`.
        file: Str<'a>,
        /// From 1; 0 if unknown.
        line: u32,
        column: u32,
        fix: Str<'a>,
        /// The code that another tool has for it.
        alias: Option<Str<'a>>,
        case?: Option<Str<'a>>,
    }
}

impl<'a> FindingRow<'a> {
    fn new(
        code: &'a str,
        message: &'a str,
        fix: &'a str,
        entities: &'a [Text],
        case: Option<&'a str>,
        place: Option<&'a Place>,
    ) -> Self {
        Self {
            severity: Severity::Error,
            code: code.into(),
            message: message.into(),
            entity: entities.first().map_or("", |id| id.as_str()).into(),
            path: place.map_or("", |place| &place.file).into(),
            file: place.map_or("", |place| &place.file).into(),
            line: place.map_or(0, |place| place.line),
            column: place.map_or(0, |place| place.column),
            fix: fix.into(),
            alias: None,
            case: case.map(Into::into),
        }
    }
}

pub fn row(finding: &Finding) -> FindingRow<'_> {
    let Finding { rule, alias, severity, message, fix, place, entities, case, .. } = finding;
    let row = FindingRow::new(rule.name, message, fix, entities, case.as_deref(), place.as_ref());
    FindingRow { severity: *severity, alias: alias.map(Into::into), ..row }
}

fn place(finding: &Finding) -> String {
    finding.place.as_ref().map(|place| format!("{}: ", safe(&place.to_string()))).unwrap_or_default()
}

/// Writes at most `limit` findings of each code, and says how many more there are.
pub fn write_text<'f>(
    out: &mut dyn Write,
    findings: impl IntoIterator<Item = &'f Finding>,
    limit: usize,
) -> io::Result<()> {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    for finding in findings {
        let count = counts.entry(finding.rule.name).or_default();
        *count += 1;
        if *count <= limit {
            let (style, severity, code) =
                (if finding.is_error() { BAD } else { WARN }, finding.severity, finding.rule.name);
            let alias = finding.alias.map(|alias| format!(" [{alias}]")).unwrap_or_default();
            writeln!(
                out,
                "{BOLD}{}{BOLD:#}{style}{severity}{style:#}: [{code}]{alias} {}",
                place(finding),
                safe(&finding.message)
            )?;
            writeln!(out, "  {DIM}fix:{DIM:#} {}", safe(&finding.fix))?;
        }
    }
    write_left_out(out, counts, limit)
}

pub(crate) fn write_left_out(out: &mut dyn Write, counts: HashMap<&str, usize>, limit: usize) -> io::Result<()> {
    let mut left_out: Vec<_> = counts.into_iter().filter(|(_, count)| *count > limit).collect();
    left_out.sort_unstable();
    left_out.into_iter().try_for_each(|(code, count)| writeln!(out, "… and {} more [{code}]", count - limit))
}

/// Writes each drift, and then how many there are.
pub fn write_drift(out: &mut dyn Write, drift: &[Drift]) -> io::Result<()> {
    for Drift { code, explanation } in drift {
        write!(out, "{BAD}[{code}]{BAD:#}")?;
        write_explanation(out, explanation)?;
        writeln!(out, "  {DIM}next:{DIM:#} {}", safe(&explanation.next_step))?;
    }
    writeln!(out, "{} with the sets", counted(drift.len(), "problem"))
}

pub fn drift_row(Drift { code, explanation }: &Drift) -> FindingRow<'_> {
    let Explanation { entities, case, place, cause, next_step } = explanation;
    FindingRow::new(code, cause, next_step, entities, case.as_deref(), place.as_ref())
}

/// `2 errors, 1 warning`.
pub fn tally(findings: &[Finding]) -> String {
    let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
    let notes =
        Some(count(Severity::Info)).filter(|&count| count > 0).map(|count| format!(", {}", counted(count, "note")));
    format!(
        "{}, {}{}",
        counted(count(Severity::Error), "error"),
        counted(count(Severity::Warning), "warning"),
        notes.unwrap_or_default()
    )
}

/// One case for each family of checks, so that a model's own validation can be evidence. `trips` are the other
/// reasons why it failed.
pub fn write_junit(out: &mut dyn Write, findings: &[Finding], trips: &[String]) -> io::Result<()> {
    const SUITE: &str = "rr.validate";
    let families = Family::ALL.iter().filter(|family| {
        **family < Family::Evidence || findings.iter().any(|f| f.is_error() && f.rule.family == **family)
    });
    let errors = |family: &Family| {
        let errors = findings.iter().filter(|f| f.is_error() && f.rule.family == *family);
        errors.map(|f| format!("{}[{}] {}", place(f), f.rule.name, safe(&f.message))).collect::<Vec<_>>()
    };
    let denied = (!trips.is_empty()).then(|| ("denied", trips.to_vec()));
    let cases = families.map(|family| (family.name(), errors(family))).chain(denied).map(|(name, lines)| {
        Case::new(SUITE, name, if lines.is_empty() { Status::Passed } else { Status::Failed }, &lines.join("\n"))
    });
    out.write_all(tracelock_junit::report(&[Suite { name: SUITE.into(), cases: cases.collect() }]).as_bytes())
}
