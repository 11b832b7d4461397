//! The source files that the editor may show.

use std::path::Path;

use tracelock_input::text;

use crate::Options;
use crate::refusal::Refusal;

const LARGEST: u64 = 4 << 20;

/// Text below the root, wherever links lead. Hidden files are where `.git` and secrets lie, so none is shown.
pub fn read(options: &Options, path: &str) -> Result<String, Refusal> {
    let is_hidden = |inside: &Path| inside.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
    let is_allowed = |file: &std::path::PathBuf| {
        let inside = options.root.canonicalize().ok().and_then(|root| Some(file.strip_prefix(root).ok()?.to_owned()));
        inside.is_some_and(|inside| !is_hidden(&inside))
            && file.metadata().is_ok_and(|it| it.is_file() && it.len() <= LARGEST)
    };
    // One answer for all, so that it does not tell what exists elsewhere.
    let refusal = || Refusal::not_found(format!("{path} is no text file of up to 4 MiB in the project, or is hidden"));
    let file = options.workspace.join(path).canonicalize().ok().filter(is_allowed).ok_or_else(refusal)?;
    let bytes = text::read_bytes(&file, path).map_err(|_| refusal())?;
    Some(text::decode(&bytes).0.into_owned()).filter(|text| !text.contains('\0')).ok_or_else(refusal)
}
