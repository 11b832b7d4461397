//! The flags that several commands share.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tracelock_core::evidence::Stamp;
use tracelock_evidence::formats::{self, FORMATS, Format};
use tracelock_project::{LockChoice, Request, ScanChoice};

use crate::exit::Failure;

/// A group of flags that adds to what is loaded.
pub trait Flags {
    fn add_to(&self, request: &mut Request) -> Result<(), Failure>;
}

#[derive(Args)]
pub struct ModelArgs {
    /// Model files or directories [default: `model` in tracelock.toml, else requirements]
    #[arg(short, long, alias = "requirements", value_name = "PATH", num_args = 1..)]
    model: Vec<PathBuf>,
}

impl Flags for ModelArgs {
    fn add_to(&self, request: &mut Request) -> Result<(), Failure> {
        request.model.extend_from_slice(&self.model);
        Ok(())
    }
}

fn format_parser() -> impl TypedValueParser<Value = &'static dyn Format> {
    PossibleValuesParser::new(FORMATS.iter().map(|format| format.name()))
        .try_map(|name| formats::named(&name).ok_or("no such format"))
}

#[derive(Args)]
pub struct EvidenceArgs {
    /// Result files, directories or globs [default: the stored results, and `evidence` in tracelock.toml or else bazel-testlogs]
    #[arg(long, alias = "junit", value_name = "PATH", num_args = 1..)]
    pub evidence: Vec<PathBuf>,

    /// Read named files as this format, and from directories only files in it; may be repeated
    #[arg(long, value_name = "FORMAT", value_parser = format_parser())]
    evidence_format: Vec<&'static dyn Format>,

    #[command(flatten)]
    ingestors: IngestorArgs,

    /// Bazel's --build_event_json_file, which tells what failed and what is left over; may be repeated
    #[arg(long, value_name = "FILE")]
    build_events: Vec<PathBuf>,

    /// The day or time that a feed's `max_age` and a waiver's `expires` are held against [default: now]
    #[arg(long, value_name = "DATE", value_parser = time)]
    as_of: Option<jiff::Timestamp>,
}

fn time(text: &str) -> Result<jiff::Timestamp, &'static str> {
    tracelock_evidence::parse_time(text).ok_or("write a date like 2026-10-01, or a time like 2026-10-01T08:00:00Z")
}

impl Flags for EvidenceArgs {
    fn add_to(&self, request: &mut Request) -> Result<(), Failure> {
        request.evidence.extend_from_slice(&self.evidence);
        request.formats.extend_from_slice(&self.evidence_format);
        self.ingestors.add_to(request)?;
        (request.build_events, request.as_of) = (self.build_events.clone(), self.as_of);
        Ok(())
    }
}

#[derive(Args)]
pub struct IngestorArgs {
    /// Offer each file first to this reader from `[extensions.ingestors]`; may be repeated
    #[arg(long, value_name = "NAME")]
    ingestor: Vec<String>,
}

impl Flags for IngestorArgs {
    fn add_to(&self, request: &mut Request) -> Result<(), Failure> {
        request.ingestors.extend_from_slice(&self.ingestor);
        Ok(())
    }
}

/// For the commands whose `--format` is about their input.
#[derive(Args)]
pub struct InputFormatArgs {
    /// The same as --evidence-format
    #[arg(long, value_name = "FORMAT", value_parser = format_parser(), hide_possible_values = true)]
    format: Vec<&'static dyn Format>,
}

impl Flags for InputFormatArgs {
    fn add_to(&self, request: &mut Request) -> Result<(), Failure> {
        request.formats.extend_from_slice(&self.format);
        Ok(())
    }
}

#[derive(Args)]
pub struct LockPathArgs {
    /// The lock [default: `config.sets_lock`]
    #[arg(long, value_name = "PATH")]
    sets_lock: Option<PathBuf>,
}

impl Flags for LockPathArgs {
    fn add_to(&self, request: &mut Request) -> Result<(), Failure> {
        request.lock = self.sets_lock.clone().map_or(LockChoice::Configured, LockChoice::Path);
        Ok(())
    }
}

#[derive(Args)]
pub struct LockArgs {
    #[command(flatten)]
    path: LockPathArgs,

    /// Read no lock; a deleted test or a reworded requirement then goes unnoticed
    #[arg(long, conflicts_with = "sets_lock")]
    pub no_lock: bool,
}

