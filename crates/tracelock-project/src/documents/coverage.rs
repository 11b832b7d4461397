//! `coverage`: the thresholds, and what has changed since a coverage snapshot.

use std::path::{Path, PathBuf};

use tracelock_core::Assessment;
use tracelock_core::documents::{Measured, Summary, check_threshold};
use tracelock_core::findings::low_coverage;
use tracelock_input::text;
use tracelock_sources::snapshot::{self, Snapshot};

use crate::{Error, output};

#[derive(Debug, Default)]
pub struct Demands {
    pub minimum: Option<f64>,
    pub diff_minimum: Option<f64>,
    pub snapshot: Option<PathBuf>,
    pub write_snapshot: Option<PathBuf>,
    pub allow_removed: bool,
    /// The keys and fingerprints will be shown.
    pub wants_identities: bool,
}

pub fn measure(assessment: &Assessment, demands: &Demands) -> Result<Measured, Error> {
    let (model, tracing) = (assessment.model, &assessment.attribution.options.tracing);
    let earlier = demands.snapshot.as_deref().map(read).transpose()?;
    let mut measured = Measured {
        findings: [tracing.faults.clone(), tracing.missed_thresholds(model, demands.minimum)].concat(),
        ..Measured::default()
    };
    if demands.wants_identities || earlier.is_some() || demands.write_snapshot.is_some() {
        measured.identities = snapshot::identities(model, tracing);
    }
    let configured = model.setup.thresholds.diff_minimum.as_ref().filter(|_| demands.diff_minimum.is_none());
    let (least, place) =
        (demands.diff_minimum.or(configured.map(|it| it.0)).unwrap_or_default(), configured.map(|it| &it.1));
    let raise = |message: String, fix| low_coverage::RULE.raise(message, fix);
    match earlier {
        Some(mut earlier) => {
            let units = tracing.units.iter().zip(&measured.identities);
            let changed = units.filter(|(_, (key, fingerprint))| earlier.remove(key).as_ref() != Some(fingerprint));
            let diff = Summary::of(changed.map(|(unit, _)| unit), Some(assessment));
            measured
                .findings
                .extend(check_threshold("new or changed units", &diff, least, place).filter(|_| diff.total > 0));
            (measured.diff, measured.removed) = (Some(diff), earlier.into_keys().collect());
            if !measured.removed.is_empty() && !demands.allow_removed {
                let message = format!("{} of the snapshot's units are no longer in scope", measured.removed.len());
                measured
                    .findings
                    .push(raise(message, "restore the scope or, if that is intended, pass --allow-removals"));
            }
        }
        None if least > 0. => {
            let finding = raise(
                format!("{least}% of the changed units must be accounted for, but nothing says which those are"),
                "pass --snapshot FILE",
            );
            measured.findings.push(finding.at(place.cloned()));
        }
        None => {}
    }
    if let Some(path) = &demands.write_snapshot {
        if !tracing.faults.is_empty() {
            return Err(Error::Invalid("coverage to be written", crate::as_errors(&tracing.faults)));
        }
        let text = snapshot::write(&measured.identities.iter().cloned().collect());
        output::write_file(path, |out| out.write_all(text.as_bytes()))?;
    }
    Ok(measured)
}

fn read(path: &Path) -> Result<Snapshot, Error> {
    let shown = path.display().to_string();
    let refuse = |why| Error::Usage(format!("{shown} is no coverage snapshot: {why}; write one with --write-snapshot"));
    snapshot::read(&text::read(path, &shown)?.text).map_err(refuse)
}
