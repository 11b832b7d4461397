//! The files of one commit, served as if they were on the disk.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use rayon::prelude::*;
use tracelock_input::snapshot::{Entry, Metadata, Snapshot};

use crate::objects::{Id, Node, Objects};
use crate::{Repository, git};

/// As many as Linux follows for one path.
const MAX_LINKS: usize = 40;

#[derive(Debug)]
pub struct Revision {
    pub repository: Repository,
    pub objects: Arc<Objects>,
    /// `None` before the first commit.
    top: Option<Id>,
    /// Holds the copies of its files, if any were asked for.
    scratch: OnceLock<io::Result<tempfile::TempDir>>,
}

/// A file or a directory, and its path in the repository with no link left in it.
pub struct Resolved {
    pub path: String,
    pub id: Id,
    is_dir: bool,
}

impl Revision {
    pub fn new(repository: &Repository, objects: &Arc<Objects>, commit: Option<&str>) -> Self {
        let top = commit.and_then(|commit| objects.top_of(commit));
        Self { repository: repository.clone(), objects: objects.clone(), top, scratch: OnceLock::new() }
    }

    /// Where [`Snapshot::copy_out`] puts `path`.
    pub fn copy_of(&self, path: &Path) -> io::Result<PathBuf> {
        let scratch = self
            .scratch
            .get_or_init(tempfile::tempdir)
            .as_ref()
            .map_err(|error| io::Error::other(error.to_string()))?;
        Ok(scratch.path().join(self.repository.inside(path).unwrap_or_default()))
    }

    /// For a caller whose project will outlive the process, and so never drop this.
    pub fn remove_copies(&self) {
        self.scratch.get().into_iter().flatten().for_each(|scratch| _ = fs::remove_dir_all(scratch));
    }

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

    fn copy_out(&self, paths: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
        let found: Vec<_> = paths.iter().map(|path| self.find(path).filter(|it| !it.is_dir).map(|it| it.id)).collect();
        self.objects.fetch(found.iter().flatten());
        let copy = |(path, id): (&PathBuf, &Option<Id>)| {
            let copy = self.copy_of(path)?;
            if let Some(id) = id {
                copy.parent().map_or(Ok(()), fs::create_dir_all)?;
                fs::write(&copy, &*self.objects.content(id))?;
            }
            Ok(copy)
        };
        paths.par_iter().zip(&found).map(copy).collect()
    }

    fn tracks_any(&self, paths: &[PathBuf]) -> bool {
        let head =
            Self::new(&self.repository, &self.objects, self.repository.resolve("HEAD").ok().flatten().as_deref());
        paths.iter().any(|path| head.find(path).is_some())
    }

    fn ignored(&self, paths: &[PathBuf]) -> Vec<bool> {
        let inside: Vec<_> = paths.iter().map(|path| self.repository.inside(path)).collect();
        let asked: String = inside.iter().flatten().flat_map(|path| [path, "\0"]).collect();
        // It fails where none is ignored.
        let listing = git::run(git::reading(&self.repository.top).args(["check-ignore", "-z", "--stdin"]), &asked)
            .unwrap_or_default();
        let ignored: foldhash::HashSet<_> = listing.split('\0').collect();
        inside.iter().map(|path| path.as_deref().is_none_or(|path| ignored.contains(path))).collect()
    }

    fn read(&self, path: &Path) -> Vec<u8> {
        self.find(path).filter(|it| !it.is_dir).map(|it| self.objects.content(&it.id).to_vec()).unwrap_or_default()
    }
}
