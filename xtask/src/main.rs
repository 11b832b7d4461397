//! Tasks for those who work on tracelock.

mod bench;
mod generate;

use std::path::{Path, PathBuf};

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Write schema/ and docs/findings/ from the source
    Generate,
    /// Time a release build side by side with the programs that it is measured against
    Bench(bench::Bench),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Generate => generate::write(),
        Task::Bench(bench) => bench.run(),
    }
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}
