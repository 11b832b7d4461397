//! A TRLC model with googletest's results, against the LOBSTER pipeline that reads the same files.

use std::path::{Path, PathBuf};

use super::measure::Job;
use super::projects::INPUTS;
use super::{Session, row};

const PIPELINE: &str = "lobster-trlc --config trlc.yaml --out reqs.lobster \
    && lobster-gtest testlogs --out tests.lobster \
    && lobster-report --lobster-config lobster.conf --out report.lobster \
    && { lobster-ci-report report.lobster; test $? -le 1; }";
const CONVERSION: &str = "inputs: [model]\nconversion-rules:\n  \
    - {package: ScoreReq, record-type: CompReq, namespace: req, version-field: version, description-fields: description}\n";
const POLICY: &str = "requirements \"Requirements\" { source: \"reqs.lobster\"; }\n\
    activity \"Tests\" { source: \"tests.lobster\"; trace to: \"Requirements\"; }\n";

impl Session {
    /// The project, and the job that takes it through LOBSTER.
    pub(super) fn trlc_project(&self) -> anyhow::Result<(PathBuf, Job)> {
        let project = self.project("trlc", 10_000, 100)?;
        std::fs::write(project.join("trlc.yaml"), CONVERSION)?;
        std::fs::write(project.join("lobster.conf"), POLICY)?;
        let pipeline = Job::new(&project, "sh", ["-c", PIPELINE]);
        Ok((project, pipeline))
    }

    pub(super) fn trlc(&self) -> anyhow::Result<()> {
        let (project, theirs) = self.trlc_project()?;
        // A lock is written only while all passes.
        copy_as_passed(&project.join("testlogs"), &project.join("passed"))?;
        self.tracelock(&project, "coverage-lock update --model model --evidence passed").run()?;

        let failing = |command: &str| self.tracelock(&project, &format!("{command} {INPUTS}")).exiting(1);
        let export = self.tracelock(&project, &format!("report --out export.lobster {INPUTS}"));
        let [theirs, gate, check, export] =
            self.time([theirs, failing("gate"), failing("coverage-lock check"), export])?;
        let against = format!("LOBSTER, {:.0} MB", theirs.megabytes);
        row("`gate`, TRLC, 10,000", gate, &against, theirs, Some(0.01));
        row("`coverage-lock check`", check, &against, theirs, Some(0.02));
        row("`report --out export.lobster`", export, &against, theirs, None);
        Ok(())
    }
}

fn copy_as_passed(from: &Path, to: &Path) -> anyhow::Result<()> {
    for file in walkdir::WalkDir::new(from).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let (text, copy) = (std::fs::read_to_string(file.path())?, to.join(file.path().strip_prefix(from)?));
        let renamed = ["<failure", "</failure", "<skipped", "</skipped"].iter().fold(text, |text, tag| {
            text.replace(tag, if tag.starts_with("</") { "</system-out" } else { "<system-out" })
        });
        std::fs::create_dir_all(copy.parent().unwrap_or(to))?;
        std::fs::write(copy, renamed.replace("result=\"skipped\"", "result=\"completed\""))?;
    }
    Ok(())
}
