//! From a file to the drafts that bring a model up to date with it.

mod config;
mod items;
pub(crate) mod links;
mod merge;
mod sheets;
mod state;
pub(crate) mod table;
mod valid;
mod write;

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use tracelock_core::suggest::one_of;
use tracelock_core::{Text, findings};
use tracelock_input::files::slashed;
use tracelock_input::text;
use tracelock_project::edit::{Draft, absolute};
use tracelock_project::{Error, Project, Request, read_text, slug};

pub(crate) use self::items::made_title;
use self::merge::Merge;
use self::state::State;
use self::table::Table;
use crate::mapping::{Mapping, is_same_name};
use crate::{Format, KEPT, reqif};

/// The custom fields for an object's type and the specification that it is in.
pub(crate) const OBJECT_TYPE: &str = "object_type";
pub(crate) const SPECIFICATION: &str = "reqif_specification";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Ours,
    Theirs,
}

#[derive(Debug)]
pub struct Options {
    pub file: PathBuf,
    pub out: PathBuf,
    pub mapping: Option<PathBuf>,
    /// Columns with their fields, which go before the mapping.
    pub columns: Vec<(String, String)>,
    /// Whose value stands in a clash.
    pub prefer: Option<Side>,
    pub delete_removed: bool,
}

#[derive(Debug, Default)]
pub struct Outcome {
    /// The changes to the model.
    pub drafts: Vec<Draft>,
    /// The changes to what is kept for the next import and export.
    pub kept: Vec<Draft>,
    pub added: usize,
    /// Each id with the fields that change.
    pub changed: Vec<(Text, Vec<Text>)>,
    pub unchanged: usize,
    pub deleted: Vec<Text>,
    /// In the model, but not in the file.
    pub removed: Vec<Text>,
    /// The file is an export of this model, so that what it lacks is not deleted.
    pub is_own_export: bool,
    pub clashes: Vec<String>,
    /// What is added to `config`.
    pub settings: Vec<String>,
    pub warnings: Vec<String>,
}

/// Writes nothing. The model is the project's if `options.out` is part of that, and else what lies there.
pub fn draft(project: &Project, request: &Request, options: &Options) -> Result<Outcome, Error> {
    let (format, shown, kept) = (Format::of(&options.file)?, slashed(&options.file), options.out.join(KEPT));
    if options.out.is_file() {
        return Err(Error::Usage(format!("--out takes a directory, but {} is a file", options.out.display())));
    }
    let (mut request, out) = in_model(project, request, &options.out);
    let (given, mapping) = mappings(options, &kept.join("mapping.toml"))?;
    let (files, model, errors) = project.model_so_far(&request)?;
    // A project may have gaps in its trace that this import is about to fill.
    if errors.iter().any(|finding| finding.rule.family == findings::Family::Shape) {
        return Err(Error::Invalid("model", errors));
    }
    let mut outcome = Outcome::default();
    let bytes = text::read_bytes(&options.file, &shown)?;
    let mut left_out = HashSet::default();
    let (tables, outline) = match format {
        Format::Xlsx | Format::Csv => {
            (sheets::read(bytes, &shown, &mapping, &mut outcome.warnings, &mut left_out)?, None)
        }
        Format::Reqif | Format::Reqifz => {
            let mut document = reqif::read(bytes, &shown, format, &mut outcome.warnings)?;
            let earlier = reqif::Document::kept_in([kept.clone()])?;
            (
                vec![reqif::table(&mut document, &earlier, &shown, &mapping, &mut outcome.warnings)],
                Some((document, earlier)),
            )
        }
    };
    check_tables(&tables, &given, &shown, &outcome.warnings)?;
    let items = items::read(&tables, &model, &mapping, &mut outcome.warnings)?;

    let state_path = kept.join("base.tsv");
    let earlier = state_path.exists().then(|| read_text(&state_path, &slashed(&state_path))).transpose()?;
    let mut state = earlier.as_ref().map(State::parse).transpose()?.unwrap_or_default();
    let source = state.source_of(&items).unwrap_or_else(|| name(&options.file));
    outcome.is_own_export = items.iter().any(|item| item.exported.is_some() && model.find(&item.id).is_some());
    let keys = tables.iter().map(Table::keys).collect();
    let mut merged =
        Merge { model: &model, options, keys, source: source.clone(), left_out: &left_out }.run(items, &mut state);
    outcome.warnings.append(&mut merged.warnings);
    let outline = outline.map(|(document, earlier)| document.with_those_of(earlier, &merged.removed));

    let keep = |name: &str, text: String| {
        let path = kept.join(name);
        Draft::of(&path, &slashed(&path), |old| Ok(Some(with_line_ends_of(&old.text, text))))
    };
    let draft_kept = || {
        let outline = outline.as_ref().filter(|_| !outcome.is_own_export || !merged.added.is_empty());
        let drafts = [
            (earlier.is_some() || !state.0.is_empty()).then(|| keep("base.tsv", state.text())),
            outline.map(|document| keep(&format!("{source}{}", reqif::KEPT_SUFFIX), document.to_lines())),
            (given != Mapping::default()).then(|| keep("mapping.toml", toml::to_string(&mapping).unwrap_or_default())),
        ];
        drafts.into_iter().flatten().filter_map(Result::transpose).collect::<Result<Vec<_>, _>>()
    };
    let draft_model = || {
        request.drafts = write::drafts(&merged, &model, &files, &out.join(format!("{source}.yaml")))?;
        valid::make_valid(project, &mut request, (&files, &model), &merged, &out)
    };
    let (kept, notes) = rayon::join(draft_kept, draft_model);
    let (settings, warnings) = notes?;
    outcome.warnings.extend(warnings);
    let id = |id: tracelock_core::model::EntityId| model[id].id.clone();
    let keys = |changes: merge::Changes| changes.into_iter().map(|(key, _)| key).collect();
    Ok(Outcome {
        drafts: request.drafts,
        kept: kept?,
        added: merged.added.len(),
        changed: merged.changed.into_iter().map(|(entity, changes)| (id(entity), keys(changes))).collect(),
        unchanged: merged.unchanged,
        deleted: merged.deleted.into_iter().map(id).collect(),
        removed: merged.removed,
        clashes: merged.clashes,
        settings,
        ..outcome
    })
}

