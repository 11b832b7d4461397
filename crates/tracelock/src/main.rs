//! The command line: parses arguments, calls the libraries and prints.

mod args;
mod commands;
mod console;
mod exit;
mod help;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use commands::{Command, Context, Recording};
use exit::{Exit, Failure};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Tells which requirements the test evidence proves, and why not the rest.
#[derive(Parser)]
// With a fixed name, since `qualify` compares usage messages and a binary may be renamed.
#[command(version, bin_name = "tracelock", after_help = exit::HELP)]
struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    directory: Option<PathBuf>,

    /// Read FILE in place of tracelock.toml; its paths still start in the working directory
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,

    /// A model file or directory; may be repeated
    #[arg(short, long, value_name = "PATH")]
    model: Vec<PathBuf>,

    #[command(subcommand)]
    command: AnyCommand,
}

#[derive(clap::Subcommand)]
enum AnyCommand {
    #[command(flatten)]
    OnProject(Box<Command>),
    #[command(flatten)]
    Recording(Box<Recording>),
}

fn main() -> ExitCode {
    tracelock_input::transaction::enable_watchdog();
    let Cli { directory, settings, model, command } = Cli::try_parse().unwrap_or_else(|error| {
        commands::refuse_usage(&help::decorated(Cli::command()).try_get_matches().err().unwrap_or(error))
    });
    let status = match command {
        // On a thread of the pool, so that parallel steps start without a hand-over.
        AnyCommand::OnProject(command) => {
            rayon::scope(|_| run(*command, directory, settings, model)).map(|exit| exit as u8)
        }
        // A script may call these for each of its checks, so they start no pool.
        AnyCommand::Recording(command) => command.run(directory.as_deref()),
    };
    ExitCode::from(status.unwrap_or_else(|failure| failure.report() as u8))
}

fn run(
    command: Command,
    directory: Option<PathBuf>,
    settings: Option<PathBuf>,
    model: Vec<PathBuf>,
) -> Result<Exit, Failure> {
    if settings.is_some() && matches!(command, Command::Init(_) | Command::Serve(_)) {
        let why = "`init` and `serve` work on the tracelock.toml of a directory; use -C DIR in place of --settings";
        return Err(tracelock_project::Error::Usage(why.into()).into());
    }
    // `bazel run` starts a program in its runfiles, and says here where the user was.
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let workspace = variable("BUILD_WORKSPACE_DIRECTORY");
    for directory in variable("BUILD_WORKING_DIRECTORY").or(workspace.clone()).iter().chain(&directory) {
        commands::enter(directory)?;
    }
    let root = workspace.map_or_else(std::env::current_dir, Ok)?;
    command.run(&Context { root, settings, model })
}
