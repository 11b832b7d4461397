//! What the targets share.

use std::path::Path;

use tracelock_core::findings;
use tracelock_input::files::Workspace;
use tracelock_model::{ModelFiles, Read, Settings};

/// Reads `files`, each a name and a text, as one model, and checks it as `validate` would.
pub fn read_model(files: &[(&str, &str)]) -> Read {
    // The directory holds no model file, so the model is made of the supposed ones.
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = ModelFiles::find(&Workspace::default(), std::slice::from_ref(&root)).unwrap();
    files.iter().for_each(|(name, text)| found.suppose(&root.join(name), name, Some(text)));
    let mut read = tracelock_model::read(&found, Settings::default());
    read.findings.extend(findings::check_model(&read.model));
    read
}
