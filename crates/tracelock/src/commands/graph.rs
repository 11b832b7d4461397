use std::path::PathBuf;

use clap::ValueEnum;
use tracelock_project::Need;
use tracelock_report::graph::{self, MAX_SVG_NODES};

use super::{Context, keep, note_reading};
use crate::args::{EvidenceArgs, LockArgs, ModelArgs};
use crate::console;
use crate::exit::{Exit, Failure};

/// Draw the trace graph; with --evidence, its nodes show their verdicts
#[derive(clap::Args)]
#[command(mut_arg("evidence", |arg| arg.help("Result files, directories or globs")))]
pub struct Graph {
    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    evidence: EvidenceArgs,

    #[command(flatten)]
    lock: LockArgs,

    #[arg(long, value_enum, default_value = "mermaid")]
    format: Format,

    /// Include the test methods
    #[arg(long)]
    methods: bool,

    /// Include the cases that count for an entity
    #[arg(long, requires = "evidence")]
    cases: bool,

    /// Where to write; `-` is standard output
    #[arg(long, value_name = "PATH", default_value = "-")]
    out: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Mermaid,
    Dot,
    Json,
    Svg,
}

impl Graph {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let need = if self.evidence.evidence.is_empty() { Need::NoEvidence } else { Need::Evidence };
        let loaded = context.load(&[&self.model, &self.evidence, &self.lock], need)?;
        let assessment = match need {
            Need::NoEvidence => None,
            _ => Some(loaded.require_valid_lock().map(|()| keep(loaded.assess()))?),
        };
        let graph = graph::Graph::new(&loaded.model, assessment, self.methods, self.cases);
        if self.format == Format::Svg && graph.nodes.len() > MAX_SVG_NODES {
            let count = graph.nodes.len();
            return Err(Failure::Usage(format!(
                "an SVG graph has at most {MAX_SVG_NODES} nodes, not {count}; use --format dot with Graphviz"
            )));
        }
        console::data_to(&self.out, |out| match self.format {
            Format::Mermaid => graph.write_mermaid(out),
            Format::Dot => graph.write_dot(out),
            Format::Json => graph.write_json(out),
            Format::Svg => graph.write_svg(out),
        })?;
        note_reading(loaded, []).map(|()| Exit::Done)
    }
}
