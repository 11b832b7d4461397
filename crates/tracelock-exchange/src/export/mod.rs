//! From an assessment to the bytes of a file.

mod manual;
mod sheets;
mod write;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use foldhash::HashSet;
use serde_json::Value;
use tracelock_core::Assessment;
use tracelock_core::model::{EntityId, Kind};
use tracelock_project::{Error, Loaded};

use crate::fields::{self, CUSTOM, Fields};
use crate::{Format, KEPT, names, reqif};

/// The sheets of a workbook that an import has nothing to take from.
pub(crate) const VIEWS: [&str; 2] = ["Matrix", "Gaps"];

pub struct File {
    pub bytes: Vec<u8>,
    /// How many entities it holds, or manual tests.
    pub count: usize,
}

pub(crate) struct Exported<'a> {
    pub entity: EntityId,
    pub id: &'a str,
    pub kind: Kind,
    pub fields: Fields,
    /// Empty for a test method.
    pub verdict: &'static str,
    /// The custom keys that a heading in words would not bring back as they are.
    exact: &'a HashSet<String>,
}

impl Exported<'_> {
    pub fn heading(&self, key: &str) -> String {
        if self.exact.contains(key) { key.into() } else { names::heading(key.strip_prefix(CUSTOM).unwrap_or(key)) }
    }

    pub fn cell<'v>(&self, key: &str, value: &'v Value) -> Cow<'v, str> {
        let looks_like_json = || value.as_str().is_some_and(|text| fields::json_in(text).is_some());
        if self.exact.contains(key) && looks_like_json() { value.to_string().into() } else { fields::text(key, value) }
    }
}

fn exact_keys(assessment: &Assessment) -> HashSet<String> {
    let custom = assessment.model.entities().flat_map(|(_, entity)| &entity.custom);
    let forms: HashSet<_> = custom.map(|(name, value)| (name, value.is_array() || value.is_object())).collect();
    let is_misread = |name: &str| {
        let heading = names::heading(name);
        names::custom_name(&heading) != name
            || names::meanings(&heading).next().is_some()
            || names::COMPUTED.contains(&heading.as_str())
    };
    forms
        .into_iter()
        .filter(|(name, is_json)| *is_json || is_misread(name))
        .map(|(name, _)| format!("{CUSTOM}{name}"))
        .collect()
}

/// The needs, requirements, risks, mitigations and test methods, with their verdicts.
pub fn model(loaded: &Loaded, assessment: &Assessment, path: &Path) -> Result<File, Error> {
    let (model, exact) = (assessment.model, exact_keys(assessment));
    let exported = |(entity, it): (EntityId, &'_ _)| {
        let (id, kind, fields) = (model[entity].id.as_str(), model[entity].kind, fields::of_entity(it, &model.policy));
        let verdict = if kind == Kind::TestMethod { "" } else { assessment.status(entity) };
        Exported { entity, id, kind, fields, verdict, exact: &exact }
    };
    let entities: Vec<_> = Kind::JUDGED.iter().flat_map(|&kind| model.of_kind(kind)).map(exported).collect();
    let bytes = match Format::of(path)? {
        Format::Xlsx => write::workbook(&sheets::workbook(assessment, &entities))?,
        Format::Csv => write::csv(&sheets::entities(assessment, &entities.iter().collect::<Vec<_>>()))?,
        format => {
            let directories = loaded.files.files.iter().map(|file| file.found.path.with_file_name(KEPT));
            let roots = loaded.files.roots.iter().map(|root| root.directory.join(KEPT));
            let kept = reqif::Document::kept_in(directories.chain(roots).collect::<BTreeSet<_>>())?;
            let title = model.project.get("name").and_then(Value::as_str).unwrap_or("Requirements");
            let xml = reqif::to_xml(&reqif::build(&entities, kept, title), title, jiff::Timestamp::now());
            match format {
                Format::Reqifz => reqif::to_archive(&xml, &path.file_stem().unwrap_or_default().to_string_lossy())
                    .map_err(|error| Error::Write(path.display().to_string(), error.into()))?,
                _ => xml.into_bytes(),
            }
        }
    };
    Ok(File { bytes, count: entities.len() })
}

/// A sheet for testers to fill in.
pub fn manual_tests(loaded: &Loaded, path: &Path) -> Result<File, Error> {
    let sheet = manual::sheet(&loaded.model, &loaded.options.current_build);
    let count = sheet.rows.len();
    let bytes = match Format::of(path)? {
        Format::Reqif | Format::Reqifz => {
            return Err(Error::Usage("--manual writes a sheet; name a .xlsx or .csv file".into()));
        }
        _ if count == 0 => {
            let scope = loaded.model.in_lens();
            return Err(Error::Usage(format!(
                "there is no manual test{scope}; give a test case a `procedure` and no `functions`"
            )));
        }
        Format::Xlsx => write::workbook(&[sheet])?,
        Format::Csv => write::csv(&sheet)?,
    };
    Ok(File { bytes, count })
}

/// Whether there is a file at `path` that no export of a model has written: a customer's original, or test results.
pub fn is_anothers(path: &Path) -> bool {
    if !path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0) {
        return false;
    }
    let Ok(bytes) = std::fs::read(path) else { return true };
    let has_base = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(names::BASE);
    let Ok(mut archive) = tracelock_input::archive::open(&bytes) else { return !has_base(&bytes) };
    !(0..archive.len()).any(|index| {
        let mut part = Vec::new();
        archive.by_index(index).is_ok_and(|mut entry| entry.read_to_end(&mut part).is_ok()) && has_base(&part)
    })
}
