//! YAML to a tree.

use granit_parser::{Event, Marker, Parser, Tag};

use super::builder::Builder;
use super::{Content, Problem, Tree};

const PART_SIZE: usize = 128 << 10;

impl<'t> Tree<'t> {
    /// The documents up to the first syntax error, and everything that is wrong with the text.
    pub fn from_yaml(text: &'t str) -> (Self, Vec<Problem>) {
        // JSON is YAML too.
        let as_json = text.trim_start().starts_with(['{', '[']).then(|| Self::from_json(text).ok());
        let in_parts = || super::parts::read(text, PART_SIZE).map(|tree| (tree, Vec::new()));
        as_json.flatten().or_else(in_parts).unwrap_or_else(|| Self::from_whole_yaml(text))
    }

    pub(super) fn from_whole_yaml(text: &'t str) -> (Self, Vec<Problem>) {
        Builder::build(text.len() / 16, |builder| read(text, builder))
    }
}

fn offset(marker: &Marker) -> u32 {
    marker.byte_offset().unwrap_or(marker.index()) as u32
}

fn read<'t>(text: &'t str, builder: &mut Builder<'t>) -> Result<(), Problem> {
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| Problem {
            offset: offset(error.marker()),
            cause: format!("this is not valid YAML: {}", error.info()),
            fix: "check the indentation, and quote text that holds `: ` or ` #` or starts with one of * & [ { @ % !",
        })?;
        let at = offset(&span.start);
        if let Some(tag) = event.tag().filter(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:").is_none()) {
            let cause = format!("the tag `{}` is not supported", tag.original());
            builder.problems.push(Problem { offset: at, cause, fix: "remove it, or quote the text" });
        }
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_text =
                    !style.is_plain() || tag.as_deref().is_some_and(|tag: &Tag| tag.is_yaml_core_schema_tag("str"));
                builder.scalar(if is_text { Content::Quoted(value) } else { Content::Plain(value) }, anchor_id, at);
            }
            Event::SequenceStart { anchor_id, .. } => builder.open(Content::List, anchor_id, at)?,
            Event::MappingStart { anchor_id, .. } => builder.open(Content::Mapping, anchor_id, at)?,
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => builder.close(),
            Event::Alias { anchor_id, .. } => builder.alias(anchor_id, at)?,
            _ => {}
        }
    }
    Ok(())
}
