//! Reads models and locks into core types. A reader reports every problem that it sees, and goes on.

pub mod lock;
mod reader;
pub mod yaml;

use rayon::prelude::*;
pub use reader::Reader;
use tracelock_core::findings::{Finding, shape};
use tracelock_core::model::{Draft, Model};
use tracelock_core::source::SourceFile;
use tracelock_input::files::{Found, Origin};
use tracelock_input::text;
use tracelock_input::tree::Tree;

/// Whether a file that was found among the model's belongs to it, going by its name.
pub fn is_model_file(file: &Found) -> bool {
    let name = file.shown.to_ascii_lowercase();
    let stem = [".yaml", ".yml", ".json"].iter().find_map(|extension| name.strip_suffix(extension));
    file.origin == Origin::Named || stem.is_some_and(|stem| !stem.ends_with(".rr"))
}

/// Reads `files` as one model. `settings` is a file outside the model with a `config` of its own.
pub fn read(files: &[Found], settings: Option<(SourceFile, Tree<'static>)>) -> (Model, Vec<Finding>) {
    let parts: Vec<_> =
        files.par_iter().with_max_len(1).enumerate().map(|(index, file)| read_file(file, index as u32)).collect();
    let mut draft = Draft::default();
    let (mut findings, mut configs) = (Vec::new(), Vec::new());
    draft.entities.reserve(parts.iter().map(|(_, part)| part.entities.len()).sum());
    for (source, part) in parts {
        configs.extend(part.configs.into_iter().map(|config| (draft.sources.len() as u32, config)));
        draft.sources.push(source);
        draft.file_count += usize::from(part.is_model);
        draft.entities.extend(part.entities);
        draft.project.extend(part.project);
        findings.extend(part.findings);
    }
    for (file, config) in configs.split_off(configs.len().min(1)) {
        let message = format!("`config` is already set in {}", draft.sources[configs[0].0 as usize].path);
        let place = config.documents().next().map(|node| draft.sources[file as usize].place(node.offset()));
        findings.push(shape::RULE.raise(message, "keep the whole `config` in one document").at(place));
    }
    if let Some((source, config)) = settings {
        configs.push((draft.sources.len() as u32, config));
        draft.sources.push(source);
    }
    draft.policy = yaml::config::read(&configs, &draft.sources, &mut findings);
    (Model::new(draft), findings)
}

fn read_file(file: &Found, index: u32) -> (SourceFile, yaml::Part) {
    match text::read(&file.path, &file.shown) {
        Ok(source) => {
            let part =
                if yaml::is_tool_output(&source.text) { yaml::Part::default() } else { yaml::read(&source, index) };
            (source.without_text(), part)
        }
        Err(error) => {
            let findings = vec![shape::RULE.raise(error.cause, error.fix).at(error.place)];
            (
                SourceFile::new(&file.shown, String::new()),
                yaml::Part { is_model: true, findings, ..yaml::Part::default() },
            )
        }
    }
}
