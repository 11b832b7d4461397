//! The gate's outcome, for people and as JSON.

use std::io::{self, Write};

use tracelock_core::findings::Finding;
use tracelock_core::gate::{Explanation, Gate, Shortfall, ShortfallKind};
use tracelock_core::model::EntityId;
use tracelock_core::text::{counted, listed};

use crate::Sink;
use crate::findings::{self, FindingRow};
use crate::json::objects::objects;
use crate::json::wire::{Inputs, Str};
use crate::json::{self, Object, strs};
use crate::terminal::{self, BAD, BOLD, DIM, GOOD, WARN, safe};
use crate::waivers::{self, WaiverRow};

pub const SCHEMA: &str = "tracelock/gate/v1";

objects! {
    /// Whether the gate passes, and all that is in its way.
    #[schemars(title = "tracelock/gate/v1")]
    pub struct Outcome<'a> {
        schema: Str<'a>,
        passed: bool,
        /// The requirements in scope, and how many of them are VERIFIED.
        in_scope: usize,
        verified: usize,
        cases: usize,
        lock: Option<Str<'a>>,
        /// What `--config` and `--plan` named.
        configuration: Option<Str<'a>>,
        plan: Option<Str<'a>>,
        inputs: Inputs<'a>,
        out_of_scope: Vec<Str<'a>>,
        deferred: Vec<Deferral<'a>>,
        /// The requirements in scope that are WAIVED, and the waivers that are in force.
        waived?: Vec<Str<'a>>,
        waivers?: Vec<WaiverRow<'a>>,
        /// The shortfalls that the baseline lists.
        accepted?: Vec<ShortfallRow<'a>>,
        warnings: Vec<FindingRow<'a>>,
        shortfalls: Vec<ShortfallRow<'a>>,
    }

    pub struct Deferral<'a> {
        entity: Str<'a>,
        reason: Str<'a>,
    }

    pub struct ShortfallRow<'a> {
        kind: ShortfallKind,
        /// The finding or quarantine behind it.
        code: Option<Str<'a>>,
        entities: Vec<Str<'a>>,
        case: Option<Str<'a>>,
        /// `file:line:column`, as far as known.
        place: Option<Str<'a>>,
        cause: Str<'a>,
        next_step: Str<'a>,
    }
}

/// Writes an [`Outcome`]. `warnings` are those of the model.
pub fn write_json(out: &mut Sink, gate: &Gate, warnings: &[Finding]) -> io::Result<()> {
    let assessment = gate.assessment;
    let model = assessment.model;
    let warnings: Vec<&Finding> = gate.warnings(warnings).collect();
    let mut outcome = Object::new(out);
    outcome.field("schema", &SCHEMA)?;
    outcome.field("passed", &gate.passes())?;
    outcome.field("in_scope", &gate.in_scope)?;
    outcome.field("verified", &gate.verified)?;
    outcome.field("cases", &assessment.evidence.case_count())?;
    outcome.field("lock", &assessment.attribution.lock.map(|lock| &*lock.source.path))?;
    outcome.field("configuration", &model.configuration_name(model.lens.configuration))?;
    outcome.field("plan", &model.lens.plan.map(|plan| &model[plan].id))?;
    outcome.field("inputs", &json::inputs(assessment))?;
    outcome.field("out_of_scope", &strs(model.ids_of(&gate.out_of_scope)))?;
    outcome.rows("deferred", &gate.deferred, |&id| Deferral::of(gate, id))?;
    outcome.list("waived", &strs(model.ids_of(&gate.waived)))?;
    outcome.list("waivers", &Vec::from_iter(assessment.waivers_in_force().map(|it| waivers::row(assessment, it))))?;
    if !gate.accepted.is_empty() {
        outcome.rows("accepted", &gate.accepted, |shortfall| shortfall_row(gate, shortfall))?;
    }
    outcome.rows("warnings", &warnings, |finding| findings::row(finding))?;
    outcome.rows("shortfalls", &gate.shortfalls, |shortfall| shortfall_row(gate, shortfall))?;
    outcome.finish()
}

impl<'a> Deferral<'a> {
    pub(crate) fn of(gate: &Gate<'a>, id: EntityId) -> Self {
        Self { entity: gate.assessment.model[id].id.as_str().into(), reason: gate.explain_deferral(id).into() }
    }
}

pub(crate) fn shortfall_row(gate: &Gate, shortfall: &Shortfall) -> ShortfallRow<'static> {
    let Explanation { entities, case, place, cause, next_step } = gate.explain(shortfall);
    ShortfallRow {
        kind: shortfall.kind,
        code: shortfall.code().map(Into::into),
        entities: entities.into_iter().map(|id| id.to_string().into()).collect(),
        case: case.map(Into::into),
        place: place.map(|place| place.to_string().into()),
        cause: cause.into(),
        next_step: next_step.into(),
    }
}

