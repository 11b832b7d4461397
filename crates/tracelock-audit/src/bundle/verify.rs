//! Checks a bundle against its manifest, and its reports against what its inputs give.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tracelock_project::Error;
use tracelock_sources::sha256;

use super::manifest::{self, Sums};
use super::recompute::{self, JSON_REPORT, REPORTS, Recomputed};
use super::record::{Record, SCHEMA};
use super::{ARTEFACTS, INPUTS, RECORD, archive};
use crate::diff;

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Verified {
    /// Nothing is wrong. Whether the gate has passed is another matter.
    pub holds: bool,
    /// Null if the bundle is damaged, so that nothing in it can be believed.
    pub record: Option<Record>,
    pub files: usize,
    pub faults: Vec<String>,
}

/// With `verdicts_only`, the reports need not be the same bytes: the JSON's verdicts, cases and entities must agree.
pub fn verify(path: &Path, verdicts_only: bool) -> Result<Verified, Error> {
    let refuse = |why: String| Error::Usage(format!("{} cannot be read as a bundle: {why}", path.display()));
    let bytes = fs::read(path).map_err(|error| refuse(error.to_string()))?;
    let scratch = tempfile::tempdir().map_err(|error| Error::Write("a temporary directory".into(), error))?;
    let top = scratch.path();
    let is_needed = |name: &str| is_in(INPUTS, name) || [RECORD, manifest::NAME].contains(&name);
    let archive::Unpacked { mut sums, mut faults } = match archive::unpack(&bytes, top, is_needed) {
        Ok(unpacked) => unpacked,
        Err(error) if bytes.starts_with(b"PK") => {
            archive::Unpacked { faults: vec![format!("the zip is damaged: {error}")], sums: Sums::new() }
        }
        Err(error) => return Err(refuse(error.to_string())),
    };
    let files = sums.len();
    if faults.is_empty() {
        faults = match sums.remove(manifest::NAME).and_then(|_| fs::read(top.join(manifest::NAME)).ok()) {
            Some(listed) => manifest::check(&listed, &sums),
            None => vec![format!("{} is not in the bundle", manifest::NAME)],
        };
    }
    let record = match faults.is_empty().then(|| read_record(top)).transpose()? {
        Some(Ok(record)) => record,
        unread => {
            return Ok(Verified {
                files,
                faults: faults.into_iter().chain(unread.and_then(Result::err)).collect(),
                ..Verified::default()
            });
        }
    };
    match recompute::recompute(top, &record.assessment, false) {
        Ok(again) => {
            faults.extend(check_files(&sums, &again));
            if again.outcome != record.outcome {
                faults.push(format!("{RECORD} gives other builds, or another outcome of the gate, than the inputs do"));
            }
            faults.extend(check_reports(&bytes, top, &sums, &again, &record, verdicts_only));
        }
        Err(Error::Invalid(what, found)) => faults.extend(found.iter().filter(|it| it.is_error()).map(|it| {
            format!("the {what} is not valid: {}: {}", it.place.as_ref().map_or("", |place| &place.file), it.message)
        })),
        Err(error) => faults.push(format!("the inputs cannot be assessed: {error}")),
    }
    Ok(Verified { holds: faults.is_empty(), record: Some(record), files, faults })
}

fn is_in(directory: &str, name: &str) -> bool {
    Path::new(name).starts_with(directory)
}

/// The inner error is a fault of the bundle.
fn read_record(top: &Path) -> Result<Result<Record, String>, Error> {
    let json: serde_json::Value =
        serde_json::from_slice(&fs::read(top.join(RECORD)).unwrap_or_default()).unwrap_or_default();
    if let Some(schema) = json["schema"].as_str().filter(|it| *it != SCHEMA && it.starts_with("tracelock/bundle/")) {
        return Err(Error::Usage(format!("the bundle is in the format {schema}; upgrade tracelock")));
    }
    Ok(match serde_json::from_value::<Record>(json) {
        Ok(it)
            if it.schema == SCHEMA
                && is_in(INPUTS, &it.assessment.directory)
                && archive::is_plain(&it.assessment.directory) =>
        {
            Ok(it)
        }
        Ok(_) => Err(format!("{RECORD} has a wrong `schema` or `directory`")),
        Err(error) => Err(format!("{RECORD} is absent or malformed: {error}")),
    })
}

/// Each file that was read must be in the bundle, and each input there must have been read.
fn check_files(sums: &Sums, again: &Recomputed) -> Vec<String> {
    let outside = again.read.iter().filter(|name| !sums.contains_key(*name));
    let is_own = |name: &str| is_in(ARTEFACTS, name) || name == RECORD || REPORTS.contains(&name);
    let unread = sums.keys().filter(|name| !is_own(name) && !again.read.contains(*name));
    (outside.map(|name| format!("the assessment reads {name}, which lies outside the bundle")))
        .chain(unread.map(|name| format!("{name} is in the bundle, but the assessment does not read it")))
        .collect()
}

fn check_reports(
    zip: &[u8],
    top: &Path,
    sums: &Sums,
    again: &Recomputed,
    record: &Record,
    verdicts_only: bool,
) -> Vec<String> {
    let pairs = REPORTS.par_iter().zip(&again.reports);
    let differing: Vec<_> =
        pairs.filter(|(name, bytes)| sums.get(**name) != Some(&sha256(&[bytes]))).map(|it| *it.0).collect();
    let mut faults =
        if differing.contains(&JSON_REPORT) { false_statements(zip, top, &again.reports[0]) } else { Vec::new() };
    let hint = match record.tool_version.as_str() {
        env!("CARGO_PKG_VERSION") => String::new(),
        other => format!("; verify it with tracelock {other}, which made it, or pass --verdicts-only"),
    };
    faults.extend(
        differing.iter().filter(|_| !verdicts_only).map(|name| format!("{name} is not what the inputs give{hint}")),
    );
    faults
}

/// What the bundled JSON report says otherwise than the `recomputed` one.
fn false_statements(zip: &[u8], top: &Path, recomputed: &[u8]) -> Vec<String> {
    let stated = archive::unpack(zip, top, |name| name == JSON_REPORT)
        .ok()
        .and_then(|_| diff::read_report(&top.join(JSON_REPORT)).ok());
    let Some((stated, recomputed)) = stated.zip(serde_json::from_slice(recomputed).ok()) else {
        return vec![format!("{JSON_REPORT} is absent or is no report")];
    };
    let diff = diff::of_reports(("", stated), ("", recomputed));
    let verdicts = diff.verdicts.iter().map(|it| {
        let [stated, given] = [&it.old, &it.new].map(|it| it.as_deref().unwrap_or("absent"));
        format!("{JSON_REPORT} says that {} is {stated}, but the inputs give {given}", it.id)
    });
    let others = diff.entities.iter().map(|it| &it.id).chain(diff.cases.iter().map(|it| &it.case));
    verdicts.chain(others.map(|name| format!("{JSON_REPORT} has {name} otherwise than the inputs"))).collect()
}
