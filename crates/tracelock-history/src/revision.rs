//! The files of one commit, served as if they were on the disk.

use std::path::Path;
use std::sync::Arc;

use tracelock_input::snapshot::{Entry, Metadata, Snapshot};

use crate::Repository;
use crate::objects::{Id, Node, Objects};

/// As many as Linux follows for one path.
const MAX_LINKS: usize = 40;

#[derive(Debug)]
pub struct Revision {
    pub repository: Repository,
    pub objects: Arc<Objects>,
    /// `None` before the first commit.
    pub top: Option<Id>,
}

/// A file or a directory, and its path in the repository with no link left in it.
pub struct Resolved {
    pub path: String,
    pub id: Id,
    is_dir: bool,
}

impl Revision {
    pub fn find(&self, path: &Path) -> Option<Resolved> {
        self.follow(&self.repository.inside(path)?, MAX_LINKS)
    }

    fn follow(&self, path: &str, links_left: usize) -> Option<Resolved> {
        let (mut names, mut ids, mut is_dir) = (Vec::new(), vec![self.top.clone()?], true);
        let mut parts = path.split('/').filter(|part| !matches!(*part, "" | "."));
        while let Some(name) = parts.next() {
            let directory = ids.last().filter(|_| is_dir)?;
            if name == ".." {
                names.pop().and(ids.pop())?;
                continue;
            }
            match self.objects.tree(directory).get(name)? {
                Node::Link(id) => {
                    let content = self.objects.content(id);
                    let target = str::from_utf8(&content).ok().filter(|target| !target.starts_with('/'))?;
                    let path: Vec<_> = names.into_iter().chain([target]).chain(parts).collect();
                    return self.follow(&path.join("/"), links_left.checked_sub(1)?);
                }
                node @ (Node::File(id) | Node::Directory(id)) => {
                    is_dir = matches!(node, Node::Directory(_));
                    names.push(name);
                    ids.push(id.clone());
                }
            }
        }
        Some(Resolved { path: names.join("/"), id: ids.pop()?, is_dir })
    }
}

impl Snapshot for Revision {
    fn metadata(&self, path: &Path) -> Option<Metadata> {
        let Resolved { id, is_dir, .. } = self.find(path)?;
        Some(Metadata { is_dir, file_size: (!is_dir).then(|| self.objects.content(&id).len() as u64) })
    }

    fn entries(&self, directory: &Path, depth: usize, is_closed: &dyn Fn(&[u8], bool) -> bool) -> Vec<Entry> {
        let start = self.find(directory).filter(|it| it.is_dir);
        // Each directory comes with those that lead to it, which a link must not lead back to.
        let (mut open, mut entries) = (Vec::from_iter(start.map(|it| (directory.to_owned(), vec![it.id]))), Vec::new());
        while let Some((directory, way)) = open.pop() {
            for (name, node) in self.objects.tree(&way[way.len() - 1]).iter() {
                let (path, is_link) = (directory.join(name), matches!(node, Node::Link(_)));
                let below = match node {
                    Node::File(_) => None,
                    Node::Directory(id) => Some(id.clone()),
                    Node::Link(_) => self.find(&path).filter(|it| it.is_dir).map(|it| it.id),
                };
                if below.as_ref().is_some_and(|id| is_closed(name.as_bytes(), is_link) || way.contains(id)) {
                    continue;
                }
                let is_dir = below.is_some();
                open.extend(below.filter(|_| way.len() < depth).map(|id| (path.clone(), [&way[..], &[id]].concat())));
                entries.push(Entry { path, is_dir, is_link, depth: way.len() });
            }
        }
        entries
    }

    fn read(&self, path: &Path) -> Vec<u8> {
        self.find(path).filter(|it| !it.is_dir).map(|it| self.objects.content(&it.id).to_vec()).unwrap_or_default()
    }
}
