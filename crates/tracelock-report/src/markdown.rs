//! The report as Markdown, for reviews and job summaries.

use std::borrow::Cow;
use std::io::{self, Write};

use tracelock_core::evidence::{Evidence, Measurement};
use tracelock_core::gaps::Gap;
use tracelock_core::members::{Member, State};
use tracelock_core::model::{EntityId, Field, Kind, Model, Relation};
use tracelock_core::text::{first_line, listed};
use tracelock_core::views::plan::PlanStanding;
use tracelock_core::{Assessment, annotation};

use crate::json::testing;
use crate::terminal::{evidence_line, model_line, safe, scope_line, summary_line};
use crate::views::plans;
use crate::{descriptions, documents};

/// `text` as it would be read: on one line, with nothing that Markdown, HTML or a table would act on.
pub fn escape(text: &str) -> Cow<'_, str> {
    let is_markup = |c: char| matches!(c, '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$');
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~');
    let line = match text.bytes().all(is_plain) {
        true => safe(text),
        false => safe(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned().into(),
    };
    // An underscore inside a word starts no emphasis, and test names are full of them.
    let is_inside_word =
        |at: usize| line[..at].ends_with(char::is_alphanumeric) && line[at + 1..].starts_with(char::is_alphanumeric);
    let (mut escaped, mut copied) = (String::new(), 0);
    for (at, byte) in line.bytes().enumerate().filter(|&(_, byte)| is_markup(byte.into())) {
        if byte != b'_' || !is_inside_word(at) {
            escaped.extend([&line[copied..at], "\\"]);
            copied = at;
        }
    }
    if escaped.is_empty() { line } else { Cow::Owned(escaped + &line[copied..]) }
}

