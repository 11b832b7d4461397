//! Takes requirements from Excel, CSV and ReqIF files into a YAML model, and writes a model out in those formats.
//!
//! An import overwrites nothing that was edited here, and writes nothing unless the model is then valid.

mod base;
pub mod export;
mod fields;
pub mod import;
mod mapping;
mod names;
mod reqif;

use std::path::Path;

use tracelock_project::Error;

/// Where imports keep what they know. A model is not read from a directory whose name starts with a dot.
const KEPT: &str = ".import";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Xlsx,
    Csv,
    Reqif,
    Reqifz,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self, Error> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "xlsx" => Ok(Self::Xlsx),
            "csv" => Ok(Self::Csv),
            "reqif" => Ok(Self::Reqif),
            "reqifz" => Ok(Self::Reqifz),
            _ => Err(Error::Usage(format!(
                "{} is in no known format; use a file that ends in .xlsx, .csv, .reqif or .reqifz",
                path.display()
            ))),
        }
    }
}
