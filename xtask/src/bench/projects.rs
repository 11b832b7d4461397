//! Whole projects: a YAML model and its JUnit results.

use std::path::PathBuf;

use anyhow::ensure;

use super::measure::Job;
use super::{Session, row, xmllint};

pub(super) const INPUTS: &str = "--model model --evidence testlogs";

impl Session {
    pub(super) fn project(&self, format: &str, requirements: u32, per_file: u32) -> anyhow::Result<PathBuf> {
        let workload = &self.bench.workload;
        ensure!(workload.is_file(), "{} is not there; name the script with --workload", workload.display());
        let name = format!("{format}-{requirements}-{per_file}");
        if self.scratch.path().join(&name).exists() {
            std::fs::remove_dir_all(self.scratch.path().join(&name))?;
        }
        let args = format!("{format} {requirements} {name} --per-file {per_file} --seed {}", self.bench.seed);
        let script = [workload.canonicalize()?].into_iter();
        Job::new(self.scratch.path(), "python3", script.chain(args.split(' ').map(PathBuf::from))).run()?;
        Ok(self.scratch.path().join(name))
    }

    pub(super) fn projects(&self) -> anyhow::Result<()> {
        let (large, medium, single) = (
            self.project("yaml", 100_000, 100)?,
            self.project("yaml", 10_000, 100)?,
            self.project("yaml", 10_000, 10_000)?,
        );
        let run = |project: &PathBuf, command: &str| self.tracelock(project, &format!("{command} {INPUTS}"));
        // One requirement in twenty is not verified, so every gate fails.
        let gate = |project, flags: &str| run(project, &format!("gate{flags}")).exiting(1);
        run(&large, "sets lock --write --sets-lock all.rrlock").run()?;

        let [theirs, ours, locked] =
            self.time([xmllint(&large), gate(&large, ""), gate(&large, " --sets-lock all.rrlock")])?;
        row("`gate`, 100,000 requirements", ours, "xmllint", theirs, Some(1.));
        row("the same with a lock", locked, "xmllint", theirs, Some(1.));
        // A pair of their own: on a virtual machine, memory that lay idle during xmllint's run is slow to get back.
        let [ours, tenth] = self.time([gate(&large, ""), gate(&medium, "")])?;
        row("`gate`, 100,000 requirements", ours, "`gate`, 10,000", tenth, Some(12.));

        let [theirs, report, spread, one_file] = self.time([
            xmllint(&medium),
            run(&medium, "report --json report.json"),
            gate(&medium, ""),
            gate(&single, ""),
        ])?;
        row("`report --json`, 10,000", report, "xmllint", theirs, Some(2.));
        row("`gate`, 10,000 in one file and target", one_file, "`gate`, 100 a file", spread, Some(3.));

        for command in ["report --md report.md", "sets lock --write --sets-lock all.rrlock", "attribution"] {
            let [ours, gate] = self.time([run(&medium, command), gate(&medium, "")])?;
            row(
                &format!("`{}`, 10,000", command.split(" --sets-lock").next().unwrap_or(command)),
                ours,
                "`gate`",
                gate,
                None,
            );
        }
        let [ours, gate] = self.time([self.tracelock(&medium, "check-report report.json"), gate(&medium, "")])?;
        row("`check-report`, 10,000", ours, "`gate`", gate, None);
        Ok(())
    }
}
