//! A large document with many quotes, and many trivial tests.

use std::fmt::Write;
use std::path::Path;

use super::measure::Job;
use super::{Session, row};

const UNITS: usize = 20_000;
const TARGETS: usize = 500;
const WORDS: &[&str] = &[
    "the", "receiver", "frame", "sender", "shall", "window", "checksum", "after", "each", "timeout", "length", "of",
    "a", "stream", "discards", "header",
];
const RUNNER: &str = "printf '<testsuite name=\"s\"><testcase name=\"%s\"/></testsuite>' \"$1\" > \"$2\"\n";

impl Session {
    pub(super) fn sources(&self) -> anyhow::Result<()> {
        for (name, doctype, by_id) in
            [("HTML5, quotes by id", "<!DOCTYPE html>\n", true), ("older HTML, quotes by position", "", false)]
        {
            let project = self.scratch.path().join(format!("document-{by_id}"));
            write_document(&project, doctype, by_id, &mut fastrand::Rng::with_seed(self.bench.seed))?;
            let theirs = Job::new(&project, "xmllint", ["--html", "--noout", "manual.html"]);
            let [theirs, text, json] =
                self.time([theirs, self.tracelock(&project, "coverage"), self.tracelock(&project, "coverage --json")])?;
            row(&format!("`coverage`, {name}"), text, "`xmllint --html`", theirs, Some(3.));
            row("the same with `--json`", json, "`xmllint --html`", theirs, None);
        }

        let project = self.scratch.path().join("targets");
        let item = |number| {
            format!(
                "  - {{id: T-{number}, statement: The tool shall work., origin: original, reason: none, tests: [{{runner: sh, target: t{number}}}]}}\n"
            )
        };
        let runners = "runners: {sh: {extension: junit, command: [sh, run.sh, '{target}', '{report}']}}\n";
        write_project(&project, runners, &format!("null\nitems:\n{}", (0..TARGETS).map(item).collect::<String>()))?;
        std::fs::write(project.join("run.sh"), RUNNER)?;
        let theirs =
            Job::new(&project, "sh", ["-c", &format!("for n in $(seq {TARGETS}); do sh run.sh t$n $n.xml; done")]);
        let [theirs, ours] = self.time([theirs, self.tracelock(&project, "spec")])?;
        row("`spec`, 500 targets", ours, "a shell loop", theirs, Some(1.5));
        Ok(())
    }
}

fn write_project(directory: &Path, settings: &str, from_source: &str) -> std::io::Result<()> {
    std::fs::create_dir_all(directory)?;
    std::fs::write(directory.join("requirements.yaml"), format!("version: 1\ndefinitions: [items.yaml]\n{settings}"))?;
    std::fs::write(directory.join("items.yaml"), format!("version: 1\nsource: {from_source}"))
}

/// 10 MB, of whose paragraphs every other one is quoted.
fn write_document(directory: &Path, doctype: &str, by_id: bool, random: &mut fastrand::Rng) -> anyhow::Result<()> {
    let mut html = format!("{doctype}<html><head><title>Manual</title></head><body>\n");
    let mut items = String::from("{id: manual, uri: manual.html, format: html, selector: 'body > p'}\nitems:\n");
    for number in 1..=UNITS {
        let [start, stressed, end] = [35, 2, 36]
            .map(|count| (0..count).map(|_| WORDS[random.usize(..WORDS.len())]).collect::<Vec<_>>().join(" "));
        writeln!(html, "<p id=\"p{number}\">Rule {number}: {start}\n<em>{stressed}</em> {end}.</p>")?;
        if number % 2 == 0 {
            let selector = if by_id { format!("#p{number}") } else { format!("body > p:nth-of-type({number})") };
            writeln!(
                items,
                "  - id: S-{number}\n    statement: When a frame arrives, the receiver shall apply rule {number}.\n    evidence:"
            )?;
            writeln!(
                items,
                "      - selector: '{selector}'\n        quote: 'Rule {number}: {start} {stressed} {end}.'"
            )?;
        }
    }
    write_project(directory, "", &items)?;
    Ok(std::fs::write(directory.join("manual.html"), html + "</body></html>\n")?)
}
