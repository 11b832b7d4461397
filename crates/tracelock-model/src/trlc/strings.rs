//! The text that a string token stands for.

use std::borrow::Cow;

pub(super) fn value(token: &str) -> Cow<'_, str> {
    if token.starts_with("'''") || token.starts_with("\"\"\"") {
        return without_indent(token[3..token.len() - 3].trim());
    }
    let body = &token[1..token.len() - 1];
    if body.contains('\\') { body.replace("\\\"", "\"").into() } else { body.into() }
}

/// The first line starts behind the quotes, so it says nothing about how far the text is indented.
fn without_indent(body: &str) -> Cow<'_, str> {
    let Some((first, rest)) = body.split_once('\n') else { return body.into() };
    let lines = || rest.lines().map(str::trim_end);
    let indents = lines()
        .filter(|line| !line.is_empty())
        .map(|line| &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]);
    let common =
        indents.reduce(|a, b| &a[..a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count()]).unwrap_or_default();
    let mut text = first.strip_suffix('\r').unwrap_or(first).to_owned();
    lines().for_each(|line| text.extend(["\n", line.strip_prefix(common).unwrap_or(line)]));
    text.into()
}