/// What was read, at most `limit` shortfalls of each kind, and the outcome.
pub fn write_text(out: &mut dyn Write, gate: &Gate, limit: usize) -> io::Result<()> {
    let model = gate.assessment.model;
    let write_rest = |out: &mut dyn Write, count: usize| match count.saturating_sub(limit) {
        0 => Ok(()),
        more => writeln!(out, "  {DIM}… and {more} more; --all shows them{DIM:#}"),
    };
    terminal::write_reading(out, gate.assessment, gate.demands_lock, limit)?;
    for of_kind in gate.shortfalls.chunk_by(|a, b| (a.kind, a.code()) == (b.kind, b.code())) {
        let code = of_kind[0].code().filter(|&code| code != of_kind[0].kind.name()).map(|code| format!(" [{code}]"));
        writeln!(out, "\n{BAD}{}{BAD:#}{} ({})", of_kind[0].kind, code.unwrap_or_default(), of_kind.len())?;
        let mut explanations = of_kind.iter().take(limit).map(|shortfall| gate.explain(shortfall)).peekable();
        while let Some(explanation) = explanations.next() {
            write_explanation(out, &explanation)?;
            // A step that the next one shares is said once, after both.
            if explanations.peek().is_none_or(|next| next.next_step != explanation.next_step) {
                writeln!(out, "  {DIM}next:{DIM:#} {}", safe(&explanation.next_step))?;
            }
        }
        write_rest(out, of_kind.len())?;
    }
    let mut waived: Vec<_> =
        gate.assessment.waivers_in_force().map(|it| it.requirement).chain(gate.waived.clone()).collect();
    waived.sort_unstable();
    waived.dedup();
    if !waived.is_empty() {
        // Each is shown, since it ships without proof.
        writeln!(out, "\n{WARN}waived{WARN:#} ({})", waived.len())?;
        for id in waived {
            writeln!(out, "  {BOLD}{}{BOLD:#}  {}", safe(&model[id].id), safe(&gate.assessment.why_waived(id)))?;
        }
    }
    if !gate.deferred.is_empty() {
        writeln!(out, "\n{WARN}deferred{WARN:#} ({})", gate.deferred.len())?;
        for &id in gate.deferred.iter().take(limit) {
            writeln!(out, "  {BOLD}{}{BOLD:#}  {}", safe(&model[id].id), safe(&gate.explain_deferral(id)))?;
        }
        write_rest(out, gate.deferred.len())?;
    }
    if !gate.out_of_scope.is_empty() {
        writeln!(out, "\n{WARN}out of scope{WARN:#} ({})", gate.out_of_scope.len())?;
        for entity in gate.out_of_scope.iter().take(limit).map(|&id| &model[id]) {
            writeln!(
                out,
                "  {BOLD}{}{BOLD:#}  {}",
                safe(&entity.id),
                if entity.is_imported {
                    "another project's"
                } else {
                    entity.lifecycle().map_or("", |status| status.name())
                }
            )?;
        }
        write_rest(out, gate.out_of_scope.len())?;
    }

    let plans = gate.unmet_plans();
    if !plans.is_empty() {
        writeln!(out, "\n{WARN}plans that have not passed{WARN:#} ({}); --plan gates one", plans.len())?;
        for (plan, verdict) in plans.iter().take(limit) {
            writeln!(out, "  {BOLD}{}{BOLD:#}  {verdict}", safe(&model[*plan].id))?;
        }
        write_rest(out, plans.len())?;
    }

    write_outcome(out, gate)
}

/// How much was read, and the outcome, with none of the users' text.
pub fn write_counts(out: &mut dyn Write, gate: &Gate) -> io::Result<()> {
    writeln!(out, "model: {}", terminal::model_line(gate.assessment.model))?;
    writeln!(out, "evidence: {}", terminal::evidence_line(gate.assessment.evidence))?;
    write_outcome(out, gate)
}

pub fn write_outcome(out: &mut dyn Write, gate: &Gate) -> io::Result<()> {
    let (style, outcome) = if gate.passes() { (GOOD, "passed") } else { (BAD, "FAILED") };
    write!(
        out,
        "\n{style}gate {outcome}{style:#}: {} of {} verified",
        gate.verified,
        counted(gate.in_scope, "requirement")
    )?;
    for (count, what) in
        [(gate.waived.len(), "waived"), (gate.deferred.len(), "deferred"), (gate.out_of_scope.len(), "out of scope")]
    {
        write!(out, "{}", if count == 0 { String::new() } else { format!(", {count} {what}") })?;
    }
    if !gate.accepted.is_empty() {
        write!(out, "; the baseline accepts {}", counted(gate.accepted.len(), "shortfall"))?;
    }
    writeln!(
        out,
        "{}",
        if gate.passes() { String::new() } else { format!("; {}", counted(gate.shortfalls.len(), "shortfall")) }
    )
}

pub(crate) fn write_explanation(out: &mut dyn Write, explanation: &Explanation) -> io::Result<()> {
    let Explanation { entities, case, place, cause, .. } = explanation;
    // A finding's message names its case itself.
    let case = case.as_deref().filter(|case| !cause.contains(case));
    let heading: Vec<_> = [listed(entities).as_str()]
        .into_iter()
        .chain(case)
        .filter(|part| !part.is_empty())
        .map(|part| safe(part).into_owned())
        .collect();
    if !heading.is_empty() {
        writeln!(out, "  {BOLD}{}{BOLD:#}", heading.join("  "))?;
    }
    let place = place.as_ref().filter(|place| !cause.starts_with(&*place.file)).map(|place| format!("{place}: "));
    writeln!(out, "    {}{}", safe(&place.unwrap_or_default()), safe(cause))
}