/// The request for the model that `out` is part of, and `out` as that model's paths spell it.
fn in_model(project: &Project, request: &Request, out: &Path) -> (Request, PathBuf) {
    let below = |root: PathBuf| {
        Some(root.components().chain(absolute(out).strip_prefix(absolute(&root)).ok()?.components()).collect())
    };
    match project.model_paths(request).into_iter().find_map(below) {
        Some(out) => (request.clone(), out),
        None => {
            let model = request.model.iter().cloned().chain([out.into()]).collect();
            (Request { model, ..request.clone() }, out.into())
        }
    }
}

/// What the user gives now, and that on top of what is saved.
fn mappings(options: &Options, saved: &Path) -> Result<(Mapping, Mapping), Error> {
    let mut given = options.mapping.as_deref().map(Mapping::read).transpose()?.unwrap_or_default();
    given.add(&Mapping { columns: options.columns.iter().cloned().collect(), ..Mapping::default() });
    let mut all = saved.exists().then(|| Mapping::read(saved)).transpose()?.unwrap_or_default();
    all.add(&given);
    all.check().map(|()| (given, all))
}

fn check_tables(tables: &[Table], given: &Mapping, shown: &str, warnings: &[String]) -> Result<(), Error> {
    if tables.iter().all(|table| table.rows.is_empty()) {
        let why = warnings.first().map(|warning| format!(" ({warning})")).unwrap_or_default();
        return Err(Error::Usage(format!("{shown} holds no requirement{why}")));
    }
    let headings = || tables.iter().flat_map(|table| &table.columns).map(|column| &column.heading);
    match given.columns.keys().find(|name| !headings().any(|heading| is_same_name(heading, name))) {
        Some(name) => Err(Error::Usage(format!("{shown} has no column `{name}` to map; {}", one_of(name, headings())))),
        None => Ok(()),
    }
}

/// What a source is called in the names of files.
fn name(file: &Path) -> Text {
    match slug(&file.file_stem().unwrap_or_default().to_string_lossy()).as_str() {
        "" | "config" => "imported".into(),
        name => name.into(),
    }
}

fn with_line_ends_of(old: &str, new: String) -> String {
    if tracelock_core::text::has_crlf(old) { new.replace('\n', "\r\n") } else { new }
}
