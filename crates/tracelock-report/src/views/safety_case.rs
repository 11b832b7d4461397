//! The safety case, as a tree.

use std::io::{self, Write};

use indexmap::IndexMap;
use tracelock_core::model::{Field, Kind, Model};
use tracelock_core::views::safety_case::{Node, Support};

use crate::json::objects::objects;
use crate::json::wire::Str;
use crate::terminal::safe;

objects! {
    #[serde(rename_all = "camelCase")]
    pub struct SafetyCase<'a> {
        goals: Vec<NodeRow<'a>>,
        /// There are no results.
        verdicts_unknown?: bool,
    }

    /// A goal, an argument, a requirement, a test case or an assumption. Each has the fields that fit it.
    #[derive(Default)]
    #[serde(rename_all = "camelCase")]
    pub struct NodeRow<'a> {
        argument_type?: Option<Str<'a>>,
        arguments?: Option<Vec<NodeRow<'a>>>,
        assumptions?: Option<Vec<NodeRow<'a>>>,
        /// Of a goal: how many of the nodes under it have each status.
        completeness?: IndexMap<Str<'a>, usize>,
        id: Str<'a>,
        /// Evidence of other kinds, and evidence that is not defined.
        other?: Vec<NodeRow<'a>>,
        /// What stands under it is shown where it first appears.
        repeated?: bool,
        requirements?: Option<Vec<NodeRow<'a>>>,
        status?: Option<Support>,
        test_cases?: Option<Vec<NodeRow<'a>>>,
        title: Str<'a>,
        /// Of a goal: `supported`, `incomplete` or `failing`. Of a test case: its outcome.
        verdict?: Option<Str<'a>>,
    }
}

pub(crate) fn goal_verdict(support: Support) -> &'static str {
    match support {
        Support::Supported | Support::Failing => support.name(),
        _ => "incomplete",
    }
}

fn count(node: &Node, counts: &mut [usize; Support::ALL.len()]) {
    for child in &node.children {
        counts[child.support as usize] += 1;
        count(child, counts);
    }
}

pub fn view<'a>(model: &'a Model, goals: &[Node<'a>], has_results: bool) -> SafetyCase<'a> {
    SafetyCase { goals: goals.iter().map(|goal| row(model, goal)).collect(), verdicts_unknown: !has_results }
}

fn row<'a>(model: &'a Model, node: &Node<'a>) -> NodeRow<'a> {
    let kind_of = |node: &Node| node.entity.map_or(Kind::Other, |id| model[id].kind);
    let plain = |id: &'a str| NodeRow {
        id: id.into(),
        title: model.find(id).map_or("", |id| model[id].title()).into(),
        ..NodeRow::default()
    };
    let kind = kind_of(node);
    if kind == Kind::Test {
        return NodeRow { verdict: node.outcome.map(|outcome| outcome.name().into()), ..plain(node.id) };
    }
    let those = |wanted: &dyn Fn(Kind) -> bool| -> Vec<_> {
        node.children.iter().filter(|child| wanted(kind_of(child))).map(|child| row(model, child)).collect()
    };
    let list = |rows: Vec<_>, always: bool| (always || !rows.is_empty()).then_some(rows);
    let argues = matches!(kind, Kind::Goal | Kind::Argument);
    let mut counts = [0; Support::ALL.len()];
    count(node, &mut counts);
    let completeness = Support::NAMES.iter().map(|&name| name.into()).zip(counts).filter(|_| kind == Kind::Goal);
    let written_type = || node.entity.and_then(|id| model[id].text(Field::Type)).unwrap_or("claim");
    NodeRow {
        argument_type: (kind == Kind::Argument).then(|| written_type().into()),
        arguments: list(those(&|it| it == Kind::Argument), argues),
        assumptions: list(node.assumptions.iter().map(|&id| plain(&model[id].id)).collect(), argues),
        completeness: completeness.collect(),
        other: those(&|it| !matches!(it, Kind::Argument | Kind::Requirement | Kind::Test)),
        repeated: node.is_repeat,
        requirements: list(those(&|it| it == Kind::Requirement), argues),
        status: Some(node.support),
        test_cases: list(those(&|it| it == Kind::Test), kind != Kind::Goal),
        verdict: (kind == Kind::Goal).then(|| goal_verdict(node.support).into()),
        ..plain(node.id)
    }
}

pub fn write(out: &mut dyn Write, model: &Model, goals: &[Node], has_results: bool) -> io::Result<()> {
    if goals.is_empty() {
        return writeln!(out, "The model has no safety goal.");
    }
    for (position, goal) in goals.iter().enumerate() {
        write!(out, "{}", if position == 0 { "" } else { "\n" })?;
        write_node(out, model, goal, "")?;
    }
    if has_results {
        Ok(())
    } else {
        writeln!(out, "\nThere are no results; store some with `tracelock ingest-results`, or pass --evidence.")
    }
}

/// The line's own branch has been written. `indent` continues it.
fn write_node(out: &mut dyn Write, model: &Model, node: &Node, indent: &str) -> io::Result<()> {
    let entity = node.entity.map(|id| &model[id]);
    let kind = entity.map_or("undefined", |it| {
        if it.kind == Kind::Argument { it.text(Field::Type).unwrap_or("claim") } else { it.type_name() }
    });
    let title =
        entity.map(|it| it.title()).filter(|it| !it.is_empty()).map(|it| format!(" — {it}")).unwrap_or_default();
    let mark = node.outcome.map_or(node.support.name(), |outcome| outcome.name());
    let draft =
        entity.filter(|it| it.kind == Kind::Test && !it.counts_as_test()).map(|it| format!(" ({})", it.test_status()));
    let note = if node.is_repeat { " (see above)".into() } else { draft.unwrap_or_default() };
    writeln!(out, "{} [{mark}]{note}", safe(&format!("{kind} {}{title}", node.id)))?;
    let total = node.assumptions.len() + node.children.len();
    for position in 0..total {
        let (branch, trunk) = if position + 1 == total { ("└── ", "    ") } else { ("├── ", "│   ") };
        write!(out, "{indent}{branch}")?;
        match node.assumptions.get(position).map(|&id| &model[id]) {
            Some(assumption) => writeln!(out, "assumption {} — {}", safe(&assumption.id), safe(assumption.title()))?,
            None => {
                write_node(out, model, &node.children[position - node.assumptions.len()], &format!("{indent}{trunk}"))?
            }
        }
    }
    Ok(())
}
