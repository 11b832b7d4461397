//! A record's measurements, provenance and condition.

use jiff::Timestamp;
use tracelock_core::evidence::{Artefact, Provenance, Status};
use tracelock_input::tree::{self, Entries, Entry, Node};

use crate::document::Document;
use crate::error::ReadError;
use crate::observation::Observation;
use crate::units;

/// `load=full,temperature=cold`: each point of a test is a case of its own.
pub fn condition(document: Document, entries: &[Entry]) -> Result<Option<String>, ReadError> {
    let Some(node) = tree::get(entries, "condition") else { return Ok(None) };
    let axes = document.mapping(node, "`condition`")?;
    let point = |axis: &Entry| Ok(format!("{}={}", axis.key, document.scalar(axis.value, axis.key)?));
    let mut points = axes.iter().map(point).collect::<Result<Vec<_>, ReadError>>()?;
    points.sort();
    Ok(Some(points.join(",")).filter(|points| !points.is_empty()))
}

/// The verdict must be set by now: a pass that breaks its own limit refuses the file.
pub fn read_measurements(document: Document, entries: &[Entry], case: &mut Observation) -> Result<(), ReadError> {
    for node in document.list(entries, "measurements")? {
        let fields = document.closed(node, "a measurement", &["name", "value", "limit"])?;
        let (name, value) = (document.required(node, &fields, "name")?, document.required(node, &fields, "value")?);
        let terms = |limit| {
            let terms = document.closed(limit, "a limit", &["op", "value"])?;
            Ok::<_, ReadError>((document.required(limit, &terms, "op")?, document.required(limit, &terms, "value")?))
        };
        let limit = tree::get(&fields, "limit").map(terms).transpose()?;
        let measurement = units::measure(name, value, limit).map_err(|why| document.fail(node, why))?;
        if let Some((op, bound)) =
            limit.filter(|_| measurement.within_limit == Some(false) && case.status == Status::Passed)
        {
            let why = format!("the record passes, but {value} is not {op} {bound}; correct the verdict or the value");
            return Err(document.fail(node, format!("the measurement `{name}`: {why}")));
        }
        case.add_measurement(measurement, case.status);
    }
    Ok(())
}

/// Returns when the test ran.
pub fn read_provenance(document: Document, node: Node, case: &mut Observation) -> Result<Option<Timestamp>, ReadError> {
    const KEYS: &[&str] = &["build", "environment", "operator", "tool", "startedAt", "finishedAt", "unit", "artefacts"];
    let entries = document.closed(node, "`provenance`", KEYS)?;
    let text = |entries: &[Entry], key| Ok::<_, ReadError>(document.text(entries, key)?.map(String::from));
    let part = |key: &str, known: &[&str]| -> Result<Entries, ReadError> {
        tree::get(&entries, key).map_or(Ok(Entries::new()), |node| document.closed(node, key, known))
    };
    let (build, unit) = (part("build", &["commit", "version"])?, part("unit", &["id", "of", "lot"])?);
    for key in ["commit", "version"] {
        document.text(&build, key)?.into_iter().for_each(|value| case.facts.stamp(key, value));
    }
    case.facts.rig = document.text(&entries, "environment")?.map(Into::into);
    case.facts.unit =
        tree::get(&entries, "unit").map(|node| document.required(node, &unit, "id")).transpose()?.map(Into::into);

    let provenance = Provenance {
        operator: text(&entries, "operator")?,
        tool: text(&entries, "tool")?,
        started_at: text(&entries, "startedAt")?,
        finished_at: text(&entries, "finishedAt")?,
        unit_of: text(&unit, "of")?,
        lot: text(&unit, "lot")?,
        artefacts: document
            .list(&entries, "artefacts")?
            .map(|node| artefact(document, node))
            .collect::<Result<_, _>>()?,
    };
    let time = |text: &Option<String>| {
        let refuse =
            |text| document.fail(node, format!("`{text}` is not a time with a zone, like 2026-10-01T08:00:00Z"));
        text.as_ref().map(|text| text.parse::<Timestamp>().map_err(|_| refuse(text.clone()))).transpose()
    };
    let (started, finished) = (time(&provenance.started_at)?, time(&provenance.finished_at)?);
    if provenance != Provenance::default() {
        case.detail.get_or_insert_default().provenance = Some(Box::new(provenance));
    }
    Ok(started.into_iter().chain(finished).min())
}

fn artefact(document: Document, node: Node) -> Result<Artefact, ReadError> {
    let fields = document.closed(node, "an artefact", &["uri", "hash"])?;
    let (uri, hash) = (document.required(node, &fields, "uri")?, document.required(node, &fields, "hash")?);
    match hash.split_once(':') {
        Some(("sha256" | "blake3", digits))
            if digits.len() == 64 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()) =>
        {
            Ok(Artefact { uri: uri.into(), hash: hash.into() })
        }
        _ => {
            Err(document
                .fail(node, format!("`{hash}` is not a hash; write sha256: or blake3: and 64 hexadecimal digits")))
        }
    }
}
