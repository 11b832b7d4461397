//! Makes commits and baselines.

use std::path::Path;
use std::process::Command;

use tracelock_core::text::listed;
use tracelock_project::{Error, Loaded, Project, Request};

use crate::{Baseline, FileStatus, Repository, WORKTREE, git};

/// `Name <email>` as git is configured in the current directory. What git would only guess is none.
pub fn default_author() -> Option<String> {
    identity(Path::new("."), "GIT_AUTHOR_IDENT")
}

fn identity(directory: &Path, variable: &str) -> Option<String> {
    let line = git::line(git::reading(directory).args(["-c", "user.useConfigOnly=true", "var", variable])).ok()?;
    Some(line[..=line.rfind('>')?].into())
}

impl Repository {
    /// Commits the pending files and no other, and returns the commit. `author` is `Name <email>`, or a name.
    pub fn commit(
        &self,
        project: &Project,
        request: &Request,
        loaded: &Loaded,
        message: &str,
        author: Option<&str>,
    ) -> Result<String, Error> {
        if message.trim().is_empty() {
            return Err(Error::Usage("the commit has no message; say what changed, and why".into()));
        }
        let pending = self.pending(project, request, loaded)?;
        if pending.is_empty() {
            return Err(Error::Usage("there is nothing to commit: the model is as it was last committed".into()));
        }
        if let Some(file) = pending.iter().find(|file| file.status == FileStatus::Conflicted) {
            return Err(Error::Usage(format!("{} is in conflict; finish the merge with git first", file.path)));
        }
        let mut commit = self.acting_as(author, identity(&self.top, "GIT_COMMITTER_IDENT").is_none())?;
        commit.args(["commit", "--quiet", "--only", "--cleanup=whitespace", "--pathspec-from-file=-"]);
        commit.args(["--pathspec-file-nul", &format!("--message={message}")]);
        let all: String = pending.iter().map(|file| git::literal(&file.in_repository) + "\0").collect();
        // `--only` takes no file that the index lacks.
        let new: String =
            pending.iter().filter(|it| it.is_untracked).flat_map(|it| [&it.in_repository, "\0"]).collect();
        let update_index = |how| git::run(git::writing(&self.top).args(["update-index", how, "-z", "--stdin"]), &new);
        update_index("--add")?;
        git::run(&mut commit, &all).inspect_err(|_| drop(update_index("--force-remove")))?;
        Ok(self.resolve("HEAD")?.unwrap_or_default())
    }

    /// Puts a new annotated tag on HEAD. Without a message, its name is that too.
    pub fn baseline(
        &self,
        project: &Project,
        request: &Request,
        loaded: &Loaded,
        name: &str,
        message: &str,
        author: Option<&str>,
    ) -> Result<Baseline, Error> {
        let refuse = |why: String| Err(Error::Usage(why));
        let is_valid =
            git::line(git::reading(&self.top).args(["check-ref-format", &format!("refs/tags/{name}")])).is_ok();
        if !is_valid || name.starts_with('-') || ["HEAD", "@", WORKTREE].contains(&name) {
            return refuse(format!("`{name}` cannot name a baseline; use letters, digits, `.` and `-`, as in `v1.0`"));
        }
        // A tag would hide a branch of the same name.
        for (place, noun) in [("tags", "tag"), ("heads", "branch")] {
            if self.resolve(&format!("refs/{place}/{name}")).is_ok() {
                return refuse(format!("there is already a {noun} `{name}`; choose another name"));
            }
        }
        let pending = self.pending(project, request, loaded)?;
        if !pending.is_empty() {
            let paths = listed(pending.iter().take(5).map(|file| &file.path));
            let more = if pending.len() > 5 { ", and more" } else { "" };
            return refuse(format!("the baseline would lack the changes to {paths}{more}; commit them first"));
        }
        let Some(head) = self.resolve("HEAD")? else { return refuse("there is no commit yet; make one first".into()) };
        let mut tag = self.acting_as(author, true)?;
        tag.args(["tag", "--annotate", "--cleanup=whitespace", "--file=-", "--", name, &head]);
        git::run(&mut tag, if message.trim().is_empty() { name } else { message })?;
        self.baselines()?.into_iter().find(|it| it.name == name).ok_or_else(|| git::failed("the new tag is gone"))
    }

    /// The committer is also who git records as the maker of a tag.
    fn acting_as(&self, author: Option<&str>, is_committer: bool) -> Result<Command, Error> {
        let mut git = git::writing(&self.top);
        let Some(author) = author.map(str::trim).filter(|author| !author.is_empty()) else { return Ok(git) };
        let (name, email) = author.strip_suffix('>').and_then(|it| it.split_once('<')).unwrap_or((author, ""));
        let is_plain = |text: &str| !text.contains(|it: char| it.is_control() || matches!(it, '<' | '>'));
        if name.trim().is_empty() || !is_plain(name) || !is_plain(email) {
            return Err(Error::Usage(format!("`{}` is no author; write `Name <email>`", author.escape_debug())));
        }
        for role in ["AUTHOR"].into_iter().chain(is_committer.then_some("COMMITTER")) {
            git.env(format!("GIT_{role}_NAME"), name.trim()).env(format!("GIT_{role}_EMAIL"), email.trim());
        }
        Ok(git)
    }
}
