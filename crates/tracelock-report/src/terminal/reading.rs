//! What a run read, so that nothing is dropped in silence.

use std::io::{self, Write};

use jiff::Timestamp;
use tracelock_core::Assessment;
use tracelock_core::evidence::{Evidence, ReportFile, Stamp};
use tracelock_core::model::{Kind, Model};
use tracelock_core::text::{counted, listed};

use super::{BAD, BOLD, WARN, safe};
use crate::json::KINDS;

/// `3 files: 2 user needs, 7 requirements`.
pub fn model_line(model: &Model) -> String {
    let kinds = KINDS.into_iter().chain([Kind::Test, Kind::Plan, Kind::Configuration]);
    let counts = kinds.map(|kind| (kind, model.entities().filter(|(_, entity)| entity.kind == kind).count()));
    let present = counts.filter(|(kind, count)| *count > 0 || *kind == Kind::Requirement);
    format!(
        "{}: {}",
        counted(model.file_count, "file"),
        listed(present.map(|(kind, count)| counted(count, kind.noun())))
    )
}

/// `the plan TP-1, in CONF-1`, if the model is narrowed.
pub fn scope_line(model: &Model) -> Option<String> {
    let plan = model.lens.plan.map(|plan| format!("the plan {}", model[plan].id));
    let configuration =
        model.configuration_name(model.lens.configuration).map(|name| format!("the configuration {name}"));
    let requirements = counted(model.of_kind(Kind::Requirement).count(), "requirement");
    let tests = counted(model.of_kind(Kind::Test).count(), "test case");
    let tests = if model.has_tests() { format!(", judged by {tests}") } else { String::new() };
    model.lens.is_set().then(|| format!("{}: {requirements}{tests}", listed(plan.iter().chain(&configuration))))
}

/// `5 files: 18 cases in 5 targets`.
pub fn evidence_line(evidence: &Evidence) -> String {
    let (files, cases) = (counted(evidence.file_count(), "file"), counted(evidence.case_count(), "case"));
    let stored = Some(evidence.stored().count())
        .filter(|&count| count > 0)
        .map(|count| format!(" ({count} stored)"))
        .unwrap_or_default();
    let line = format!("{files}{stored}: {cases} in {}", counted(evidence.targets().len(), "target"));
    match evidence.passed_over.len() {
        0 => line,
        count => format!("{line}; {} passed over", counted(count, "file")),
    }
}

pub(crate) fn day(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d").to_string()
}

fn dated<'f>(files: impl Iterator<Item = &'f ReportFile>) -> String {
    let dates: Vec<_> = files.filter_map(|file| file.date).collect();
    match dates.iter().min().zip(dates.iter().max()).map(|(&first, &last)| (day(first), day(last))) {
        Some((first, last)) if first == last => format!("; dated {first}"),
        Some((first, last)) => format!("; dated {first} to {last}"),
        None => String::new(),
    }
}

fn stamps<'s>(stamps: impl IntoIterator<Item = &'s Stamp>) -> String {
    listed(stamps.into_iter().map(|(key, value)| format!("{key}={value}")))
}

