//! What a reviewer would miss in the model and its evidence. The same project always gives the same answer.

use std::collections::HashSet;

use tracelock_core::findings::{self, Finding};
use tracelock_core::gaps::{Gap, GapKind};
use tracelock_core::model::{Entity, Field, Kind, Lifecycle, Model, NoteKind};
use tracelock_core::text::counted;

use crate::wording::Words;
use crate::{Answer, Context, Note, Proposal, Severity};

const MOST_PROPOSALS: usize = 500;

pub fn completeness(context: &Context) -> Answer {
    let model = context.assessment.model;
    let mut found = findings::check_model(model);
    found.extend(findings::advise(model, true));
    findings::grade(&mut found, &model.policy, false);
    findings::sort(&mut found);

    let mut proposals: Vec<_> = context.gaps.iter().filter_map(|gap| of_gap(model, gap)).collect();
    proposals.extend(found.iter().map(|finding| of_finding(model, finding)));
    let is_live = |entity: &Entity| {
        !entity.is_heading() && !matches!(entity.lifecycle(), Some(Lifecycle::Obsolete | Lifecycle::Unsupported))
    };
    for (_, entity) in model.shown().filter(|(_, entity)| is_live(entity)) {
        let weaknesses = weaknesses(entity).into_iter();
        proposals
            .extend(weaknesses.map(|(severity, title, detail)| proposal(model, &entity.id, severity, title, detail)));
    }
    let mut seen = HashSet::new();
    proposals.retain(|it| seen.insert((it.entity.clone(), it.detail.clone())));
    proposals.sort_by_key(|proposal| proposal.severity);
    let answer = summary(context, &proposals);
    proposals.truncate(MOST_PROPOSALS);
    Answer { answer, proposals }
}

fn summary(context: &Context, proposals: &[Proposal]) -> String {
    let count = |severity| proposals.iter().filter(|proposal| proposal.severity == severity).count();
    let [high, medium, low] = [Severity::High, Severity::Medium, Severity::Low].map(count);
    let mut summary = match proposals.len() {
        0 => "The check found nothing missing.".into(),
        all => format!("{} to look at: {high} high, {medium} medium, {low} low.", counted(all, "point")),
    };
    if proposals.len() > MOST_PROPOSALS {
        summary += &format!(" The {MOST_PROPOSALS} most severe are listed.");
    }
    if context.assessment.attribution.options.annotated.is_none() {
        summary += " The source code was not scanned, so requirements without an implementation are not listed.";
    }
    summary
}

/// It comes with a note, unless the entity already has that note.
fn proposal(model: &Model, about: &str, severity: Severity, title: &str, detail: String) -> Proposal {
    let entity = model.find(about).map(|id| &model[id]);
    let text = format!("{title}: {detail}");
    let is_new = entity.is_some_and(|entity| entity.open_notes().all(|note| note.text != text));
    Proposal {
        entity: entity.map(|entity| entity.id.to_string()),
        title: if entity.is_some() || about.is_empty() { title.into() } else { format!("{title}: {about}") },
        detail,
        severity,
        note: is_new.then_some(Note { kind: NoteKind::Gap, text }),
        ..Proposal::default()
    }
}

/// `need-unsatisfied` as `Need unsatisfied`.
fn titled(code: &str) -> String {
    let (first, rest) = code.split_at(1);
    first.to_uppercase() + &rest.replace('-', " ")
}

fn of_gap(model: &Model, gap: &Gap) -> Option<Proposal> {
    use GapKind::*;
    let severity = match GapKind::from_name(gap.kind) {
        // A note is already known, and an untraced failure repeats an unattributed one.
        Some(NoteGap | NoteTodo | NoteQuestion | UntracedFailure) => return None,
        Some(Invalid | Failed | Unverified | HighRiskOpen | UnattributedFailure) => Severity::High,
        Some(Pyramid | UnpinnedSets | Partial) => Severity::Low,
        _ => Severity::Medium,
    };
    Some(proposal(model, &gap.entity, severity, &titled(gap.kind), gap.message.clone()))
}

fn of_finding(model: &Model, finding: &Finding) -> Proposal {
    let severity = match finding.severity {
        findings::Severity::Error => Severity::High,
        findings::Severity::Warning => Severity::Medium,
        findings::Severity::Info => Severity::Low,
    };
    let about = finding.entities.first().map_or("", |id| id.as_str());
    proposal(
        model,
        about,
        severity,
        &titled(finding.rule.name),
        format!("{}. To fix it: {}", finding.message, finding.fix),
    )
}

/// What no rule of validation covers, each with its title and detail.
fn weaknesses(entity: &Entity) -> Vec<(Severity, &'static str, String)> {
    let mut found = Vec::new();
    let mut list = |severity, title, items: Vec<&str>, before: &str, after: &str| {
        if !items.is_empty() {
            found.push((severity, title, format!("{before} `{}`. {after}", items.join("`, `"))));
        }
    };
    let unset = |fields: &[Field]| fields.iter().filter(|&&it| entity.text(it).is_none()).map(|it| it.name()).collect();
    let words = Words::of(entity.statement());
    if entity.kind.is_judged() {
        list(Severity::Medium, "Unfinished text", words.placeholders(), "The text says", "Settle what is open.");
    }
    match entity.kind {
        Kind::Requirement => {
            list(Severity::Low, "Vague wording", words.vague(), "The text says", "Give a limit that a test can check.");
            if words.demands() > 1 {
                let detail =
                    format!("The text makes {} demands. Split it, so that each has its own verdict.", words.demands());
                found.push((Severity::Low, "Compound requirement", detail));
            }
        }
        Kind::Risk => {
            let estimate = unset(&[Field::Severity, Field::Likelihood]);
            list(Severity::High, "Risk without an estimate", estimate, "It lacks", "Until then it has no score.");
            let chain = unset(&[Field::Hazard, Field::HazardousSituation, Field::Harm]);
            list(Severity::Low, "Risk not fully described", chain, "It lacks", "Say how the hazard leads to harm.");
            if !entity.has_residual_estimate() {
                let detail = "Estimate the severity and likelihood that remain after mitigation.";
                found.push((Severity::Medium, "No residual estimate", detail.into()));
            }
        }
        Kind::Mitigation => {
            let advice = "Say whether it is inherent, protective or information.";
            list(Severity::Low, "Mitigation without a type", unset(&[Field::Type]), "It lacks", advice);
        }
        _ => {}
    }
    found
}
