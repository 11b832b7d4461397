//! The commands around quoted documents and their tests. They share their flags, and how they end.

mod check;
mod coverage;
mod format;
mod lint;
mod spec;

use std::path::PathBuf;

use clap::Subcommand;
use serde_json::{Value, json};
use tracelock_core::findings::Finding;
use tracelock_project::documents::Access;
use tracelock_project::{Error, Request, as_errors};
use tracelock_report::documents::error_line;
use tracelock_report::terminal::{BAD, GOOD, safe};
use tracelock_report::{findings, json};

use super::Context;
use crate::args::{Flags, ModelArgs};
use crate::console;
use crate::exit::{Exit, Failure};

#[derive(clap::Subcommand)]
pub enum Tracing {
    Lint(lint::Lint),
    Check(check::Check),
    Coverage(coverage::Coverage),
    Spec(spec::Spec),
    Format(format::Format),
}

impl Tracing {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        match self {
            Self::Lint(it) => it.common.guard(|| it.run(context)),
            Self::Check(it) => it.common.guard(|| it.run(context)),
            Self::Coverage(it) => it.common.guard(|| it.run(context)),
            Self::Spec(it) => it.common.guard(|| it.run(context)),
            Self::Format(it) => it.common.guard(|| it.run(context)),
        }
    }
}

#[derive(clap::Args)]
struct Common {
    /// The configuration that lists the definition files [default: requirements.yaml, if it is there]
    #[arg(short, long, value_name = "FILE")]
    config: Option<PathBuf>,

    #[command(flatten)]
    model: ModelArgs,

    /// Print JSON, errors too
    #[arg(long)]
    json: bool,

    /// Print only what goes wrong
    #[arg(short, long)]
    quiet: bool,

    /// Use colours, even in a pipe
    #[arg(long, overrides_with = "no_ansi")]
    ansi: bool,

    /// Use no colours
    #[arg(long)]
    no_ansi: bool,
}

impl Flags for Common {
    fn add_to(&self, request: &mut Request) -> Result<(), Failure> {
        request.model.extend(self.config.clone());
        self.model.add_to(request)
    }
}

#[derive(clap::Args)]
struct Live {
    /// Read each document from its `uri`, and not from its snapshot
    #[arg(long)]
    live: bool,
}

impl Live {
    fn mode(&self) -> &'static str {
        if self.live { "live" } else { "configured" }
    }
}

impl Flags for Live {
    fn add_to(&self, request: &mut Request) -> Result<(), Failure> {
        request.documents = Some(if self.live { Access::Live } else { Access::Configured });
        Ok(())
    }
}

impl Common {
    /// With `--json`, what keeps a command from running is JSON too.
    fn guard(&self, run: impl FnOnce() -> Result<Exit, Failure>) -> Result<Exit, Failure> {
        if self.ansi || self.no_ansi {
            if self.ansi { anstream::ColorChoice::Always } else { anstream::ColorChoice::Never }.write_global();
        }
        match run() {
            Err(failure) if self.json => {
                let errors = match &failure {
                    Failure::Project(Error::Invalid(_, found)) => {
                        found.iter().filter(|it| it.is_error()).map(error_line).collect()
                    }
                    other => vec![other.to_string()],
                };
                self.print_json(false, json!({"errors": errors})).map(|()| Exit::CouldNotRun)
            }
            other => other,
        }
    }

    fn print_json(&self, passed: bool, rest: Value) -> Result<(), Failure> {
        let mut all = json!({"passed": passed});
        all.as_object_mut().into_iter().zip(rest.as_object()).for_each(|(all, rest)| all.extend(rest.clone()));
        console::data(|out| json::write(out, &all))
    }

    /// Prints `errors` and the last line, unless the outcome has been printed as JSON.
    fn end(&self, name: &str, passed: bool, errors: &[Finding], detail: &str) -> Result<Exit, Failure> {
        if !(self.json || (self.quiet && passed)) {
            console::text(|out| {
                findings::write_text(out, &as_errors(errors), usize::MAX)?;
                let (style, outcome) = if passed { (GOOD, "passed") } else { (BAD, "FAILED") };
                writeln!(out, "{style}{name} {outcome}{style:#}: {}", safe(detail))
            })?;
        }
        Ok(Exit::failed_if(!passed))
    }
}

/// Ends the program over a bad command line: in JSON, if it asks one of these commands for that.
pub fn refuse_usage(error: &clap::Error) -> ! {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let command = words.iter().filter_map(|word| word.to_str()).find(|word| super::Command::has_subcommand(word));
    if !error.use_stderr()
        || !command.is_some_and(Tracing::has_subcommand)
        || !words.iter().any(|word| word == "--json")
    {
        error.exit()
    }
    let text = error.to_string();
    let cause = text.lines().next().unwrap_or_default().trim_start_matches("error: ");
    let _ = console::data(|out| json::write(out, &json!({"passed": false, "errors": [cause]})));
    std::process::exit(Exit::CouldNotRun as i32)
}

fn error_lines(errors: &[Finding]) -> Vec<String> {
    errors.iter().map(error_line).collect()
}
