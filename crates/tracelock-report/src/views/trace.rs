//! One entity with its tests and, in a trace, with all that is one link away.

use std::io::{self, Write};

use indexmap::IndexMap;
use tracelock_core::Assessment;
use tracelock_core::model::{EntityId, Field, Kind, Lens, Relation};
use tracelock_core::verdict::Verdict;
use tracelock_core::views::outcome::Outcome;

use super::or_dash;
use crate::json::objects::objects;
use crate::json::wire::{MemberRow, Str};
use crate::json::{member_row, strs};
use crate::markdown::{escape, escaped_grid, grid};

objects! {
    #[serde(rename_all = "camelCase")]
    pub struct Trace<'a> {
        asil_level?: Option<Str<'a>>,
        /// The cases that it claims or holds itself, as opposed to through a test case.
        cases: Vec<MemberRow<'a>>,
        /// Only in a trace.
        description?: Option<Str<'a>>,
        domain?: Option<Str<'a>>,
        id: Str<'a>,
        /// Only in a trace.
        links?: Option<Vec<LinkRow<'a>>>,
        qualified_name?: Option<Str<'a>>,
        sil_level?: Option<Str<'a>>,
        status: Option<Str<'a>>,
        test_cases: Vec<TestRow<'a>>,
        title: Str<'a>,
        r#type: Str<'a>,
        /// Only in a trace with results. For a test case, its outcome.
        verdict?: Option<Str<'a>>,
        /// The verdict in each configuration that it is part of.
        verdicts?: IndexMap<Str<'a>, Verdict>,
    }

    pub struct LinkRow<'a> {
        id: Str<'a>,
        /// The other entity has the link.
        incoming: bool,
        relation: Relation,
        status: Option<Str<'a>>,
        title: Str<'a>,
        /// Null if the model does not define it.
        r#type: Option<Str<'a>>,
    }

    #[serde(rename_all = "camelCase")]
    pub struct TestRow<'a> {
        id: Str<'a>,
        level: Option<Str<'a>>,
        rigs_not_passing?: Vec<Str<'a>>,
        scenarios: usize,
        status: Str<'a>,
        title: Str<'a>,
        /// Only with results.
        verdict?: Option<Outcome>,
    }
}

/// How `test` fared is judged in the configurations that `subject` is part of.
pub(crate) fn test_row<'a>(
    assessment: &Assessment<'a>,
    test: EntityId,
    subject: EntityId,
    lens: &Lens,
    with_outcome: bool,
) -> TestRow<'a> {
    let entity = &assessment.model[test];
    let verdict =
        (with_outcome && !assessment.evidence.files.is_empty()).then(|| assessment.outcome(test, subject, lens));
    let rigs = verdict.filter(|it| *it != Outcome::Pass).map(|_| assessment.rigs_not_passing(test, subject, lens));
    TestRow {
        id: entity.id.as_str().into(),
        level: entity.text(Field::Level).map(Into::into),
        rigs_not_passing: strs(rigs.unwrap_or_default()),
        scenarios: entity.texts(Field::Scenario).count(),
        status: entity.test_status().name().into(),
        title: entity.title().into(),
        verdict,
    }
}

pub(crate) const TEST_COLUMNS: [&str; 5] = ["Test case", "Title", "Level", "Scenarios", "Status"];

impl<'a> TestRow<'a> {
    /// Escaped.
    pub(crate) fn cells(self) -> Vec<Str<'a>> {
        let mark = self.verdict.map(|outcome| format!(" [{outcome}]")).unwrap_or_default();
        let rigs = if self.rigs_not_passing.is_empty() {
            String::new()
        } else {
            format!(" @ {}", escape(&self.rigs_not_passing.join(", ")))
        };
        let rest = [self.title, or_dash(self.level), self.scenarios.to_string().into(), self.status];
        [format!("{}{mark}{rigs}", escape(&self.id))]
            .into_iter()
            .chain(rest.map(|it| escape(&it).into()))
            .map(Into::into)
            .collect()
    }
}

/// The entity and its tests, of any status.
pub fn verifiers<'a>(assessment: &Assessment<'a>, id: EntityId, with_outcomes: bool) -> Trace<'a> {
    let (model, entity) = (assessment.model, &assessment.model[id]);
    let text = |field| entity.text(field).map(Str::from);
    let mut members = match entity.kind {
        Kind::Test => assessment.members_of_test(id, id, &model.lens),
        _ => assessment.members(id).into_iter().filter(|member| member.test.is_none()).collect(),
    };
    let mut seen = foldhash::HashSet::default();
    members.retain(|member| seen.insert((member.case, member.claim, member.rig, member.state, member.path)));
    Trace {
        asil_level: text(Field::Asil),
        cases: members.iter().map(|member| member_row(assessment, member)).collect(),
        description: None,
        domain: text(Field::Domain),
        id: entity.id.as_str().into(),
        links: None,
        qualified_name: text(Field::QualifiedName),
        sil_level: text(Field::Sil),
        status: text(Field::Status),
        test_cases: model.tests_of(id).map(|test| test_row(assessment, test, id, &model.lens, with_outcomes)).collect(),
        title: entity.title().into(),
        r#type: entity.type_name().into(),
        verdict: None,
        verdicts: IndexMap::new(),
    }
}