/// The inputs of a gate. Files are named one by one if there are at most `limit`.
pub fn write_reading(out: &mut dyn Write, assessment: &Assessment, demands_lock: bool, limit: usize) -> io::Result<()> {
    let (evidence, options) = (assessment.evidence, assessment.attribution.options);
    let mut line = |name: &str, text: &str| writeln!(out, "{BOLD}{name:9}{BOLD:#}{}", safe(text));
    line("model", &model_line(assessment.model))?;
    scope_line(assessment.model).map_or(Ok(()), |scope| line("scope", &scope))?;
    line("evidence", &format!("{}{}", evidence_line(evidence), dated(evidence.files.iter())))?;
    if evidence.files.len() + evidence.passed_over.len() <= limit {
        for file in evidence.files.iter().filter(|file| !file.is_about_others) {
            let stored = if file.stored.is_some() { " (stored)" } else { "" };
            line("", &format!("  {:10}  {}{stored}", file.date.map(day).unwrap_or_default(), file.path))?;
        }
        evidence.passed_over.iter().try_for_each(|path| line("", &format!("  passed over {path}")))?;
    }
    for feed in &evidence.feeds {
        let files = || evidence.files_of(feed);
        let lane = if options.lane.excludes(feed) { "; out of lane" } else { "" };
        line("feed", &format!("{}: {}{}{lane}", feed.name, counted(files().count(), "file"), dated(files())))?;
    }
    if let Some(as_of) = evidence.as_of {
        line("as of", &day(as_of))?;
    }
    let found = evidence.stamps();
    let builds = Some(stamps(found.iter().copied()))
        .filter(|list| !list.is_empty())
        .unwrap_or_else(|| "no result is stamped".into());
    match stamps(&options.current_build).as_str() {
        "" => line("builds", &builds)?,
        current => line("builds", &format!("{builds}; the current one is {current}"))?,
    }
    for (key, _) in options.current_build.iter().filter(|(key, _)| found.iter().all(|(known, _)| known != key)) {
        line(
            "",
            &format!(
                "no result is stamped with `{key}`, so all{} are taken to be of that build",
                if evidence.stored().next().is_some() { " that are not stored" } else { "" }
            ),
        )?;
    }
    if options.lane.is_set() {
        let targets = options.lane.targets.as_ref().map(|targets| counted(targets.len(), "target"));
        line("lane", &listed(options.lane.name.iter().chain(&targets)))?;
    }
    options.annotated.iter().try_for_each(|annotated| line("code", &crate::annotations::line(annotated)))?;
    for source in crate::documents::summary_lines(assessment) {
        line("source", &source)?;
    }
    for component in &options.components {
        line("lock", &format!("{}: {}", component.source.path, counted(component.locked.len(), "requirement")))?;
    }
    let lock = match assessment.attribution.lock {
        None if !options.components.is_empty() => {
            match assessment
                .model
                .of_kind(Kind::Requirement)
                .filter(|(id, _)| !assessment.attribution.is_covered(*id))
                .count()
            {
                0 => return Ok(()),
                count => {
                    format!("none for {}, so a rewording of those goes unnoticed", counted(count, "other requirement"))
                }
            }
        }
        Some(lock) => {
            let texts = match &lock.content.texts {
                Some(texts) => counted(texts.len(), "text"),
                None => "no fingerprints, so a rewording goes unnoticed until it is locked again".into(),
            };
            format!("{}: {}, {texts}", lock.source.path, counted(lock.content.case_count(), "case"))
        }
        None if evidence.file_count() > 0
            && evidence.files.iter().all(|file| file.stored.is_some())
            && demands_lock =>
        {
            "none".into()
        }
        None if demands_lock => "none, so a rewording goes unnoticed".into(),
        None => "not checked (--no-lock), so a deleted test or a rewording goes unnoticed".into(),
    };
    line("lock", &lock)
}

/// What readers passed over and, if `with_losses`, what is missing or could not be read.
pub fn write_evidence_problems(out: &mut dyn Write, evidence: &Evidence, with_losses: bool) -> io::Result<()> {
    const SHOWN: usize = 20;
    let of_feeds = evidence
        .feeds
        .iter()
        .filter(|_| with_losses)
        .flat_map(|feed| feed.problems.iter().map(|problem| problem.describe(feed)));
    let of_targets = evidence.targets().iter().filter(|_| with_losses).filter_map(|target| target.describe_lack());
    let mut remarks =
        of_feeds.chain(of_targets).chain(evidence.files.iter().flat_map(|file| file.remarks.iter().cloned()));
    for remark in remarks.by_ref().take(SHOWN) {
        writeln!(out, "{WARN}warning{WARN:#}: {}", safe(&remark))?;
    }
    if let more @ 1.. = remarks.count() {
        writeln!(out, "… and {more} more about the evidence")?;
    }
    let mut said = foldhash::HashSet::default();
    for loss in evidence.targets().iter().filter(|_| with_losses).flat_map(|target| target.losses()) {
        let (message, file) = (loss.worst().message(), &evidence[loss.worst().report].path);
        if !said.insert((message, file)) {
            continue;
        }
        let place = if message.starts_with(file) { String::new() } else { format!("{file}: ") };
        writeln!(out, "{BAD}unreadable{BAD:#}: {}{}", safe(&place), safe(message))?;
    }
    Ok(())
}
