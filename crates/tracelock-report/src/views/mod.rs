//! The views of a model and its results, as Markdown and as JSON. The keys of the JSON are in alphabetical order.

pub mod depth;
pub mod matrix;
pub mod plans;
pub mod safety_case;
pub mod trace;

use std::borrow::Cow;

use tracelock_core::model::{ConfigurationId, Model};

const SCHEMA_VERSION: &str = "1.0";

fn column_names<'a>(model: &'a Model, columns: &[Option<ConfigurationId>]) -> Vec<Cow<'a, str>> {
    columns.iter().filter_map(|&column| model.configuration_name(column)).map(Cow::Borrowed).collect()
}

/// A cell with nothing to show.
fn or_dash<'a>(text: Option<impl Into<Cow<'a, str>>>) -> Cow<'a, str> {
    text.map(Into::into).filter(|text| !text.is_empty()).unwrap_or("—".into())
}
