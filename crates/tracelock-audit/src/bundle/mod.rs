//! A bundle: one zip with all that an assessment read and its reports, from which anyone can recompute them.

mod archive;
mod create;
mod layout;
mod manifest;
mod recompute;
mod record;
mod verify;

pub use create::{Choice, create};
pub use record::Record;
pub use verify::{Verified, verify};

/// The file that holds the [`Record`].
const RECORD: &str = "bundle.json";
/// The directories for what the assessment read, and for raw logs.
const INPUTS: &str = "inputs";
const ARTEFACTS: &str = "artefacts";
