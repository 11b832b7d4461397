//! Change control: two revisions of a project, and its bundle.

use std::fs;

use super::measure::{Figure, Job};
use super::projects::INPUTS;
use super::{Session, row};

impl Session {
    pub(super) fn audit(&self) -> anyhow::Result<()> {
        let project = self.project("yaml", 10_000, 100)?;
        let git = |line: &str| Job::git(&project, line).run();
        let run = |command: &str| self.tracelock(&project, &format!("{command} {INPUTS}"));
        let commit_a_change = |paths: &str| {
            git(&format!("add {paths}"))?;
            git("commit --quiet --message Before")?;
            for file in fs::read_dir(project.join("model"))?.flatten().step_by(10) {
                fs::write(file.path(), fs::read_to_string(file.path())?.replace("title: ", "title: New "))?;
            }
            git("commit --quiet --all --message After")
        };
        git("init --quiet")?;
        commit_a_change("model")?;
        let [diff, impact, history, gate] = self.time([
            run("diff HEAD~1 HEAD"),
            run("impact HEAD~1"),
            self.tracelock(&project, "history REQ-7 --model model"),
            run("gate").exiting(1),
        ])?;
        row("`diff`, two revisions of 10,000", diff, "`gate`", gate, Some(4.));
        row("`impact`", impact, "`gate`", gate, None);
        row("`history`", history, "`gate`", gate, None);
        commit_a_change("testlogs")?;
        let [diff, gate] = self.time([run("diff HEAD~1 HEAD"), run("gate").exiting(1)])?;
        row("`diff`, with the results committed", diff, "`gate`", gate, Some(4.));

        let [create, verify, reports, unzip] = self.time([
            run("bundle create --out bundle.zip"),
            self.tracelock(&project, "bundle verify bundle.zip"),
            run("report --out report.json --out report.html --out report.md"),
            Job::new(&project, "unzip", ["-q", "-o", "bundle.zip", "-d", "unzipped"]),
        ])?;
        let both = Figure { seconds: reports.seconds + unzip.seconds, ..reports };
        row("`bundle verify`", verify, "`report` and `unzip`", both, Some(2.));
        row("`bundle create`", create, "`report`", reports, None);
        Ok(())
    }
}
