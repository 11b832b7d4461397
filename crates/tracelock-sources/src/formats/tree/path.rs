//! Node paths as libxml2 writes them, such as `/html/body/p[37]`.

use std::fmt::Write;

use super::{DOCUMENT, Id, Tree};

impl Tree {
    /// The element and its ancestors, innermost first.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| Some(self.element(id).parent)).take_while(|&id| id != DOCUMENT)
    }

    pub fn path(&self, id: Id) -> String {
        let mut lineage = Vec::with_capacity(16);
        lineage.extend(self.lineage(id));
        let mut path = String::with_capacity(16 * lineage.len());
        for element in lineage.iter().rev().map(|&id| self.element(id)) {
            path.push('/');
            path.push_str(self.names.text(element.label));
            if element.among_label.of > 1 {
                _ = write!(path, "[{}]", element.among_label.position);
            }
        }
        path
    }

    /// The element whose path is exactly `path`.
    pub fn find(&self, path: &str) -> Option<Id> {
        let id = path.strip_prefix('/')?.split('/').try_fold(DOCUMENT, |parent, step| self.step(parent, step))?;
        (self.path(id) == path).then_some(id)
    }

    fn step(&self, parent: Id, step: &str) -> Option<Id> {
        let (label, position) = match step.split_once('[') {
            Some((label, rest)) => (label, rest.strip_suffix(']')?.parse::<u32>().ok()?),
            None => (step, 1),
        };
        let siblings = match label {
            "*" => self.children(parent),
            _ => self.children_named(parent, self.names.find(label.split_once(':').map_or(label, |name| name.1))?),
        };
        let label = self.names.find(label)?;
        // The first try is right unless siblings share a name across namespaces.
        let mut rest = siblings.get(position.checked_sub(1)? as usize..)?.iter().copied();
        let found = |&id: &Id| self.element(id).label == label && self.element(id).among_label.position == position;
        rest.find(found).or_else(|| self.children(parent).iter().copied().find(found))
    }
}
