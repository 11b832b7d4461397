//! Runs `git`.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tracelock_project::Error;

/// With the user's configuration as it is, since hooks inherit what is set here.
pub fn writing(directory: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(directory).arg("--no-pager");
    for style in ["LITERAL", "GLOB", "NOGLOB", "ICASE"] {
        git.env_remove(format!("GIT_{style}_PATHSPECS"));
    }
    git
}

pub fn reading(directory: &Path) -> Command {
    let mut git = writing(directory);
    git.args(["--no-optional-locks", "-c", "core.fsmonitor=false"]);
    git
}

/// The pathspec for exactly this file or directory.
pub fn literal(path: &str) -> String {
    format!(":(top,literal){path}")
}

pub fn failed(cause: impl Display) -> Error {
    Error::Usage(format!("git failed: {cause}"))
}

pub fn start(git: &mut Command) -> Result<Child, Error> {
    git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(failed)
}

/// What is left of the output, or else what git or a hook complained of.
pub fn finish(child: Child) -> Result<String, Error> {
    let output = child.wait_with_output().map_err(failed)?;
    let [out, complaint] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    if output.status.success() {
        return Ok(out);
    }
    let said = [complaint.trim(), out.trim()].into_iter().find(|text| !text.is_empty());
    Err(said.map_or_else(|| failed(output.status), failed))
}

pub fn run(git: &mut Command, input: &str) -> Result<String, Error> {
    let mut child = start(git)?;
    let stdin = child.stdin.take();
    std::thread::scope(|scope| {
        // If git stops reading, its exit status says why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        finish(child)
    })
}

pub fn line(git: &mut Command) -> Result<String, Error> {
    Ok(run(git, "")?.trim_end().into())
}
