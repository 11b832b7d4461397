//! The commits that touch some paths, read one at a time so that a search can stop early.

use std::io::{BufRead, BufReader};
use std::ops::ControlFlow;

use tracelock_project::Error;

use crate::objects::Id;
use crate::{Commit, Repository, git};

/// Plain output, whatever the user has configured. Of a merge, `-c` lists the files that differ from every parent.
const OPTIONS: &str = "-z --raw -c --root --no-abbrev --no-renames --no-follow --no-ext-diff --no-textconv --no-color \
    --no-notes --no-show-signature --no-decorate --ignore-submodules --encoding=UTF-8 --date-order";
const FORMAT: &str = "--format=%H%x00%P%x00%aN <%aE>%x00%aI%x00%s";

pub struct Logged {
    pub commit: Commit,
    pub parents: Vec<String>,
    pub files: Vec<Touched>,
}

pub struct Touched {
    pub path: String,
    /// What it held in each parent and holds in the commit, where it exists.
    pub contents: Vec<Id>,
}

impl Repository {
    /// Newest first, from `head`.
    pub(crate) fn log(
        &self,
        head: &str,
        paths: &[String],
        mut visit: impl FnMut(Logged) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        let mut log = git::reading(&self.top);
        log.arg("log").args(OPTIONS.split_whitespace()).args([FORMAT, head, "--"]);
        let mut child = git::start(log.args(paths.iter().map(|path| git::literal(path))))?;
        let output = BufReader::new(child.stdout.take().ok_or_else(|| git::failed("no pipe"))?);
        let words = output.split(0).map_while(Result::ok).map(|word| String::from_utf8_lossy(&word).into_owned());
        for logged in parse(words) {
            let outcome = visit(logged);
            if !matches!(outcome, Ok(ControlFlow::Continue(()))) {
                let _ = child.kill();
                let _ = child.wait();
                return outcome.map(drop);
            }
        }
        git::finish(child).map(drop)
    }
}

/// The fields of [`FORMAT`] are followed by `:MODE… HASH… STATUS` and a path for each file.
fn parse(words: impl Iterator<Item = String>) -> impl Iterator<Item = Logged> {
    let mut words = words.peekable();
    std::iter::from_fn(move || {
        let (commit, parents) = (words.next()?.trim().to_owned(), words.next()?);
        let (author, date, subject) = (words.next()?, words.next()?, words.next()?);
        let mut files = Vec::new();
        while let Some(line) = words.next_if(|word| word.trim().is_empty() || word.trim().starts_with(':')) {
            if !line.trim().is_empty() {
                let hashes =
                    line.split(' ').filter(|it| it.len() == commit.len() && it.bytes().any(|byte| byte != b'0'));
                files.push(Touched { contents: hashes.map(Id::from).collect(), path: words.next()? });
            }
        }
        let parents = parents.split_whitespace().map(String::from).collect();
        Some(Logged { commit: Commit { commit, author, date, subject, changes: Vec::new() }, parents, files })
    })
}
