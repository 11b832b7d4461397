//! Git's objects, read through one `git cat-file --batch` and kept for the next revision that has them.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use tracelock_project::Error;

use crate::git;

/// A long history would otherwise be held whole.
const KEPT_BYTES: usize = 256 << 20;
/// So much fits into any pipe, whether or not the other side reads.
const PIPE_BYTES: usize = 512;

/// An object's hash, in hexadecimal.
pub type Id = Arc<str>;
pub type Tree = BTreeMap<String, Node>;

#[derive(Clone, Debug)]
pub enum Node {
    File(Id),
    Link(Id),
    Directory(Id),
}

/// An object that cannot be read counts as empty, until [`Self::check`] reports it.
#[derive(Debug)]
pub struct Objects(Mutex<State>);

#[derive(Debug)]
struct State {
    child: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
    contents: HashMap<Id, Arc<Vec<u8>>>,
    trees: HashMap<Id, Arc<Tree>>,
    bytes: usize,
    failure: Option<io::Error>,
}

impl Objects {
    pub fn open(top: &Path) -> Result<Self, Error> {
        let mut child = git::start(git::reading(top).args(["cat-file", "--batch"]))?;
        // Unread, its warnings could fill the pipe.
        child.stderr.take().map(|mut it| std::thread::spawn(move || io::copy(&mut it, &mut io::sink())));
        let (requests, answers) = child.stdin.take().zip(child.stdout.take()).ok_or_else(|| git::failed("no pipe"))?;
        let (answers, contents, trees) =
            (BufReader::with_capacity(1 << 16, answers), HashMap::default(), HashMap::default());
        Ok(Self(Mutex::new(State { child, requests, answers, contents, trees, bytes: 0, failure: None })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Asks for many at once, which spares a round trip for each.
    pub fn fetch<'a>(&self, ids: impl IntoIterator<Item = &'a Id>) {
        self.state().fetch(ids);
    }

    pub fn content(&self, id: &Id) -> Arc<Vec<u8>> {
        self.state().content(id)
    }

    pub fn tree(&self, id: &Id) -> Arc<Tree> {
        let mut state = self.state();
        state.trees.get(id).cloned().unwrap_or_else(|| {
            let tree = Arc::new(parse_tree(&state.content(id), id.len() / 2));
            state.trees.insert(id.clone(), tree.clone());
            tree
        })
    }

    /// The top directory of a commit.
    pub fn top_of(&self, commit: &str) -> Option<Id> {
        let content = self.content(&commit.into());
        Some(str::from_utf8(content.strip_prefix(b"tree ")?.get(..commit.len())?).ok()?.into())
    }

    /// Ends a step of the work.
    pub fn check(&self) -> Result<(), Error> {
        let mut state = self.state();
        if state.bytes > KEPT_BYTES {
            (state.contents, state.trees, state.bytes) = Default::default();
        }
        let fail = |cause| git::failed(format_args!("{cause}; check the repository with `git fsck`"));
        state.failure.as_ref().map_or(Ok(()), |cause| Err(fail(cause)))
    }
}

impl State {
    fn content(&mut self, id: &Id) -> Arc<Vec<u8>> {
        self.fetch([id]);
        self.contents.get(id).cloned().unwrap_or_default()
    }

    fn fetch<'a>(&mut self, ids: impl IntoIterator<Item = &'a Id>) {
        let wanted: Vec<_> = ids.into_iter().filter(|id| !self.contents.contains_key(*id)).collect();
        if wanted.is_empty() || self.failure.is_some() {
            return;
        }
        let lines: String = wanted.iter().flat_map(|id| [id, "\n"]).collect();
        let Self { child, requests, answers, contents, bytes, .. } = self;
        let mut ask = || requests.write_all(lines.as_bytes());
        let mut listen = || {
            wanted.iter().try_for_each(|&id| {
                // The kill frees a writer that git no longer listens to.
                let content = read_object(answers, id).inspect_err(|_| drop(child.kill()))?;
                *bytes += content.len();
                contents.insert(id.clone(), Arc::new(content));
                Ok(())
            })
        };
        let outcome = match lines.len() <= PIPE_BYTES {
            true => ask().and_then(|()| listen()),
            false => std::thread::scope(|scope| {
                scope.spawn(ask);
                listen()
            }),
        };
        self.failure = outcome.err();
    }
}

impl Drop for State {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn read_object(answers: &mut impl BufRead, id: &str) -> io::Result<Vec<u8>> {
    let mut header = String::new();
    answers.read_line(&mut header)?;
    let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<usize>().ok());
    let mut content = vec![0; size.ok_or_else(|| io::Error::other(format!("the object {id} cannot be read")))?];
    Read::read_exact(answers, &mut content)?;
    Read::read_exact(answers, &mut [0])?;
    Ok(content)
}

/// Each entry is `MODE NAME`, a NUL and the bytes of a hash. Submodules are left out.
fn parse_tree(mut bytes: &[u8], hash_size: usize) -> Tree {
    let entries = std::iter::from_fn(|| {
        let (head, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == 0)?);
        let (hash, rest) = rest[1..].split_at_checked(hash_size)?;
        bytes = rest;
        Some((String::from_utf8_lossy(head), hash))
    });
    let nodes = entries.filter_map(|(head, hash)| {
        let (mode, name) = head.split_once(' ')?;
        let node = match u32::from_str_radix(mode, 8).ok()? >> 12 {
            0o04 => Node::Directory,
            0o10 => Node::File,
            0o12 => Node::Link,
            _ => return None,
        };
        let digits =
            hash.iter().flat_map(|byte| [byte >> 4, byte & 15]).filter_map(|it| char::from_digit(it.into(), 16));
        Some((name.into(), node(digits.collect::<String>().into())))
    });
    nodes.collect()
}
