//! Every command that reads a project, and the editor's main requests, on each format, size and shape.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, ensure};

use super::Session;
use super::measure::Job;
use super::projects::INPUTS;
use super::shapes::Shape;

/// `ID` stands for a requirement. Each but those that read no results gets the project's model and evidence.
const COMMANDS: &[&str] = &[
    "validate",
    "report",
    "report --json r.json",
    "report --md r.md",
    "report --html r.html",
    "entities",
    "cases",
    "attribution",
    "graph",
    "matrix",
    "trace ID",
    "who-verifies ID",
    "verification-depth",
    "testplan",
    "safety-case",
    "sets show ID",
    "sets lock --sets-lock new.rrlock",
    "migrate plan",
    "lint",
    "check",
    "diff HEAD",
    "impact HEAD",
    "history ID",
    "check-report r.json",
    "export --out r.csv",
    "export --out r.reqif",
    "export --out r.xlsx",
    "bundle create --out r.zip",
];
const REQUESTS: [&str; 5] = ["parts/overview", "parts/index", "parts/entities-0", "parts/cases-0", "forms"];

#[derive(serde::Deserialize)]
struct Listed {
    id: String,
    kind: String,
}

impl Session {
    /// Prints a table with a column for each project. A cell is the ratio to that project's `gate`.
    pub(super) fn sweep(&self) -> anyhow::Result<()> {
        let mut columns = Vec::new();
        let mut add = |name: String, project: anyhow::Result<PathBuf>| {
            let project = project?;
            let column = self.column(&project)?;
            // The table is a long time coming.
            eprintln!("{name}: {}", column.join(" "));
            columns.push((name, column));
            Ok::<_, anyhow::Error>(std::fs::remove_dir_all(project)?)
        };
        for (format, &size) in
            ["yaml", "markdown", "trlc"].iter().flat_map(|it| self.bench.sizes.iter().map(move |size| (it, size)))
        {
            add(format!("{format} {size}"), self.project(format, size, 100))?;
        }
        add("one file".into(), self.project("yaml", 10_000, 10_000))?;
        for (shape, name) in Shape::ALL {
            let project = self.scratch.path().join("shape");
            add(name.into(), shape.write(&project, self.bench.seed).map(|()| project))?;
        }
        let requests = REQUESTS.map(|it| format!("editor: {it}"));
        print_table(
            ["`gate`, seconds".into(), "`gate`, MB".into()].into_iter().chain(labels()).chain(requests),
            &columns,
        );
        Ok(())
    }

    /// As [`Self::sweep`], on the examples, and against `git --version`.
    pub(super) fn examples(&self) -> anyhow::Result<()> {
        let mut columns = Vec::new();
        for name in ["infusion-pump", "power-window", "lane-keeping"] {
            let original = crate::repository().join("examples").join(name);
            Job::new(self.scratch.path(), "cp", ["-R".as_ref(), original.as_path(), ".".as_ref()]).run()?;
            let project = self.scratch.path().join(name);
            let (id, mut cells) = (self.commit(&project, ".", &[])?, Vec::new());
            for command in ["gate"].iter().chain(COMMANDS) {
                let job = self.tracelock(&project, &command.replace("ID", &id)).whatever_the_check();
                let [ours, git] = self.time([job, Job::new(&project, "git", ["--version"])])?;
                cells.push(format!("{:.1}", ours.seconds / git.seconds));
            }
            columns.push((name.into(), cells));
        }
        print_table(std::iter::once("`gate`".into()).chain(labels()), &columns);
        Ok(())
    }

    /// Commits `path`, packed as in a clone, and returns the id of the last requirement.
    fn commit(&self, project: &Path, path: &str, flags: &[&str]) -> anyhow::Result<String> {
        for line in ["init --quiet", &format!("add {path}"), "commit --quiet --message Start", "repack -adq"] {
            Job::git(project, line).run()?;
        }
        // A child's peak memory starts at this process's, so nothing large is held here.
        let mut command = Command::new(&self.binary);
        command
            .args(["entities", "--json"])
            .args(flags)
            .current_dir(project)
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut listing = command.spawn()?;
        let entities = listing.stdout.take().map(|out| serde_json::from_reader::<_, Vec<Listed>>(BufReader::new(out)));
        ensure!(listing.wait()?.success(), "the model in {} is not valid", project.display());
        let last = entities.transpose()?.into_iter().flatten().rfind(|it| it.kind == "requirement");
        Ok(last.context("the project has no requirement")?.id)
    }

    fn column(&self, project: &Path) -> anyhow::Result<Vec<String>> {
        let id = &self.commit(project, "model", &["--model", "model"])?;
        let job = |command: &str| {
            let line = match command.split(' ').next() {
                Some("check-report") => command.into(),
                Some("cases") => format!("{command} --evidence testlogs"),
                Some("entities" | "history" | "lint" | "check") => format!("--model model {command}"),
                _ => format!("{command} {INPUTS}"),
            };
            self.tracelock(project, &line.replace("ID", id)).whatever_the_check()
        };
        let (mut cells, mut gates) = (Vec::new(), Vec::new());
        // A gate runs beside each few commands, so that other load hits both alike.
        for [a, b, c, d] in COMMANDS.as_chunks().0 {
            let [gate, figures @ ..] = self.time(["gate", a, b, c, d].map(job))?;
            cells.extend(figures.map(|it| format!("{:.1}", it.seconds / gate.seconds)));
            gates.push(gate);
        }
        gates.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let gate = gates[gates.len() / 2];
        let requests = self.serving(project, |url| {
            let time = |request: &str| {
                let start = Instant::now();
                let mut answer = ureq::get(format!("{url}api/{request}")).call()?.into_body().into_reader();
                std::io::copy(&mut answer, &mut std::io::sink())?;
                Ok(format!("{:.2}", start.elapsed().as_secs_f64() / gate.seconds))
            };
            REQUESTS.iter().map(|request| time(request)).collect::<anyhow::Result<Vec<_>>>()
        })?;
        Ok([vec![format!("{:.3}", gate.seconds), format!("{:.0}", gate.megabytes)], cells, requests].concat())
    }
}

fn labels() -> impl Iterator<Item = String> {
    COMMANDS.iter().map(|it| format!("`{it}`"))
}

fn print_table(labels: impl Iterator<Item = String>, columns: &[(String, Vec<String>)]) {
    let line = |first: &str, cells: Vec<&str>| println!("| {first} | {} |", cells.join(" | "));
    println!();
    line("Command", columns.iter().map(|it| it.0.as_str()).collect());
    line("---", vec!["---"; columns.len()]);
    labels.enumerate().for_each(|(at, label)| line(&label, columns.iter().map(|it| it.1[at].as_str()).collect()));
}

const _: () = assert!(COMMANDS.len().is_multiple_of(4));
