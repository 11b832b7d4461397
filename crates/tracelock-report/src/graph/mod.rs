//! The trace graph.

mod svg;

use std::fmt::Write as _;
use std::io;

use foldhash::HashMap;
pub use svg::MAX_NODES as MAX_SVG_NODES;
use tracelock_core::Assessment;
use tracelock_core::model::{Kind, Model, Relation};

use crate::Sink;
use crate::json::objects::objects;
use crate::json::wire::Str;
use crate::json::{self, KINDS};
use crate::terminal::safe;

objects! {
    /// Entities, and the links between them.
    pub struct Graph<'a> {
        nodes: Vec<Node<'a>>,
        edges: Vec<Edge<'a>>,
    }

    pub struct Node<'a> {
        id: Str<'a>,
        /// The kind of entity, or `case`.
        kind: Str<'a>,
        title: Str<'a>,
        /// The verdict or the case's status; empty without evidence.
        status: Str<'a>,
    }

    pub struct Edge<'a> {
        source: Str<'a>,
        target: Str<'a>,
        relation: Str<'a>,
    }
}

impl<'a> Graph<'a> {
    pub fn new(model: &'a Model, assessment: Option<&Assessment<'a>>, with_methods: bool, with_cases: bool) -> Self {
        let mut graph = Self { nodes: Vec::new(), edges: Vec::new() };
        let mut link = |source: &'a str, target: Str<'a>, relation: &'a str| {
            graph.edges.push(Edge { source: source.into(), target, relation: relation.into() });
        };
        let kinds = KINDS.into_iter().filter(|&kind| with_methods || kind != Kind::TestMethod);
        for (id, entity) in kinds.flat_map(|kind| model.of_kind(kind)) {
            let status = assessment.map_or("", |assessment| assessment.status(id));
            let [name, kind, title, status] = [&entity.id, entity.kind.name(), entity.title(), status].map(Str::from);
            graph.nodes.push(Node { id: name, kind, title, status });
            for to in entity
                .links
                .iter()
                .filter(|link| link.relation.joins_verdicts() && link.relation != Relation::MitigatedBy)
            {
                link(&entity.id, to.to.as_str().into(), to.relation.name());
            }
            if let Some(method) = model.method(entity).filter(|_| with_methods) {
                link(&entity.id, model[method].id.as_str().into(), "method");
            }
        }
        if let Some(Assessment { attribution, evidence, .. }) = assessment.filter(|_| with_cases) {
            for decided in attribution.cases_where(|decision| decision.is_owned()) {
                let case = &(*evidence)[decided.id];
                let key = Str::from(evidence.key(case));
                decided.decision.owners().for_each(|owner| link(&model[owner].id, key.clone(), "verifies"));
                let status = if evidence[case.target].is_tainted() { "error" } else { case.status().name() };
                graph.nodes.push(Node {
                    id: key,
                    kind: "case".into(),
                    title: (&*case.path).into(),
                    status: status.into(),
                });
            }
        }
        graph
    }

    pub fn write_json(&self, out: &mut Sink) -> io::Result<()> {
        json::write(out, self)
    }

    /// The edges, with the positions of their nodes.
    fn numbered_edges(&self) -> impl Iterator<Item = (usize, usize, &str)> {
        let numbers: HashMap<&str, usize> = self.nodes.iter().map(|node| &*node.id).zip(0..).collect();
        self.edges
            .iter()
            .filter_map(move |edge| Some((*numbers.get(&*edge.source)?, *numbers.get(&*edge.target)?, &*edge.relation)))
    }

    /// Nodes are numbered, since an id could be a keyword or hold anything.
    pub fn write_mermaid(&self, out: &mut Sink) -> io::Result<()> {
        let escape = |line: &String| {
            line.chars().fold(String::new(), |mut text, c| {
                let _ = if "\"#<>&`\\$%".contains(c) { write!(text, "#{};", u32::from(c)) } else { text.write_char(c) };
                text
            })
        };
        writeln!(out, "flowchart LR")?;
        for (number, node) in self.nodes.iter().enumerate() {
            writeln!(out, "  n{number}[\"{}\"]", node.lines().iter().map(escape).collect::<Vec<_>>().join("<br/>"))?;
        }
        self.numbered_edges()
            .try_for_each(|(source, target, relation)| writeln!(out, "  n{source} -->|{relation}| n{target}"))
    }

    pub fn write_dot(&self, out: &mut Sink) -> io::Result<()> {
        let escape = |text: &str| safe(text).replace('\\', r"\\").replace('"', "\\\"");
        writeln!(out, "digraph trace {{\n  rankdir=LR;\n  node [shape=box, style=\"rounded,filled\"];")?;
        for node in &self.nodes {
            let label: Vec<_> = node.lines().iter().map(|line| escape(line).replace('&', "&amp;")).collect();
            writeln!(
                out,
                "  \"{}\" [label=\"{}\", fillcolor=\"#{:06x}\"];",
                escape(&node.id),
                label.join("\\n"),
                node.colour()
            )?;
        }
        for Edge { source, target, relation } in &self.edges {
            writeln!(out, "  \"{}\" -> \"{}\" [label=\"{relation}\"];", escape(source), escape(target))?;
        }
        writeln!(out, "}}")
    }
}

impl Node<'_> {
    /// What the node shows. The status is spelt out, so that colour is never the only sign.
    fn lines(&self) -> Vec<String> {
        let id = if self.kind == "case" { self.id.split('#').next().unwrap_or_default() } else { &self.id };
        let lines = [id, &self.title, &self.status].map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
        lines.iter().filter(|line| !line.is_empty()).map(|line| safe(line).into_owned()).collect()
    }

    fn colour(&self) -> u32 {
        match &*self.status {
            "" => 0xf3f4f6,
            "VERIFIED" | "VALIDATED" | "MITIGATED" | "passed" => 0xc9f0d4,
            "FAILED" | "INVALID" | "failed" | "error" => 0xfbcaca,
            _ => 0xfdeeb8,
        }
    }
}
