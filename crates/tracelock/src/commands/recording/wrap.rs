use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use tracelock_run::record::{self, Source};

use super::{given, report_path, seconds};
use crate::console;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// What `cargo test` or a Rust test binary prints
    Libtest,
    /// The report that the command writes to --junit-in
    Junit,
}

/// Run a test command, and write a JUnit report that also shows a crash or a timeout
#[derive(clap::Args)]
#[command(after_help = "Exit status: the command's; 128+N for signal N; 124 timed out; 127 not started; 2 bad usage.")]
pub struct Wrap {
    /// Where the command's results are
    #[arg(long, default_value = "libtest")]
    format: Format,

    /// The report that the command writes; $VARIABLES are expanded, and an old file is deleted first
    #[arg(long, value_name = "FILE", required_if_eq("format", "junit"))]
    junit_in: Option<String>,

    /// The report to write [default: $XML_OUTPUT_FILE]
    #[arg(long = "out", visible_alias = "junit-xml", value_name = "FILE")]
    junit_xml: Option<PathBuf>,

    /// The suite of results that name none [default: the name in --target, else the program's]
    #[arg(long, value_name = "NAME")]
    suite: Option<String>,

    /// The test's Bazel label
    #[arg(long, value_name = "LABEL")]
    target: Option<String>,

    /// The level of cases that name none
    #[arg(long)]
    level: Option<String>,

    /// Send the command's process group SIGTERM after this long, and SIGKILL 2 s later; 0 is no limit
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,

    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

impl Wrap {
    pub fn run(self) -> Result<u8, String> {
        let (program, arguments) = self.command.split_first().ok_or("name the command to run after `--`")?;
        let source = match (self.format, given(self.junit_in)) {
            (Format::Libtest, None) => Source::Libtest,
            (Format::Junit, Some(path)) => Source::JUnit(record::expand_variables(&path)),
            _ => return Err("--format junit and --junit-in FILE go together; give both or neither".into()),
        };
        let named = given(self.suite).or_else(|| record::suite_of_label(self.target.as_deref()?).map(Into::into));
        let (suite_is_classname, suite) = (named.is_some(), named.unwrap_or_else(|| record::suite_of_program(program)));
        let (out, timeout) = (report_path(self.junit_xml), self.timeout.filter(|limit| !limit.is_zero()));
        let wrap = record::Wrap { source, out, suite, suite_is_classname, level: given(self.level), timeout };
        let mut wrapped = wrap.run(record::command(program, arguments), &mut std::io::stdout())?;
        if wrap.out.is_none() {
            wrapped.warnings.push("no report was written; give --out FILE".into());
        }
        // The status is the command's, even if this cannot be printed.
        _ = console::warnings(&wrapped.warnings);
        Ok(wrapped.ending.status())
    }
}
