//! The impact of a change, for the terminal.

use std::collections::BTreeSet;
use std::io::{self, Write};

use tracelock_core::text::{counted, listed};
use tracelock_report::terminal::{BOLD, DIM, WARN, safe};

use super::{Impact, Tests};

impl Tests {
    fn groups(&self) -> [(&'static str, &[String]); 3] {
        [("automated", &self.automated), ("rig", &self.rig), ("manual", &self.manual)]
    }
}

pub fn write(out: &mut dyn Write, impact: &Impact) -> io::Result<()> {
    for affected in &impact.requirements {
        writeln!(out, "{BOLD}{}{BOLD:#}  {}", safe(&affected.id), safe(&affected.title))?;
        affected.reasons.iter().try_for_each(|it| writeln!(out, "  [{}] {}", it.cause, safe(&it.message)))?;
        for (kind, tests) in affected.tests.groups() {
            tests.iter().try_for_each(|test| writeln!(out, "  {DIM}{kind:9}{DIM:#}  {}", safe(test)))?;
        }
        if affected.tests.groups().iter().all(|(_, tests)| tests.is_empty()) {
            writeln!(out, "  {WARN}no test of its own{WARN:#}")?;
        }
        writeln!(out)?;
    }
    let distinct =
        |group: usize| BTreeSet::from_iter(impact.requirements.iter().flat_map(|it| it.tests.groups()[group].1)).len();
    writeln!(
        out,
        "{} changed since {}; {} to verify again, with {} automated, {} rig and {}",
        counted(impact.changed_files, "file"),
        safe(&impact.since),
        counted(impact.requirements.len(), "requirement"),
        distinct(0),
        distinct(1),
        counted(distinct(2), "manual test"),
    )?;
    match &impact.untraced_files[..] {
        [] => Ok(()),
        files => {
            writeln!(out, "{WARN}traced to no requirement{WARN:#}, so judge for yourself: {}", safe(&listed(files)))
        }
    }
}
