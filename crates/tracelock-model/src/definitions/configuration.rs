//! Which definition files a `requirements.yaml` lists.

use std::path::Path;

use tracelock_core::findings::Finding;
use tracelock_input::files::{Found, Origin, Workspace};
use tracelock_input::tree::{self, Node, Tree};

use super::is_markdown;

pub(super) const KEYS: &[&str] =
    &["version", "definitions", "$schema", "bootstrap", "extensions", "runners", "coverage", "markdown"];
/// Goes by the lines, since the text may not parse.
pub fn is_configuration(workspace: &Workspace, path: &Path) -> bool {
    let is_yaml = path.extension().is_some_and(|it| ["yaml", "yml", "json"].iter().any(|known| it == *known));
    if !is_yaml || !workspace.metadata(path).is_ok_and(|it| it.file_size.is_some()) {
        return false;
    }
    // To pass over one that cannot be read would drop its requirements from the gate.
    let Ok(source) = workspace.read(path, "") else { return true };
    // JSON indents even its top level. Helm's and Ansible's files of this name have an indented `version`.
    let is_top =
        |line: &&str| !line.starts_with(' ') || (!line.starts_with("     ") && line.trim_start().starts_with('"'));
    let keys = || source.text.lines().filter(is_top).filter_map(|line| Some(line.split_once(':')?.0));
    let has = |key| keys().any(|it| it.trim_matches([' ', '{', '"', '\'']) == key);
    has("definitions") || (has("version") && !has("items") && !crate::yaml::has_section(&source.text))
}

/// All else that is wrong with the file is found when it is read as a part of the model.
pub(crate) fn listed(file: &Found, directory: &Path, workspace: &Workspace, findings: &mut Vec<Finding>) -> Vec<Found> {
    let Ok(source) = workspace.read(&file.path, &file.shown) else { return Vec::new() };
    let (mut reader, (tree, _)) = (super::reader(&source, 0), Tree::from_yaml(&source.text));
    let Some(entries) = tree.documents().find_map(Node::entries) else { return Vec::new() };
    let markdown =
        tree::get(&entries, "markdown").map(|node| (node, reader.closed(node, "`markdown`", &["experimental"])));
    if let Some((node, _)) =
        markdown.as_ref().filter(|(_, it)| tree::get(it, "experimental").and_then(Node::boolean) != Some(true))
    {
        reader.fail(node.offset(), "`markdown` takes only `experimental: true`", "write that, or remove `markdown`");
    }
    let globs = tree::get(&entries, "definitions").map(|node| reader.distinct(node, "definitions")).unwrap_or_default();
    if globs.is_empty() {
        reader.fail(0, "the configuration lists no `definitions`", "add `definitions: ['requirements/*.yaml']`");
    }
    let mut listed = Vec::new();
    for glob in globs {
        let mut found = workspace.find(&directory.join(&glob.value), false).unwrap_or_default();
        found.retain(|it| it.origin != Origin::Directory && it.shown != file.shown);
        if found.is_empty() {
            reader.fail(
                glob.span.offset,
                format!("`{}` matches no file", glob.value),
                "correct it; it starts at this file's directory",
            );
        }
        if let Some(it) = found.iter().find(|it| is_markdown(&it.shown) && markdown.is_none()) {
            reader.fail(
                glob.span.offset,
                format!("{} is in Markdown", it.shown),
                "add `markdown: {experimental: true}`",
            );
        }
        listed.append(&mut found);
    }
    findings.append(&mut reader.findings);
    listed
}
