//! Text for people. Styles are always written; the stream drops them where they are not wanted.

pub mod lock;
mod reading;

use std::borrow::Cow;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
pub(crate) use reading::day;
pub use reading::{evidence_line, model_line, scope_line, write_evidence_problems, write_reading};
use tracelock_core::Assessment;
use tracelock_core::gaps::Gap;
use tracelock_core::members::State;
use tracelock_core::model::Kind;
use tracelock_core::text::{counted, is_unprintable};
use tracelock_core::verdict::Verdict;

use crate::json::{self, KINDS};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// `text` on one line, with nothing in it that a terminal would act on or that would reorder it.
pub fn safe(text: &str) -> Cow<'_, str> {
    // GitHub's runner takes a line such as `::error::…` for a command.
    let is_command = text.strip_prefix("::").is_some_and(|rest| rest.contains("::"));
    if !is_command && !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let shown = |c: char| if is_unprintable(c) { c.escape_default().to_string() } else { c.into() };
    Cow::Owned(is_command.then(|| "\\".into()).into_iter().chain(text.chars().map(shown)).collect())
}

fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Verified => GOOD,
        Verdict::Invalid | Verdict::Failed => BAD,
        _ => WARN,
    }
}

/// Each entity with its verdict, then the gaps.
pub fn write_report(out: &mut dyn Write, assessment: &Assessment, gaps: &[Gap], title: &str) -> io::Result<()> {
    let model = assessment.model;
    let judged = model.shown().filter(|(_, entity)| entity.kind.is_judged());
    let width = judged.map(|(_, entity)| entity.id.chars().count()).max().unwrap_or(0).min(40);
    writeln!(out, "{BOLD}{}{BOLD:#}", safe(title))?;
    for kind in KINDS.into_iter().filter(|&kind| model.of_kind(kind).next().is_some()) {
        writeln!(out, "\n{BOLD}{}s{BOLD:#}", kind.noun())?;
        for (id, entity) in model.of_kind(kind) {
            let (style, set) = (style(assessment.verdict(id)), assessment.tally(id));
            write!(
                out,
                "  {style}{:14}{style:#}  {:width$}  {}",
                assessment.status(id),
                safe(&entity.id),
                safe(entity.title())
            )?;
            match set.members {
                0 => writeln!(out)?,
                members => writeln!(out, " {DIM}({} of {members} passed){DIM:#}", set.count(State::Passed))?,
            }
        }
    }
    for (index, line) in crate::documents::summary_lines(assessment).enumerate() {
        if index == 0 {
            writeln!(out, "\n{BOLD}sources{BOLD:#}")?;
        }
        writeln!(out, "  {}", safe(&line))?;
    }
    for (index, (case, result, measurement)) in assessment.evidence.measurements().enumerate() {
        if index == 0 {
            writeln!(out, "\n{BOLD}measurements{BOLD:#}")?;
        }
        let rig = result.facts.rig.as_ref().map(|rig| format!(" on {rig}")).unwrap_or_default();
        let limit = measurement
            .limit
            .as_ref()
            .zip(measurement.margin.as_ref())
            .map(|(limit, margin)| format!(", limit {limit}, margin {margin}"));
        let line = format!(
            "{}{rig}: {} {}{}",
            assessment.evidence.key(case),
            measurement.name,
            measurement.value,
            limit.unwrap_or_default()
        );
        writeln!(out, "  {}", safe(&line))?;
    }
    let yielded = assessment.evidence.cases().filter_map(|(_, case)| Some((case, case.worst().yielded_to()?)));
    for (index, (case, other)) in yielded.enumerate() {
        if index == 0 {
            writeln!(out, "\n{BOLD}skipped, and run elsewhere{BOLD:#}")?;
        }
        writeln!(out, "  {} has the result of {}", safe(&assessment.evidence.key(case)), safe(other))?;
    }
    if !gaps.is_empty() {
        writeln!(out, "\n{BOLD}gaps{BOLD:#}")?;
    }
    for gap in gaps {
        let entity = if gap.entity.is_empty() { String::new() } else { format!("{}: ", safe(&gap.entity)) };
        let lane = if gap.out_of_lane { " (out of lane)" } else { "" };
        writeln!(out, "  [{}] {entity}{}{lane}", gap.kind, safe(&gap.message))?;
    }
    Ok(())
}

/// `5 of 7 requirements verified (1 FAILED, 1 INCOMPLETE); 2 gaps`.
pub fn summary_line(assessment: &Assessment, gaps: usize) -> String {
    let mut counts = [0usize; Verdict::ALL.len()];
    assessment.model.of_kind(Kind::Requirement).for_each(|(id, _)| counts[assessment.verdict(id) as usize] += 1);
    let open = Verdict::ALL.iter().zip(counts).filter(|(verdict, count)| **verdict != Verdict::Verified && *count > 0);
    let open: Vec<_> = open.map(|(verdict, count)| format!("{count} {verdict}")).collect();
    let open = if open.is_empty() { String::new() } else { format!(" ({})", open.join(", ")) };
    let summary = json::summary(assessment, gaps);
    let shared =
        if summary.test_cases_shared == 0 { String::new() } else { format!(" ({} shared)", summary.test_cases_shared) };
    format!(
        "{} of {} verified{open}; {} of {} owned{shared}; {}",
        summary.requirements_verified,
        counted(summary.requirements, "requirement"),
        summary.test_cases_owned,
        counted(summary.test_cases, "case"),
        counted(gaps, "gap")
    )
}
