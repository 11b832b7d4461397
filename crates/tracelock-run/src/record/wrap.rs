//! Runs a test command, and leaves a report that tells how it went, however it went.

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use tracelock_core::evidence::{INCOMPLETE, UNREADABLE};
use tracelock_evidence::rust::{self, LiveOutput, Traces};
use tracelock_junit::{Case, Suite, report};

use super::ending::{Ending, Run, run_error};
use super::junit::Additions;
use super::{Property, cannot_write, libtest, save, stamps_of_build};
use crate::process::{self, Scratch, Tail};

/// How much of the output's end goes into the report of a run that failed.
const OUTPUT_KEPT: usize = 2000;

/// Names a file that a framework creates as it starts, and removes once every test has run.
pub(super) const PREMATURE_EXIT_FILE: &str = "TEST_PREMATURE_EXIT_FILE";

/// Where a command's results are.
pub enum Source {
    /// In its output.
    Libtest,
    /// In the report that it writes there.
    JUnit(PathBuf),
    /// As under `bazel test`: in that report if it writes one, else in libtest's output, else in its exit status.
    AnyTest(PathBuf),
}

pub struct Wrap {
    pub source: Source,
    /// Where the report goes.
    pub out: Option<PathBuf>,
    /// For results that name no suite.
    pub suite: String,
    /// A Rust test outside any module is `SUITE::name`, which is what the locks of Bazel projects hold.
    pub suite_is_classname: bool,
    /// For cases that name no level.
    pub level: Option<String>,
    pub timeout: Option<Duration>,
}

pub struct Wrapped {
    pub ending: Ending,
    pub warnings: Vec<String>,
}

impl Wrap {
    /// Copies the command's output to `echo` as it comes. An error means that there is no report of the run.
    pub fn run(&self, mut command: Command, echo: &mut dyn Write) -> Result<Wrapped, String> {
        self.remove_old_reports()?;
        let stamps = stamps_of_build()?;
        let scratch = directory_in("TEST_TMPDIR").map_or_else(Scratch::new, |parent| Scratch::within(&parent))?;
        let trace_file = scratch.write("rr_trace.jsonl", b"")?;
        command.env("RR_TRACE_FILE", &trace_file);
        let (run, output) = self.follow(command, echo);
        let traces = Traces::read(trace_file.as_ref()).map_err(|error| format!("cannot read {trace_file}: {error}"))?;
        drop(scratch);
        process::remove_spent();
        let mut warnings = Vec::from_iter(run.ending.is_cut_short().then(|| run.ending.to_string()));
        let report = self.report(&run, output, &traces, &stamps, &mut warnings);
        self.out.iter().try_for_each(|out| save(out, &report))?;
        warnings.extend(traces.remarks());
        Ok(Wrapped { ending: run.ending, warnings })
    }

    /// What is written here stands if this process is killed.
    fn remove_old_reports(&self) -> Result<(), String> {
        // A device or a pipe holds no old report, and must not be sent two.
        if let Some(out) = self.out.as_ref().filter(|out| out.is_file() || !out.exists()) {
            save(out, report(&self.alone(run_error("", INCOMPLETE, "the run did not finish"))).as_bytes())?;
        }
        let (Source::JUnit(path) | Source::AnyTest(path)) = &self.source else { return Ok(()) };
        if path.is_file() && self.out.as_ref().is_some_and(|out| same_file::is_same_file(path, out).unwrap_or(false)) {
            return Err(format!("{} cannot be both the command's report and the completed one", path.display()));
        }
        match fs::remove_file(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(cannot_write(path)(error)),
            _ => Ok(()),
        }
    }

    fn follow(&self, command: Command, echo: &mut dyn Write) -> (Run, LiveOutput) {
        let (mut tail, mut output) = (Tail::new(OUTPUT_KEPT), LiveOutput::default());
        let timeout = self.timeout.unwrap_or(Duration::MAX);
        let marker = command.get_envs().find(|it| it.0 == PREMATURE_EXIT_FILE).and_then(|it| it.1).map(PathBuf::from);
        let exit = process::stream(command, timeout, |bytes| {
            // The tests go on, and are recorded, if nobody reads along.
            _ = echo.write_all(bytes).and_then(|()| echo.flush());
            _ = tail.write(bytes);
            output.push(bytes);
        });
        let ending = exit.map_or_else(Ending::NotStarted, |it| it.map_or(Ending::TimedOut(timeout), Ending::Exited));
        let is_premature = ending.is_success() && marker.is_some_and(|it| it.exists());
        let ending = if is_premature { Ending::Premature } else { ending };
        (Run { ending, output: tail.take() }, output)
    }

    fn report(
        &self,
        run: &Run,
        output: LiveOutput,
        traces: &Traces,
        stamps: &[Property],
        warnings: &mut Vec<String>,
    ) -> Vec<u8> {
        let level = self.level.clone().map(|level| ("level".into(), level));
        let defaults: Vec<Property> = level.iter().chain(stamps).cloned().collect();
        let mut refuse = |classname, name, why: String| {
            let text = run.output.below(&format!("{why}; {}", run.ending));
            warnings.push(why);
            self.alone(run_error(classname, name, &text))
        };
        let mut suites = match (&self.source, output.finish()) {
            (Source::AnyTest(path), Ok(binaries)) if !path.exists() && binaries.is_empty() => {
                self.alone(run.as_one_case(&self.suite))
            }
            (Source::JUnit(path) | Source::AnyTest(path), _)
                if matches!(self.source, Source::JUnit(_)) || path.exists() =>
            {
                match (Additions { run, traces, suite: &self.suite, level, stamps }).complete(path) {
                    Ok(report) => return report,
                    Err(why) => refuse(&self.suite, &self.suite, format!("{} is no report: {why}", path.display())),
                }
            }
            (_, Ok(binaries)) => libtest::suites(binaries, traces, run, self),
            (_, Err(why)) => refuse("", UNREADABLE, why),
        };
        for suite in &mut suites {
            suite.cases = suite.cases.drain(..).map(|case| case.with_defaults(&defaults)).collect();
        }
        report(&suites).into()
    }

    fn alone(&self, case: Case) -> Vec<Suite> {
        vec![Suite { name: self.suite.clone(), cases: vec![case] }]
    }
}

fn directory_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).filter(|path| path.is_dir())
}

/// A command to be wrapped. A program that is not here is also sought among Bazel's runfiles.
pub fn command(program: &OsStr, arguments: &[OsString]) -> Command {
    let runfiles = ["RUNFILES_DIR", "TEST_SRCDIR"].into_iter().filter_map(directory_in).map(|root| root.join(program));
    let found = runfiles.filter(|_| !Path::new(program).exists()).find(|path| path.is_file());
    let mut command = Command::new(found.unwrap_or_else(|| program.into()));
    command.args(arguments).env_remove("XML_OUTPUT_FILE");
    // In a process group of its own, it would be stopped for reading from the terminal.
    if io::stdin().is_terminal() {
        command.stdin(Stdio::null());
    }
    command
}

/// The program's file name, without the hash that cargo gives a test binary.
pub fn suite_of_program(program: &OsStr) -> String {
    let file = Path::new(program).file_name().unwrap_or(program).to_string_lossy();
    rust::binary_in_file_name(&file).map_or_else(|| file.to_string(), Into::into)
}

/// Replaces `$NAME` and `${NAME}`, which a build rule cannot know. One that is not set stays as it is.
pub fn expand_variables(path: &str) -> PathBuf {
    shellexpand::env_with_context_no_errors(path, |name| env::var(name).ok()).into_owned().into()
}
