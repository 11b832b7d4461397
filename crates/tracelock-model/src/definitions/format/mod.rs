//! One layout for configurations and definition files. It keeps comments, and never changes the data.

mod lines;
mod markdown;
#[cfg(test)]
mod tests;
mod yaml;

use tracelock_input::tree::{Node, Problem, Tree};

use super::rewrite;

/// YAML or Markdown, by the extension of `path`, which starts at the configuration's directory.
pub fn format(text: &str, path: &str) -> Result<String, Problem> {
    let before = rewrite::read(text, path)?;
    // In block style it would no longer be JSON.
    if rewrite::has_extension(path, &["json"]) {
        return Ok(text.into());
    }
    let (mark, body) = text.split_at(text.len() - text.trim_start_matches('\u{feff}').len());
    let formatted = if super::is_markdown(path) { markdown::format(body, path) } else { yaml::format(body) };
    formatted
        .map(|formatted| mark.to_owned() + &formatted.replace('\n', rewrite::line_ending(text)))
        .filter(|formatted| rewrite::read(formatted, path).is_ok_and(|after| data(&after) == data(&before)))
        .ok_or_else(|| Problem {
            offset: 0,
            cause: "the file cannot be formatted without changing what it says".into(),
            fix: "write its unusual parts more plainly, such as keys or links that span lines",
        })
}

/// As text, so that the order of keys counts.
fn data(tree: &Tree) -> String {
    tree.documents().map(Node::to_json).collect::<serde_json::Value>().to_string()
}
