//! Reads models and locks into core types. A reader reports every problem that it sees, and goes on.

pub mod coverage_lock;
pub mod definitions;
pub mod edit;
mod files;
pub mod forms;
pub mod lock;
pub mod markdown;
mod reader;
pub mod specification;
mod trlc;
pub mod yaml;

use std::path::PathBuf;

pub use files::{CONFIGURATION, ModelFile, ModelFiles, directory_of, has_model_name};
use rayon::prelude::*;
pub use reader::Reader;
use tracelock_core::Text;
use tracelock_core::documents::Source;
use tracelock_core::findings::{Finding, shape};
use tracelock_core::model::{Draft, Entity, Model};
use tracelock_core::setup::Setup;
use tracelock_core::source::{Located, SourceFile};
use tracelock_input::files::Origin;
use tracelock_input::tree::Tree;

/// What one file adds to a model.
#[derive(Default)]
pub(crate) struct Part {
    pub is_model: bool,
    /// A YAML or JSON file that has no section of a model. Beside another format, such a file is something else.
    pub is_doubtful: bool,
    pub entities: Vec<Entity>,
    pub project: Vec<(String, serde_json::Value)>,
    pub configs: Vec<Tree<'static>>,
    pub findings: Vec<Finding>,
    /// The qualified name of a Markdown file.
    pub name: Text,
    /// What a package asks of the elements in it that have no condition of their own.
    pub package_condition: Vec<Located<Text>>,
    pub sources: Vec<Source>,
    pub setup: Option<Box<Setup>>,
    /// Where it says that another file defines an id.
    pub file_links: Vec<(u32, PathBuf, Text)>,
}

/// A file outside the model that has a say in it.
#[derive(Default)]
pub struct Settings {
    pub source: SourceFile,
    pub config: Option<Tree<'static>>,
    pub trlc: Option<Tree<'static>>,
    pub setup: Setup,
}

pub struct Read {
    pub model: Model,
    pub findings: Vec<Finding>,
    /// For each file, whether it is part of the model.
    pub is_part: Vec<bool>,
    /// The first root that holds no model file.
    pub empty_root: Option<usize>,
}

/// Reads `files` as one model.
pub fn read(files: &ModelFiles, settings: Settings) -> Read {
    // Large files are few and must be spread, but small ones are many and best taken in runs.
    let run = (files.files.len() / 512).max(1);
    let read = |(index, file): (usize, &ModelFile)| read_file(file, index as u32, files);
    let mut parts: Vec<_> = files.files.par_iter().with_max_len(run).enumerate().map(read).collect();
    let mut reader = Reader::new(&settings.source, parts.len() as u32);
    let named = trlc::read(&mut parts, settings.trlc.iter().flat_map(Tree::documents).next(), &mut reader);
    let is_empty: Vec<_> = (0..files.roots.len()).map(|root| settle_root(root, &files.files, &mut parts)).collect();

    definitions::check_links(&files.files, &mut parts);

    let mut draft = Draft { setup: settings.setup, ..Draft::default() };
    let (mut findings, mut configs) = ([files.findings.clone(), reader.findings].concat(), Vec::new());
    draft.entities.reserve(parts.iter().map(|(_, part)| part.entities.len()).sum());
    let is_part =
        parts.iter().zip(&files.files).map(|((_, part), file)| part.is_model || file.listing.is_some()).collect();
    for (source, part) in parts {
        configs.extend(part.configs.into_iter().map(|config| (draft.sources.len() as u32, config)));
        draft.sources.push(source);
        draft.file_count += usize::from(part.is_model);
        draft.entities.extend(part.entities);
        draft.project.extend(part.project);
        findings.extend(part.findings);
        draft.setup.sources.extend(part.sources);
        part.setup.into_iter().for_each(|setup| definitions::setup::merge(&mut draft.setup, *setup, &mut findings));
    }
    for (file, config) in configs.split_off(configs.len().min(1)) {
        let message = format!("`config` is already set in {}", draft.sources[configs[0].0 as usize].path);
        let place = config.documents().next().map(|node| draft.sources[file as usize].place(node.offset()));
        findings.push(shape::RULE.raise(message, "keep the whole `config` in one document").at(place));
    }
    if settings.config.is_some() || settings.trlc.is_some() {
        configs.extend(settings.config.map(|config| (draft.sources.len() as u32, config)));
        draft.sources.push(settings.source);
    }
    draft.policy = yaml::config::read(&configs, &draft.sources, &mut findings);
    findings.extend(named.into_iter().flat_map(|named| named.settle(&mut draft)));
    Read {
        model: Model::new(draft),
        findings,
        is_part,
        empty_root: (0..is_empty.len()).find(|root| is_empty[*root] && !files.repeated.contains(root)),
    }
}

fn read_file(file: &ModelFile, index: u32, files: &ModelFiles) -> (SourceFile, Part) {
    let is_markdown = file.is_element();
    let draft = file.draft.clone().map(|text| Ok(SourceFile::new(&file.found.shown, text)));
    match draft.unwrap_or_else(|| files.workspace.read(&file.found.path, &file.found.shown)) {
        // It can be read only together with the others.
        Ok(source) if trlc::is_trlc(&source.path) => (source, Part { is_model: true, ..Part::default() }),
        Ok(source) => {
            let (path, context) =
                (&file.found.path, markdown::Context { path: file.path_in_root(), ids: &files.roots[file.root].ids });
            let part = match &file.listing {
                Some(listing) => definitions::read(&source, index, path, listing),
                None if is_markdown => markdown::read(&source, index, context),
                None => yaml::read(&source, index, path.parent().unwrap_or(path)),
            };
            (source.without_text(), part)
        }
        Err(error) => {
            let finding = shape::RULE.raise(error.cause, error.fix).at(error.place);
            let findings = vec![if is_markdown { markdown::with_alias(finding) } else { finding }];
            // It may be the very file whose `type` would have made its root a Markdown model.
            let is_model = !is_markdown || markdown::may_have_type(&file.found.path);
            let name = if is_markdown { markdown::qualified_name(file.path_in_root()) } else { Text::default() };
            (SourceFile::new(&file.found.shown, String::new()), Part { is_model, findings, name, ..Part::default() })
        }
    }
}

/// Drops the files of a root that turn out to be no part of the model, and says whether that leaves none.
fn settle_root(root: usize, files: &[ModelFile], parts: &mut [(SourceFile, Part)]) -> bool {
    let own = files.iter().zip(parts).filter(|(file, _)| file.root == root);
    let (mut elements, mut native): (Vec<_>, Vec<_>) = own.partition(|(file, _)| file.is_element());
    let has_definitions = files.iter().any(|file| file.listing.is_some());
    let has_elements = elements.iter().any(|(file, (_, part))| part.is_model || file.found.origin == Origin::Named);
    if has_elements || has_definitions || native.iter().any(|(file, _)| trlc::is_trlc(&file.found.shown)) {
        let foreign =
            native.iter_mut().filter(|(file, (_, part))| part.is_doubtful && file.found.origin != Origin::Named);
        foreign.for_each(|(_, (_, part))| *part = Part::default());
    }
    if has_elements {
        elements.iter_mut().for_each(|(_, (_, part))| part.is_model = true);
        markdown::join(&mut elements.into_iter().map(|(_, (source, part))| (&*source, part)).collect::<Vec<_>>());
        return false;
    }
    elements.into_iter().for_each(|(_, (_, part))| *part = Part::default());
    native.is_empty() && !has_definitions
}
