//! `check --fix` and `format`, which rewrite model files. Every new text is worked out before any is written.

use std::collections::BTreeMap;

use tracelock_core::findings::shape;
use tracelock_input::text;
use tracelock_input::tree::Problem;
use tracelock_model::ModelFile;
use tracelock_model::definitions::{fix, format};

use crate::{Error, Loaded, output};

const BOM: &[u8] = b"\xef\xbb\xbf";

/// A file that is to have another text.
pub struct Rewrite<'f> {
    file: &'f ModelFile,
    text: String,
}

impl<'f> Rewrite<'f> {
    fn of(
        file: &'f ModelFile,
        edit: impl FnOnce(&str, &str) -> Result<String, Problem>,
    ) -> Result<Option<Self>, Error> {
        let source = text::read(&file.found.path, &file.found.shown)?;
        let path = file.listing.as_ref().map_or(file.found.shown.clone(), |it| it.path_of(&file.found.path));
        let refuse =
            |it: Problem| Error::Invalid("edit", vec![shape::RULE.raise(it.cause, it.fix).at(source.place(it.offset))]);
        let text = edit(&source.text, &path).map_err(refuse)?;
        Ok((text != source.text).then_some(Self { file, text }))
    }

    pub fn path(&self) -> &str {
        &self.file.found.shown
    }

    pub fn write(&self) -> Result<(), Error> {
        let has_bom = std::fs::read(&self.file.found.path).is_ok_and(|bytes| bytes.starts_with(BOM));
        output::write_file(&self.file.found.path, |out| {
            out.write_all(&[if has_bom { BOM } else { b"" }, self.text.as_bytes()].concat())
        })
    }
}

impl Loaded {
    /// The selectors of the quotes that have moved.
    pub fn fixes(&self) -> Result<Vec<Rewrite<'_>>, Error> {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for moved in &self.options.tracing.moves {
            by_file.entry(moved.span.file as usize).or_default().push((moved.span.offset, moved.selector.clone()));
        }
        let rewrite = |(file, edits): (usize, Vec<_>)| {
            Rewrite::of(&self.files.files[file], |text, path| fix::replace_selectors(text, path, &edits))
        };
        by_file.into_iter().map(rewrite).filter_map(Result::transpose).collect()
    }

    /// The configuration and definition files that are not in their standard layout.
    pub fn reformattings(&self) -> Result<Vec<Rewrite<'_>>, Error> {
        let listed: Vec<_> = self.files.files.iter().filter(|file| file.listing.is_some()).collect();
        if listed.is_empty() {
            return Err(Error::Usage(
                "there is no requirements.yaml, and only its files are formatted; name one with -c".into(),
            ));
        }
        listed.into_iter().map(|file| Rewrite::of(file, format::format)).filter_map(Result::transpose).collect()
    }
}
