//! A Markdown model, with its results fresh and stored.

use super::projects::INPUTS;
use super::{Session, row, xmllint};

impl Session {
    pub(super) fn markdown(&self) -> anyhow::Result<()> {
        let project = self.project("markdown", 10_000, 100)?;
        let plan = "type: TestPlan\nid: TP-WL-001\nname: All\nstatus: approved\nselection: {testLevels: [L1]}";
        std::fs::write(project.join("model/TP-WL-001.md"), format!("---\n{plan}\n---\n"))?;
        let stored = |command: &str| self.tracelock(&project, &format!("-m model {command}"));
        // Without `--rerun`, the second round would find its report stored already.
        let ingest = stored("ingest-results --rerun testlogs/all/test.xml");
        let fresh = self.tracelock(&project, &format!("gate {INPUTS}")).exiting(1);
        let [theirs, fresh, ingest, gate] = self.time([xmllint(&project), fresh, ingest, stored("gate").exiting(1)])?;
        row("`gate --evidence`, Markdown, 10,000", fresh, "xmllint", theirs, Some(4.));
        row("`gate` from the store", gate, "xmllint", theirs, Some(4.));
        row("`ingest-results`", ingest, "xmllint", theirs, Some(5.));
        for command in [
            "matrix",
            "verification-depth",
            "who-verifies REQ-WL-000007",
            "trace REQ-WL-000007",
            "testplan",
            "safety-case",
            "validate",
        ] {
            let [theirs, ours] = self.time([xmllint(&project), stored(command)])?;
            let name = command.split(' ').next().unwrap_or(command);
            row(&format!("`{name}`"), ours, "xmllint", theirs, (name != "validate").then_some(5.));
        }
        Ok(())
    }
}