pub fn trace<'a>(assessment: &Assessment<'a>, id: EntityId, with_results: bool) -> Trace<'a> {
    let (model, entity) = (assessment.model, &assessment.model[id]);
    let row = |relation, incoming, name: &'a str, other: Option<EntityId>| {
        let other = other.map(|id| &model[id]);
        LinkRow {
            id: name.into(),
            incoming,
            relation,
            status: other.and_then(|other| other.text(Field::Status)).map(Into::into),
            title: other.map_or("", |other| other.title()).into(),
            r#type: other.map(|other| other.type_name().into()),
        }
    };
    let mut links = Vec::new();
    for &relation in Relation::ALL {
        links.extend(entity.links(relation).map(|link| row(relation, false, &link.to, link.resolved)));
        let referrers = model
            .referrers(id, relation)
            .filter(|&from| model[from].kind != Kind::Test || relation == Relation::RunsOn);
        links.extend(referrers.map(|from| row(relation, true, &model[from].id, Some(from))));
    }
    let mut trace = Trace {
        links: Some(links),
        description: entity.text(Field::Description).filter(|_| entity.kind != Kind::Test).map(Into::into),
        ..verifiers(assessment, id, with_results)
    };
    if with_results && !assessment.evidence.files.is_empty() {
        if entity.kind.is_judged() {
            trace.verdict = Some(assessment.status(id).into());
            trace.verdicts =
                assessment.verdicts(id).map(|(it, verdict)| (model[it].name.as_str().into(), verdict)).collect();
        } else if entity.kind == Kind::Test {
            trace.verdict = Some(assessment.outcome(id, id, &model.lens).name().into());
        }
    }
    trace
}

fn heading(relation: Relation, incoming: bool) -> &'static str {
    use Relation::*;
    let (outwards, inwards) = match relation {
        Satisfies | Realises => ("Satisfies", "Satisfied by"),
        Refines => ("Parents", "Derived children"),
        Mitigates => ("Mitigates", "Mitigated by"),
        MitigatedBy => ("Mitigated by", "Mitigates"),
        ImplementedBy => ("Implemented by", "Implements"),
        Assumes => ("Also derived from", "Also gives rise to"),
        Related => ("Related to", "Related from"),
        Serves => ("Goals", "Derived requirements"),
        DecidedIn => ("Decision record", "Breaks down"),
        Verifies | Exercises => ("Verifies", "Verified by"),
        RunsOn => ("Runs on", "Runs"),
        Includes => ("Includes", "Named by the plans"),
        BoundTo => ("Configurations", "Plans"),
        Demonstrates => ("Demonstrates", "Demonstrated by"),
        Supports => ("Supports", "Supported by"),
        Cites => ("Evidence", "Cited by"),
        AppliesTo => ("Applies to", "Assumptions"),
        Structure => ("Built on", "Used by"),
        Enables => ("Turns on", "On in"),
        Disables => ("Turns off", "Off in"),
        Extends => ("Extends", "Extended by"),
        Waives => ("Waives", "Waivers"),
    };
    if incoming { inwards } else { outwards }
}

/// With `with_states`, the cases show how they fared.
pub fn write(out: &mut dyn Write, trace: Trace, with_states: bool) -> io::Result<()> {
    writeln!(out, "# {}: {}\n", if trace.links.is_some() { "Trace" } else { "Verification" }, escape(&trace.id))?;
    let verdicts: Vec<_> = trace.verdicts.iter().map(|(name, verdict)| format!("{name} {verdict}")).collect();
    for (name, value) in [
        ("Title", Some(&*trace.title)),
        ("Text", trace.description.as_deref().filter(|text| *text != trace.title)),
        ("Type", Some(&trace.r#type)),
        ("Status", trace.status.as_deref()),
        ("Domain", trace.domain.as_deref()),
        ("SIL", trace.sil_level.as_deref()),
        ("ASIL", trace.asil_level.as_deref()),
        ("Verdict", trace.verdict.as_deref()),
        ("By configuration", Some(&verdicts.join(", "))),
    ] {
        value.filter(|value| !value.is_empty()).map_or(Ok(()), |value| writeln!(out, "- {name}: {}", escape(value)))?;
    }
    for same in trace.links.unwrap_or_default().chunk_by(|a, b| (a.relation, a.incoming) == (b.relation, b.incoming)) {
        writeln!(out, "\n## {}\n", heading(same[0].relation, same[0].incoming))?;
        let rows = same.iter().map(|it| {
            [&it.id, &it.title, it.r#type.as_deref().unwrap_or("not defined"), it.status.as_deref().unwrap_or("—")]
                .map(Str::from)
        });
        escaped_grid(out, ["Id", "Title", "Type", "Status"], rows)?;
    }
    if !trace.test_cases.is_empty() {
        writeln!(out, "\n## Verified by\n")?;
        grid(out, TEST_COLUMNS.map(Into::into), trace.test_cases.into_iter().map(TestRow::cells))?;
    } else if trace.cases.is_empty() {
        writeln!(out, "\nNo test verifies it.")?;
    }
    if !trace.cases.is_empty() {
        writeln!(out, "\n## Cases\n")?;
        let rows = trace.cases.iter().map(|row| {
            let claim = || format!("{} {}", row.target, row.selector).trim().to_owned();
            let rig = row.rig.as_ref().map(|rig| format!(" on {rig}")).unwrap_or_default();
            let state = if row.stale {
                "stale"
            } else if row.flaky {
                "flaky"
            } else {
                row.reason.as_deref().unwrap_or(row.state.name())
            };
            let mark = if with_states { format!(" [{state}]") } else { String::new() };
            let name = format!("{}{mark}", escape(&(row.case.as_deref().map_or_else(claim, Into::into) + &rig)));
            [name.into(), row.via.name().into(), escape(row.level.as_deref().unwrap_or_default())]
        });
        grid(out, ["Case", "Via", "Level"].map(Into::into), rows)?;
    }
    Ok(())
}
