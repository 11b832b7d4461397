//! `check --fix` and `format`, which rewrite model files. Every new text is worked out before any is written.

use std::collections::BTreeMap;

use tracelock_input::tree::Problem;
use tracelock_model::ModelFile;
use tracelock_model::definitions::{fix, format};

use crate::edit::Draft;
use crate::{Error, Loaded};

fn rewrite(file: &ModelFile, edit: impl FnOnce(&str, &str) -> Result<String, Problem>) -> Result<Option<Draft>, Error> {
    let path = file.listing.as_ref().map_or(file.found.shown.clone(), |it| it.path_of(&file.found.path));
    Draft::of(&file.found.path, &file.found.shown, |source| edit(&source.text, &path).map(Some))
}

impl Loaded {
    /// The selectors of the quotes that have moved.
    pub fn fixes(&self) -> Result<Vec<Draft>, Error> {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for moved in &self.options.tracing.moves {
            by_file.entry(moved.span.file as usize).or_default().push((moved.span.offset, moved.selector.clone()));
        }
        let fixed = |(file, edits): (usize, Vec<_>)| {
            rewrite(&self.files.files[file], |text, path| fix::replace_selectors(text, path, &edits))
        };
        by_file.into_iter().map(fixed).filter_map(Result::transpose).collect()
    }

    /// The configuration and definition files that are not in their standard layout.
    pub fn reformattings(&self) -> Result<Vec<Draft>, Error> {
        let listed: Vec<_> = self.files.files.iter().filter(|file| file.listing.is_some()).collect();
        if listed.is_empty() {
            return Err(Error::Usage(
                "there is no requirements.yaml, and only its files are formatted; name one with -c".into(),
            ));
        }
        listed.into_iter().map(|file| rewrite(file, format::format)).filter_map(Result::transpose).collect()
    }
}
