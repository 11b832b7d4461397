//! The command line: parses arguments, calls the libraries and prints.

mod args;
mod commands;
mod console;
mod exit;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use commands::{Command, Context};
use exit::{Exit, Failure};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Tells which requirements the test evidence proves, and why not the rest.
#[derive(Parser)]
#[command(version, after_help = exit::HELP)]
struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    directory: Option<PathBuf>,

    /// A model file or directory; may be repeated
    #[arg(short, long, value_name = "PATH")]
    model: Vec<PathBuf>,

    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| commands::refuse_usage(&error));
    // On a thread of the pool, so that parallel steps start without a hand-over.
    let outcome = rayon::scope(|_| run(cli)).unwrap_or_else(|failure| failure.report());
    ExitCode::from(outcome as u8)
}

fn run(cli: Cli) -> Result<Exit, Failure> {
    // `bazel run` starts a program in its runfiles, and says here where the user was.
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let workspace = variable("BUILD_WORKSPACE_DIRECTORY");
    for directory in variable("BUILD_WORKING_DIRECTORY").or(workspace.clone()).iter().chain(&cli.directory) {
        commands::enter(directory)?;
    }
    let root = workspace.map_or_else(std::env::current_dir, Ok)?;
    cli.command.run(&Context { root, model: cli.model })
}
