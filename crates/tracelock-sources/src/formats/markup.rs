//! An element tree as a [`Document`]: CSS selectors in, node paths out.

use cssparser::{serialize_identifier, serialize_string};

use super::tree::{DOCUMENT, Id, Tree};
use super::{Document, Unit, css};

impl Document for Tree {
    fn select(&self, selector: &str) -> Result<Vec<Unit>, String> {
        Ok(css::select(self, selector)?.into_iter().map(|id| Unit::new(self.path(id), self.text(id))).collect())
    }

    fn selector_for(&self, location: &str) -> Option<String> {
        let target = self.find(location)?;
        // Counting starts at the nearest landmark, so that edits elsewhere leave the selector alone.
        let mut steps = Vec::new();
        for id in self.lineage(target) {
            if let Some(landmark) = landmark(self, id, id != target) {
                steps.push(landmark);
                break;
            }
            steps.push(format!("{}:nth-of-type({})", type_selector(self, id), self.element(id).among_type.position));
        }
        steps.reverse();
        Some(steps.join(" > ")).filter(|selector| css::select(self, selector).is_ok_and(|found| found == [target]))
    }
}

/// A selector for this element alone that names no ancestor.
fn landmark(tree: &Tree, id: Id, is_ancestor: bool) -> Option<String> {
    let element = tree.element(id);
    if let Some(value) = unique_value(tree, id, "id") {
        return Some(format!("#{}", identifier(value)));
    }
    if let Some(value) = unique_value(tree, id, "anchor") {
        let mut selector = format!("{}[anchor=", type_selector(tree, id));
        serialize_string(value, &mut selector).ok()?;
        return Some(selector + "]");
    }
    let is_root = element.parent == DOCUMENT;
    if (is_ancestor || is_root) && tree.named(element.name).len() == 1 {
        return Some(type_selector(tree, id));
    }
    // Legacy HTML has a second root if anything follows `</html>`.
    is_root.then(|| format!(":root:nth-child({})", element.among_all.position))
}

fn unique_value<'a>(tree: &'a Tree, id: Id, attribute: &str) -> Option<&'a str> {
    let name = tree.names.find(attribute)?;
    tree.attribute(id, name).filter(|value| !value.is_empty() && tree.maybe_with_value(name, value) == [id])
}

fn type_selector(tree: &Tree, id: Id) -> String {
    identifier(tree.names.text(tree.element(id).name))
}

fn identifier(text: &str) -> String {
    let mut escaped = String::new();
    _ = serialize_identifier(text, &mut escaped);
    escaped
}
