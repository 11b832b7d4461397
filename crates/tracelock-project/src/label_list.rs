//! Files with a target on each line, such as the output of `bazel query`.

use std::path::Path;

use tracelock_core::order::natural;
use tracelock_core::{Text, label};
use tracelock_input::text::{self, TextError};

use crate::{Error, Project};

impl Project {
    /// The canonical labels in the file, in natural order.
    pub(crate) fn labels(&self, path: &Path, main_repo: &str) -> Result<Vec<Text>, Error> {
        let source = text::read(path, &self.workspace.show(path))?;
        let (mut labels, mut offset) = (Vec::new(), 0);
        for line in source.text.split_inclusive('\n') {
            if !matches!(line.trim().chars().next(), None | Some('#')) {
                labels.push(label::canonical(line, main_repo).map_err(|why| TextError {
                    place: source.place(offset),
                    cause: format!("`{}` is not a target: {why}", line.trim()),
                    fix: "write one label on each line",
                })?);
            }
            offset += line.len() as u32;
        }
        labels.sort_by(|a, b| natural(a, b));
        Ok(labels)
    }
}
