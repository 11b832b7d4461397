//! The HTML report and the editor in Chromium, against LOBSTER's report of the same project.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};

use super::measure::{Figure, Job};
use super::projects::INPUTS;
use super::{Session, row};
use crate::repository;

impl Session {
    pub(super) fn pages(&self) -> anyhow::Result<()> {
        let (project, mut lobster) = self.trlc_project()?;
        let report = |flag: &str| self.tracelock(&project, &format!("report {flag} {INPUTS}"));
        let [json, html] = self.time([report("--json report.json"), report("--html report.html")])?;
        let megabytes = |name: &str| Ok::<_, anyhow::Error>(project.join(name).metadata()?.len() as f64 / 1e6);
        row(&format!("`report --html`, 10,000: {:.1} MB", megabytes("report.html")?), html, "`--json`", json, Some(2.));

        lobster.run()?;
        Job::new(&project, "lobster-html-report", ["report.lobster", "--out", "lobster.html"]).run()?;
        let usable = |name: &str, selector| {
            in_browser("time-to-usable.mjs", [&project.join(name).display().to_string(), selector])
        };
        let against = format!("LOBSTER's, {:.0} MB", megabytes("lobster.html")?);
        row(
            "until it is usable",
            usable("report.html", "main h1")?,
            &against,
            usable("lobster.html", "h1")?,
            Some(0.1),
        );

        let project = self.project("yaml", 10_000, 100)?;
        let [gate] = self.time([self.tracelock(&project, &format!("gate {INPUTS}")).exiting(1)])?;
        row(
            "a save in the editor, until it shows",
            self.serving(&project, |url| in_browser("time-to-save.mjs", [url, "REQ-7"]))?,
            "`gate`",
            gate,
            Some(2.),
        );
        Ok(())
    }

    /// Gives `work` the address of an editor on `project`.
    pub(super) fn serving<T>(&self, project: &Path, work: impl FnOnce(&str) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let mut serve = Command::new(&self.binary);
        serve
            .args(format!("serve --port 0 {INPUTS}").split(' '))
            .current_dir(project)
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = serve.spawn()?;
        let url = server.stdout.take().and_then(|out| BufReader::new(out).lines().next()?.ok());
        let figure = url.context("`serve` printed no address").and_then(|url| work(&url));
        server.kill().and_then(|()| server.wait())?;
        figure
    }
}

/// The seconds that a script in `xtask/browser` prints.
fn in_browser(script: &str, arguments: [&str; 2]) -> anyhow::Result<Figure> {
    let output = Command::new("node").arg(repository().join("xtask/browser").join(script)).args(arguments).output()?;
    ensure!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(Figure { seconds: String::from_utf8(output.stdout)?.trim().parse()?, megabytes: 0. })
}
