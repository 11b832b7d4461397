//! An extension as a runner of tests.

use std::time::{Duration, Instant};

use super::{Extension, expected};
use crate::process::Scratch;
use crate::protocol::{Config, Message, Reply, Request};
use crate::runners::{check_target, run_junit};
use crate::{Runner, RunnerConfig, TestResult};

/// What an extension gets beyond the runner's timeout, in which to stop a test and say so.
const TIME_TO_ANSWER: Duration = Duration::from_secs(3);

impl Runner for Extension {
    fn run(&self, config: &RunnerConfig, target: &str) -> TestResult {
        self.run_target(config, target).unwrap_or_else(TestResult::error)
    }
}

impl Extension {
    fn run_target(&self, config: &RunnerConfig, target: &str) -> Result<TestResult, String> {
        check_target(target)?;
        let (reports, started) = (Scratch::new()?, Instant::now());
        let request = Request::Run { config: config.into(), target: target.into(), reports: reports.name().into() };
        self.ask(request, config.timeout.saturating_add(TIME_TO_ANSWER), |talk| {
            loop {
                match talk.receive()? {
                    Message::Execute { command, directory, timeout } => {
                        let left = config.timeout.saturating_sub(started.elapsed());
                        let asked = timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
                        let timeout = asked.map_or(left, |asked| asked.min(left));
                        let directory = directory.map_or(config.directory.clone(), |it| config.directory.join(it));
                        let result = run_junit(&command, &directory, timeout, &reports, |_| {});
                        // The next command must not pass on this one's reports.
                        reports.clear()?;
                        talk.send(Reply::Result(result.unwrap_or_else(TestResult::error)))?;
                    }
                    Message::Result(result) => return Ok(result),
                    _ => return Err(expected("`execute` or `result`")),
                }
            }
        })
    }
}

impl From<&RunnerConfig> for Config {
    fn from(config: &RunnerConfig) -> Self {
        Self {
            name: config.name.clone(),
            extension: config.extension.clone(),
            command: config.command.clone(),
            directory: config.directory.to_string_lossy().into(),
            timeout: config.timeout.as_secs_f64(),
        }
    }
}
