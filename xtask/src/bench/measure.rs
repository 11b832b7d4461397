//! Times commands in turns, so that whatever else the machine does hits them alike.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, ensure};
use wait4::Wait4;

pub struct Job {
    command: Command,
    expected_exits: Vec<i32>,
}

#[derive(Clone, Copy)]
pub struct Figure {
    pub seconds: f64,
    pub megabytes: f64,
}

impl Job {
    pub fn new(
        directory: &Path,
        program: impl AsRef<OsStr>,
        args: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Self {
        let mut command = Command::new(program);
        command.args(args).current_dir(directory).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        Self { command, expected_exits: vec![0] }
    }

    pub fn exiting(self, expected_exit: i32) -> Self {
        Self { expected_exits: vec![expected_exit], ..self }
    }

    /// A check may fail, as long as the command runs.
    pub fn whatever_the_check(self) -> Self {
        Self { expected_exits: vec![0, 1], ..self }
    }

    pub fn git(directory: &Path, line: &str) -> Self {
        let settings = ["user.name=Benchmark", "user.email=benchmark@example.com", "gc.auto=0"];
        Self::new(directory, "git", settings.into_iter().flat_map(|it| ["-c", it]).chain(line.split(' ')))
    }

    pub fn run(&mut self) -> anyhow::Result<Figure> {
        let program = self.command.get_program().display().to_string();
        let start = Instant::now();
        let usage = self
            .command
            .spawn()
            .and_then(|mut child| child.wait4())
            .with_context(|| format!("cannot run {program}"))?;
        let seconds = start.elapsed().as_secs_f64();
        // A run that stops early on an error would look fast.
        ensure!(
            usage.status.code().is_some_and(|code| self.expected_exits.contains(&code)),
            "{:?} ended with {}",
            self.command,
            usage.status
        );
        Ok(Figure { seconds, megabytes: usage.rusage.maxrss as f64 / 1e6 })
    }
}

/// For each job its median time and its highest memory, over `rounds` rounds after one that warms the caches.
pub fn side_by_side<const N: usize>(rounds: usize, mut jobs: [Job; N]) -> anyhow::Result<[Figure; N]> {
    let mut samples: [Vec<Figure>; N] = std::array::from_fn(|_| Vec::new());
    for round in 0..=rounds {
        for (job, samples) in jobs.iter_mut().zip(&mut samples) {
            let figure = job.run()?;
            samples.extend((round > 0).then_some(figure));
        }
    }
    Ok(samples.map(|mut samples| {
        samples.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let megabytes = samples.iter().map(|sample| sample.megabytes).fold(0., f64::max);
        Figure { seconds: samples[samples.len() / 2].seconds, megabytes }
    }))
}
