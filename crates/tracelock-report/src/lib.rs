//! Renders an assessment. Nothing here decides anything, and users' text stays text in every format.
//!
//! The JSON types are the public interface: they gain fields, and never lose or change one.

pub mod annotations;
pub mod cases;
pub mod check;
pub mod ci;
pub mod coverage;
mod descriptions;
pub mod documents;
pub mod entities;
pub mod findings;
pub mod gate;
pub mod graph;
pub mod json;
pub mod lobster;
pub mod markdown;
pub mod page;
pub mod stored;
pub mod terminal;
mod tsv;
pub mod views;
pub mod waivers;
pub mod web;

use tracelock_core::model::Model;

pub type Sink = dyn std::io::Write + Send;

/// The title of a report: the one asked for, or else the project's name.
pub fn title(model: &Model, chosen: Option<&str>) -> String {
    let name = model.project.get("name").filter(|name| !name.is_null());
    let name = name.map(|name| name.as_str().map_or_else(|| name.to_string(), Into::into));
    chosen
        .map(Into::into)
        .or(name)
        .filter(|title| !title.is_empty())
        .unwrap_or_else(|| "Requirements traceability".into())
}