impl Flags for LockArgs {
    fn add_to(&self, request: &mut Request) -> Result<(), Failure> {
        self.path.add_to(request)?;
        if self.no_lock {
            request.lock = LockChoice::None;
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct SpecificationArgs {
    /// A formal test specification, and the label that tests name it by; may be repeated
    #[arg(long, value_name = "LABEL=FILE", value_parser = labelled_file)]
    test_spec: Vec<(String, PathBuf)>,
}

fn labelled_file(text: &str) -> Result<(String, PathBuf), &'static str> {
    let parts = text.split_once('=').filter(|(label, path)| !label.is_empty() && !path.is_empty());
    parts
        .map(|(label, path)| (label.into(), path.into()))
        .ok_or("write LABEL=FILE, such as //unit:read_spec=unit/read_spec.rst")
}

impl Flags for SpecificationArgs {
    fn add_to(&self, request: &mut Request) -> Result<(), Failure> {
        request.specifications.extend_from_slice(&self.test_spec);
        Ok(())
    }
}

#[derive(Args)]
pub struct SourceArgs {
    /// The directory to scan, which paths start from [default: `scan.root` in tracelock.toml, else this one]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,

    /// Scan the files that match, whatever their extension, and no others; may be repeated
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,

    /// Leave out the files that match; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// Scan exactly these files
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["include", "exclude"])]
    files: Vec<PathBuf>,
}

impl SourceArgs {
    pub fn choice(&self) -> ScanChoice {
        let Self { root, include, exclude, files } = self;
        ScanChoice {
            root: root.clone(),
            include: include.clone(),
            exclude: exclude.clone(),
            files: files.clone(),
            is_unasked: false,
        }
    }
}

impl Flags for SourceArgs {
    fn add_to(&self, request: &mut Request) -> Result<(), Failure> {
        request.scan = Some(self.choice());
        Ok(())
    }
}

/// For the commands that can show annotations beside verdicts.
#[derive(Args)]
#[command(next_help_heading = "Source code", mut_group("SourceArgs", |group| group.requires("scan")))]
pub struct ScanArgs {
    /// Look for annotations in the source code; they add links and gaps, and change no verdict
    #[arg(long)]
    scan: bool,

    #[command(flatten)]
    sources: SourceArgs,
}

impl Flags for ScanArgs {
    fn add_to(&self, request: &mut Request) -> Result<(), Failure> {
        request.scan = self.scan.then(|| self.sources.choice());
        Ok(())
    }
}

/// All that verdicts are reached from.
#[derive(Args)]
#[command(next_help_heading = "Inputs")]
pub struct AssessArgs {
    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    evidence: EvidenceArgs,

    #[command(flatten)]
    pub lock: LockArgs,

    #[command(flatten)]
    specifications: SpecificationArgs,

    /// Only what is part of this configuration; or of these features, with commas between
    #[arg(long, value_name = "ID")]
    config: Option<String>,

    /// Only this plan: its requirements, test cases, configurations and rigs
    #[arg(long, value_name = "ID")]
    plan: Option<String>,

    /// Treat warnings as errors
    #[arg(long)]
    strict: bool,

    /// A stamp of the build under test; a pass stamped otherwise is stale. May be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = stamp)]
    current_build: Vec<Stamp>,

    /// The lane that these results come from; feeds of other lanes may be missing
    #[arg(long, value_name = "NAME")]
    lane: Option<String>,

    /// A file with the targets that this lane runs, one on each line
    #[arg(long, value_name = "FILE")]
    lane_targets: Option<PathBuf>,

    /// Set by a command that will not show what tests say that they do.
    #[arg(skip)]
    pub verdicts_only: bool,
}

pub fn stamp(text: &str) -> Result<Stamp, &'static str> {
    let stamp = tracelock_core::waiver::stamp(text).ok_or("write KEY=VALUE, such as firmware=1.4.0");
    stamp.map(|(key, value)| (key.into(), value.into()))
}

impl Flags for AssessArgs {
    fn add_to(&self, request: &mut Request) -> Result<(), Failure> {
        [&self.model as &dyn Flags, &self.evidence, &self.lock, &self.specifications]
            .iter()
            .try_for_each(|flags| flags.add_to(request))?;
        let mut build = self.current_build.clone();
        build.sort();
        build.dedup();
        if let Some(pair) = build.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Failure::Usage(format!("--current-build gives `{}` two values; keep one", pair[0].0)));
        }
        (request.current_build, request.strict, request.verdicts_only) =
            (build, self.strict, self.verdicts_only && !self.strict);
        (request.configuration, request.plan) = (self.config.clone(), self.plan.clone());
        (request.lane, request.lane_targets) =
            (self.lane.clone().filter(|name| !name.is_empty()), self.lane_targets.clone());
        Ok(())
    }
}

#[derive(Args)]
pub struct TextOrJson {
    /// How to print it
    #[arg(long, value_parser = ["text", "json"], default_value = "text")]
    format: String,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

impl TextOrJson {
    pub fn is_json(&self) -> bool {
        self.json || self.format == "json"
    }
}

#[derive(Args)]
pub struct BaselineArgs {
    /// Accept the shortfalls in FILE; any other fails, and so does a line that is no longer needed
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
}

impl Flags for BaselineArgs {
    fn add_to(&self, request: &mut Request) -> Result<(), Failure> {
        request.baseline.clone_from(&self.baseline);
        Ok(())
    }
}

/// For the commands that include quoted documents, but neither fetch one nor start a program.
pub struct WithDocuments;

impl Flags for WithDocuments {
    fn add_to(&self, request: &mut Request) -> Result<(), Failure> {
        request.documents = Some(tracelock_project::documents::Access::Offline);
        Ok(())
    }
}