/// A table whose cells are escaped already.
pub(crate) fn grid<'c>(
    out: &mut dyn Write,
    columns: impl IntoIterator<Item = Cow<'c, str>>,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = Cow<'c, str>>>,
) -> io::Result<()> {
    let columns: Vec<_> = columns.into_iter().collect();
    writeln!(out, "| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()))?;
    let mut line = String::new();
    for row in rows {
        line.clear();
        row.into_iter().for_each(|cell| line.extend(["| ", &cell, " "]));
        writeln!(out, "{line}|")?;
    }
    Ok(())
}

pub(crate) fn escaped_grid<'c, const N: usize>(
    out: &mut dyn Write,
    columns: [&'c str; N],
    rows: impl Iterator<Item = [Cow<'c, str>; N]>,
) -> io::Result<()> {
    let escaped = |cell| match cell {
        Cow::Borrowed(text) => escape(text),
        Cow::Owned(text) => escape(&text).into_owned().into(),
    };
    grid(out, columns.map(Into::into), rows.map(|row| row.map(escaped)))
}

/// Writes nothing if there is no row.
pub fn table<'c, const N: usize>(
    out: &mut dyn Write,
    heading: &str,
    columns: [&'c str; N],
    rows: impl Iterator<Item = [Cow<'c, str>; N]>,
) -> io::Result<()> {
    let mut rows = rows.peekable();
    if rows.peek().is_none() {
        return Ok(());
    }
    writeln!(out, "\n## {heading}\n")?;
    escaped_grid(out, columns, rows)
}

pub fn write(out: &mut dyn Write, assessment: &Assessment, gaps: &[Gap], title: &str) -> io::Result<()> {
    let (model, attribution) = (assessment.model, &assessment.attribution);
    writeln!(out, "# {}\n\n{}.\n", escape(title), summary_line(assessment, gaps.len()))?;
    writeln!(out, "- Model: {}\n- Evidence: {}", model_line(model), evidence_line(assessment.evidence))?;
    let locks = attribution
        .lock
        .map(|lock| &lock.source)
        .into_iter()
        .chain(attribution.options.components.iter().map(|it| &it.source));
    let locks = Some(listed(locks.map(|source| &source.path))).filter(|locks| !locks.is_empty());
    writeln!(out, "- Lock: {}", escape(locks.as_deref().unwrap_or("none")))?;
    if let Some(time) = assessment.evidence.as_of {
        writeln!(out, "- As of: {}", crate::terminal::day(time))?;
    }
    if let Some(lane) = &attribution.options.lane.name {
        writeln!(out, "- Lane: {}", escape(lane))?;
    }

    if let Some(scope) = scope_line(model) {
        writeln!(out, "- Scope: {}", escape(&scope))?;
    }

    let ids = |kind| model.of_kind(kind).map(|(id, _)| id);
    let name = |id: EntityId| Cow::from(model[id].id.as_str());
    let text = |id: EntityId, field| Cow::from(model[id].text(field).unwrap_or_default());
    let status = |id| Cow::from(assessment.status(id));
    let children = |id| Cow::from(model.ids_of(model.children(id)).collect::<Vec<_>>().join(", "));
    let passed = |id| match assessment.tally(id) {
        set if set.members == 0 => Cow::from(""),
        set => format!("{} of {}", set.count(State::Passed), set.members).into(),
    };
    let score = |score: Option<i64>| Cow::from(score.map(|score| score.to_string()).unwrap_or_default());

    let rows = gaps.iter().map(|gap| {
        let route = if gap.out_of_lane { "out of lane" } else { gap.route.name() };
        [gap.kind, &gap.entity, &gap.message, route].map(Cow::from)
    });
    table(out, "Gaps", ["Kind", "About", "What", "Route"], rows)?;
    let rows = crate::waivers::rows(assessment).into_iter().map(|it| {
        let cases = if it.cases.is_empty() { "all".into() } else { it.cases.join(", ").into() };
        let end = listed(it.expires.iter().chain(&it.build)).into();
        [it.id, it.requirement, it.state.name().into(), cases, it.rationale, it.approver, end]
    });
    table(out, "Waivers", ["Id", "Requirement", "State", "Cases", "Rationale", "Approver", "Holds for"], rows)?;
    let rows = ids(Kind::Requirement).map(|id| {
        let [demanded, provided] = [model.demand(&model[id]), assessment.standing(id).provided]
            .map(|level| level.map_or("", |level| level.name).into());
        let upwards =
            model[id].links.iter().filter(|link| link.relation.joins_verdicts() || link.relation == Relation::Serves);
        let parents = upwards.map(|link| link.to.as_str()).chain(model.ids_of(model.implements(id)));
        let parents = parents.collect::<Vec<_>>().join(", ").into();
        [name(id), text(id, Field::Title), status(id), passed(id), demanded, provided, parents, text(id, Field::Status)]
    });
    table(
        out,
        "Requirements",
        ["Id", "Title", "Verdict", "Passed", "Demands", "Provides", "Traces to", "Status"],
        rows,
    )?;
    for (kind, heading) in [(Kind::Need, "User needs"), (Kind::Mitigation, "Mitigations")] {
        let rows = ids(kind).map(|id| [name(id), text(id, Field::Title), status(id), passed(id), children(id)]);
        table(out, heading, ["Id", "Title", "Verdict", "Passed", "Requirements"], rows)?;
    }
    let rows = ids(Kind::Risk).map(|id| {
        let [before, after] =
            [model[id].initial_score(&model.policy), model[id].residual_score(&model.policy)].map(score);
        [
            name(id),
            text(id, Field::Title),
            status(id),
            text(id, Field::Severity),
            text(id, Field::Likelihood),
            before,
            after,
            children(id),
        ]
    });
    table(
        out,
        "Risks",
        ["Id", "Title", "Verdict", "Severity", "Likelihood", "Score", "Residual score", "Mitigations"],
        rows,
    )?;
    let rows = ids(Kind::TestMethod)
        .map(|id| [name(id), text(id, Field::Title), status(id), text(id, Field::Level), children(id)]);
    table(out, "Test methods", ["Id", "Title", "Verdict", "Level", "Requirements"], rows)?;
    let rows = assessment.modules().into_iter().map(|(module, verdict)| [module, verdict.name()].map(Cow::from));
    table(out, "Modules", ["Module", "Verdict"], rows)?;
    write_testing(out, assessment)?;
    if !attribution.options.tracing.scopes.is_empty() {
        writeln!(out, "\n## Sources\n")?;
        documents::write_summaries(out, documents::summaries(assessment))?;
        documents::write_uncovered(out, assessment)?;
    }
    let rows = model.shown().flat_map(|(id, _)| {
        assessment.members(id).into_iter().map(move |member| {
            [
                name(id),
                member.describe(model).into(),
                member.state.name().into(),
                member.level.name.into(),
                remarks(model, &member).into(),
            ]
        })
    });
    table(out, "Evidence", ["Entity", "Case", "State", "Level", "Remarks"], rows)?;
    let rows = attribution.options.annotated.iter().flat_map(|annotated| {
        let relations = [annotation::Relation::Implements, annotation::Relation::Verifies];
        model.shown().flat_map(move |(id, _)| {
            relations.into_iter().flat_map(move |relation| annotated.of(id, relation)).map(move |it| {
                let [symbol, text] = [&it.symbol, &it.text].map(|text| text.as_deref().unwrap_or_default().into());
                [name(id), it.relation.name().into(), format!("{}:{}", it.path, it.line).into(), symbol, text]
            })
        })
    });
    table(out, "Source code", ["Entity", "Relation", "Place", "Symbol", "Description"], rows)?;
    write_descriptions(out, assessment)?;
    write_records(out, assessment.evidence)
}

/// Where the tests that count are written, and what they say that they do.
fn write_descriptions(out: &mut dyn Write, assessment: &Assessment) -> io::Result<()> {
    let (model, evidence) = (assessment.model, assessment.evidence);
    let rows = assessment
        .attribution
        .cases_where(|decision| decision.owners().any(|id| model.lens.shows(id)))
        .filter_map(|it| {
            let source = it.case.file().map(|_| evidence.place(it.case.worst()).to_string().into());
            let [given, when, then, label] = descriptions::of(it.case);
            let cells = [source, given, when, then, label];
            let [source, given, when, then, label] =
                cells.iter().any(Option::is_some).then_some(cells)?.map(Option::unwrap_or_default);
            Some([evidence.key(it.case).into(), source, given, when, then, label])
        });
    table(out, "Tests", ["Case", "Source", "Given", "When", "Then", "Specification"], rows)?;
    for (label, it) in descriptions::specifications(&assessment.attribution) {
        writeln!(
            out,
            "\n## Specification {}\n\n**{}**\n\nGoal: {}\n",
            escape(&label),
            escape(&it.title),
            escape(&it.goal)
        )?;
        if !it.focus.is_empty() {
            writeln!(out, "Focus:\n")?;
            for line in it.focus.lines() {
                let (bullet, text) = line.strip_prefix("- ").map_or(("", line), |item| ("- ", item));
                writeln!(out, "{bullet}{}{}", if text.starts_with('#') { "\\" } else { "" }, escape(text))?;
            }
            writeln!(out)?;
        }
        let rows =
            it.steps.iter().map(|step| [&step.title, &step.precondition, &step.action, &step.expected].map(Cow::from));
        escaped_grid(out, ["Step", "Precondition", "Action", "Expected"], rows)?;
    }
    Ok(())
}

/// Configurations, goals, plans and test cases, where the model has any.
fn write_testing(out: &mut dyn Write, assessment: &Assessment) -> io::Result<()> {
    let model = assessment.model;
    if model.lens.columns.len() > 1 {
        writeln!(out, "\n## Verdicts by configuration\n")?;
        let names = model.lens.columns.iter().filter_map(|&column| model.configuration_name(column));
        let rows = model.of_kind(Kind::Requirement).map(|(id, entity)| {
            let mut verdicts = assessment.verdicts(id).peekable();
            let cell = move |column: &_| {
                verdicts.next_if(|(it, _)| Some(*it) == *column).map_or("—", |(_, it)| it.name()).into()
            };
            [escape(&entity.id)].into_iter().chain(model.lens.columns.iter().map(cell))
        });
        grid(out, ["Id"].into_iter().chain(names).map(escape), rows)?;
    }
    let rows = testing::goals(assessment)
        .into_iter()
        .map(|it| [it.id, it.title, it.verdict, it.requirements.join(", ").into()]);
    table(out, "Goals", ["Id", "Title", "Verdict", "Requirements"], rows)?;
    let standings = PlanStanding::all(assessment);
    table(out, "Test plans", plans::COLUMNS, standings.iter().map(|plan| plans::row(model, plan).cells()))?;
    let rows = model.of_kind(Kind::Test).map(|(id, test)| {
        let verifies: Vec<_> = test
            .links(Relation::Verifies)
            .chain(test.links(Relation::Exercises))
            .map(|link| link.to.as_str())
            .collect();
        let (outcome, level) = (assessment.outcome(id, id, &model.lens), test.text(Field::Level).unwrap_or_default());
        let [id, title, outcome, level, status] =
            [&test.id, test.title(), outcome.name(), level, test.test_status().name()].map(Cow::from);
        [id, title, outcome, level, verifies.join(", ").into(), status]
    });
    table(out, "Test cases", ["Id", "Title", "Outcome", "Level", "Verifies", "Status"], rows)
}

/// What rigs and people recorded beside their verdicts.
fn write_records(out: &mut dyn Write, evidence: &Evidence) -> io::Result<()> {
    fn cell(text: &Option<impl AsRef<str>>) -> Cow<'_, str> {
        text.as_ref().map_or("", AsRef::as_ref).into()
    }
    let rows = evidence.measurements().map(|(case, result, Measurement { name, value, limit, margin, .. })| {
        let limit = limit.as_ref().map(ToString::to_string).unwrap_or_default();
        [evidence.key(case).into(), cell(&result.facts.rig), name.into(), value.into(), limit.into(), cell(margin)]
    });
    table(out, "Measurements", ["Case", "Rig", "Name", "Value", "Limit", "Margin"], rows)?;
    let results = evidence.cases().flat_map(|(_, case)| case.results().iter().map(move |result| (case, result)));
    let rows = results.filter_map(|(case, result)| {
        let provenance = result.detail.as_ref()?.provenance.as_ref()?;
        let build = listed(result.facts.stamps.iter().map(|(key, value)| format!("{key}={value}")));
        let logs: Vec<_> = provenance.artefacts.iter().map(|log| format!("{} ({})", log.uri, log.hash)).collect();
        let [operator, started] = [&provenance.operator, &provenance.started_at].map(cell);
        Some([
            evidence.key(case).into(),
            result.status.name().into(),
            cell(&result.facts.rig),
            build.into(),
            operator,
            started,
            logs.join(", ").into(),
        ])
    });
    table(out, "Provenance", ["Case", "Status", "Rig", "Build", "Operator", "Started", "Raw logs"], rows)
}

fn remarks(model: &Model, member: &Member) -> String {
    let marks = [(member.stale, "stale"), (member.flaky, "flaky"), (member.out_of_lane, "out of lane")];
    let version = member.version.map(|version| format!("tagged with version {version}"));
    let yielded = member
        .result
        .and_then(|result| result.yielded_to())
        .map(|key| format!("skipped here; the result is that of {key}"));
    let reason = member.result.and_then(|result| result.reason()).map(|reason| reason.name());
    let message = member.result.map(|result| first_line(result.message(), 300)).filter(|message| !message.is_empty());
    listed(
        (member.test.filter(|_| member.case.is_some()).map(|test| model[test].id.as_str()).into_iter())
            .chain(marks.into_iter().filter_map(|(set, mark)| set.then_some(mark)))
            .chain(version.as_deref())
            .chain(reason)
            .chain(message)
            .chain(yielded.as_deref()),
    )
}
