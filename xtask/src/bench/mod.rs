//! The benchmark behind docs/performance.md.

mod audit;
mod exchange;
mod formats;
mod markdown;
mod measure;
mod migrate;
mod pages;
mod projects;
mod scan;
mod shapes;
mod sources;
mod sweep;
mod trlc;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::ensure;
use measure::{Figure, Job};

use crate::repository;

#[derive(clap::Args)]
pub struct Bench {
    /// The script that writes projects with known verdicts
    #[arg(long, default_value = "../shared/tools/workload.py")]
    workload: PathBuf,

    /// Seeds the inputs
    #[arg(long, default_value_t = 1)]
    seed: u64,

    /// How often each command is timed
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,

    /// Time this binary instead of building one
    #[arg(long)]
    binary: Option<PathBuf>,

    /// How many requirements the sweep's projects have
    #[arg(long, value_delimiter = ',', default_value = "100,10000,100000")]
    sizes: Vec<u32>,

    /// Run only this part
    #[arg(long, value_enum)]
    only: Option<Part>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Projects,
    Markdown,
    Trlc,
    Sources,
    Formats,
    Scan,
    Migrate,
    Exchange,
    Pages,
    Audit,
    Sweep,
    Examples,
}

struct Session {
    bench: Bench,
    binary: PathBuf,
    scratch: tempfile::TempDir,
}

impl Bench {
    pub fn run(self) -> anyhow::Result<()> {
        let binary = match &self.binary {
            Some(binary) => binary.canonicalize()?,
            None => {
                let build =
                    Command::new(env!("CARGO")).args(["build", "--release"]).current_dir(repository()).status()?;
                ensure!(build.success(), "the release build failed");
                repository().join("target/release/tracelock")
            }
        };
        let session = Session { bench: self, binary, scratch: tempfile::tempdir()? };
        println!(
            "| Command and input | Time | Memory | Against | Its time | Ratio | Target |\n|{}",
            " --- |".repeat(7)
        );
        let parts = [
            (Part::Projects, Session::projects as fn(&_) -> _),
            (Part::Markdown, Session::markdown),
            (Part::Trlc, Session::trlc),
            (Part::Sources, Session::sources),
            (Part::Formats, Session::formats),
            (Part::Scan, Session::scan),
            (Part::Migrate, Session::migrate),
            (Part::Exchange, Session::exchange),
            (Part::Pages, Session::pages),
            (Part::Audit, Session::audit),
            (Part::Sweep, Session::sweep),
            (Part::Examples, Session::examples),
        ];
        for (_, run) in parts.into_iter().filter(|(part, _)| session.bench.only.is_none_or(|only| only == *part)) {
            run(&session)?;
        }
        Ok(())
    }
}

impl Session {
    fn tracelock(&self, directory: &Path, line: &str) -> Job {
        Job::new(directory, &self.binary, line.split(' '))
    }

    fn time<const N: usize>(&self, jobs: [Job; N]) -> anyhow::Result<[Figure; N]> {
        measure::side_by_side(self.bench.rounds.into(), jobs)
    }
}

fn xmllint(directory: &Path) -> Job {
    let entries = walkdir::WalkDir::new(directory).into_iter().flatten().map(|entry| entry.into_path());
    let files = entries.filter(|path| path.extension().is_some_and(|extension| extension == "xml"));
    Job::new(directory, "xmllint", ["--stream", "--noout"].map(PathBuf::from).into_iter().chain(files))
}

/// Prints one comparison. `limit` is the highest ratio that meets the target.
fn row(what: &str, ours: Figure, against: &str, theirs: Figure, limit: Option<f64>) {
    let ratio = ours.seconds / theirs.seconds;
    let target =
        limit.map(|limit| format!("≤ {limit}{}", if ratio <= limit { "" } else { " **missed**" })).unwrap_or_default();
    let (Figure { seconds, megabytes }, digits) = (ours, if ratio < 0.1 { 4 } else { 2 });
    let memory = if megabytes > 0. { format!("{megabytes:.0} MB") } else { String::new() };
    println!(
        "| {what} | {seconds:.3} s | {memory} | {against} | {:.3} s | {ratio:.digits$} | {target} |",
        theirs.seconds
    );
}
