//! The two things that can be compared: revisions, and JSON reports.

use std::path::Path;

use tracelock_core::text::counted;
use tracelock_history::{Repository, WORKTREE, changes};
use tracelock_input::files::slashed;
use tracelock_project::{Error, Loaded, Need, Project, Request};
use tracelock_report::json::wire::Report;
use tracelock_report::json::{ORIGINAL_SCHEMA, SCHEMA};

use super::side::Side;
use super::{Diff, locks, rebuilt};

pub fn read_report(path: &Path) -> Result<Report<'static>, Error> {
    let source = tracelock_project::read_text(path, &slashed(path))?;
    let refuse =
        |why| Error::Usage(format!("{} is no JSON report: {why}; write one with `report --json`", source.path));
    match serde_json::from_str::<Report>(&source.text).map_err(|error| refuse(error.to_string()))? {
        report if report.schema == SCHEMA || report.schema == ORIGINAL_SCHEMA => Ok(report),
        report => Err(refuse(format!("its `schema` is `{}`", report.schema))),
    }
}

/// Each report comes with its name.
pub fn of_reports(old: (&str, Report), new: (&str, Report)) -> Diff {
    let (before, after) = rayon::join(|| rebuilt::model(&old.1), || rebuilt::model(&new.1));
    let mut diff = Diff::between(&Side::of_report(old.1), &Side::of_report(new.1), changes(&before, &after));
    (diff.old.name, diff.new.name) = (old.0.into(), new.0.into());
    diff
}

/// Each side is a revision or [`WORKTREE`]. The new one must be valid; the old one can no longer be mended.
pub fn of_revisions(project: &Project, request: &Request, [old, new]: [&str; 2]) -> Result<Diff, Error> {
    let repository = Repository::required(project)?;
    let load = |revision| repository.load(project, request, revision, Need::EvidenceIfAny);
    let (before, after) = rayon::join(|| load(old), || load(new));
    let ((before, old_from_disk), (after, new_from_disk)) = (before?, after?);
    let after = after.valid()?;
    after.require_readable_lock()?;
    // The process ends with the diff, and freeing two projects first would only take time.
    let [before, after]: [&Loaded; 2] = [before, after].map(|loaded| &*Box::leak(Box::new(loaded)));
    let side = |own: &'static Loaded, other| {
        let side = Side::of_assessment(Box::leak(Box::new(own.assess())));
        &*Box::leak(Box::new(Side { locks: locks::facts(own, other), ..side }))
    };
    let (entities, sides) = rayon::join(
        || changes(&before.model, &after.model),
        || rayon::join(|| side(before, after), || side(after, before)),
    );
    let mut diff = Diff::between(sides.0, sides.1, entities);
    (diff.old.name, diff.old.remarks) = (old.into(), remarks(before, old_from_disk));
    (diff.new.name, diff.new.remarks) = (new.into(), remarks(after, new_from_disk));
    Ok(diff)
}

fn remarks(loaded: &Loaded, from_disk: usize) -> Vec<String> {
    let errors = loaded.findings.iter().filter(|finding| finding.is_error()).count();
    let remarks = [
        (errors > 0, format!("its model has {}, so its verdicts may be wrong", counted(errors, "error"))),
        (loaded.require_readable_lock().is_err(), "its lock cannot be read, and is left out".into()),
        (loaded.evidence.files.is_empty(), "it has no results, so no test counts".into()),
        (
            from_disk > 0,
            format!("it is judged by {} from {WORKTREE} that git does not hold", counted(from_disk, "result file")),
        ),
    ];
    remarks.into_iter().filter(|it| it.0).map(|it| it.1).collect()
}
