use std::path::PathBuf;
use std::time::Duration;

use tracelock_run::record::BazelTest;

use super::seconds;

/// Run a Bazel test inside a build action; exit 0 if it has been recorded, however it went
#[derive(clap::Args)]
pub struct RunTest {
    #[arg(long)]
    label: String,

    /// The main repository's directory among the runfiles
    #[arg(long)]
    workspace: String,

    #[arg(long)]
    xml: PathBuf,

    #[arg(long)]
    log: PathBuf,

    #[arg(long, value_parser = seconds)]
    timeout: Duration,

    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    env: Vec<(String, String)>,

    program: PathBuf,
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("write NAME=VALUE")
}

impl RunTest {
    pub fn run(self) -> Result<(), String> {
        let Self { label, workspace, xml, log, timeout, env, program } = self;
        BazelTest { label, workspace, program, environment: env, timeout }.record(&xml, &log)
    }
}
