//! New selectors in YAML and JSON.

use granit_parser::{Event, Parser, ScalarStyle};
use serde_json::Value;

use super::{Edits, Splice};
use crate::definitions::rewrite;

pub(super) fn splices(text: &str, edits: &Edits) -> Vec<Splice> {
    // Not all JSON gets through the YAML parser.
    if serde_json::from_str::<Value>(text).is_ok() {
        return edits.iter().filter_map(|(&offset, selector)| in_json(text, offset as usize, selector)).collect();
    }
    let (mut splices, mut after) = (Vec::new(), 0);
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let Event::Scalar { style, .. } = event else { continue };
        let Some(range) = rewrite::scalar_range(text, after, span, style).filter(|at| !at.is_empty()) else { continue };
        after = range.end;
        if let Some(selector) = span.start.byte_offset().and_then(|offset| edits.get(&(offset as u32))) {
            let written = text.get(range.clone()).unwrap_or_default();
            splices.push((range, spell(selector, style, written)));
        }
    }
    splices
}

fn in_json(text: &str, start: usize, selector: &str) -> Option<Splice> {
    let mut values = serde_json::Deserializer::from_str(text.get(start..)?).into_iter::<Value>();
    values.next()?.ok()?;
    Some((start..start + values.byte_offset(), Value::from(selector).to_string()))
}

/// In the style of `written` if that can hold the selector, or else in the plainest quotes that can.
fn spell(selector: &str, style: ScalarStyle, written: &str) -> String {
    let is_one_line = !selector.contains(char::is_control);
    let quoted = match is_one_line && !matches!(style, ScalarStyle::DoubleQuoted { .. }) {
        true => rewrite::single_quoted(selector),
        false => Value::from(selector).to_string(),
    };
    if style.is_plain() && rewrite::can_be_plain(selector) {
        return selector.into();
    }
    let Some((header, body)) = written.split_once('\n').filter(|_| rewrite::is_block(style)) else { return quoted };
    let (marks, comment) = header.split_at(header.find([' ', '\t', '\r']).unwrap_or(header.len()));
    // Without `-`, the value of a block ends in a line break.
    match marks.ends_with("|-") || marks.ends_with(">-") {
        true if is_one_line => format!("{header}\n{}{selector}", &body[..body.len() - body.trim_start().len()]),
        _ => quoted + comment.trim_end(),
    }
}
