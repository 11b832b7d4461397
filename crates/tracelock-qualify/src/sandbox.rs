//! Runs the binary in a scratch directory.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};
use std::{fs, io};

/// 2026-01-15, so that the dates that commands print do not depend on when the tests run.
const WRITTEN_AT: Duration = Duration::from_secs(1_768_478_400);

/// They would change what a command does or prints.
const UNSET: [&str; 7] = [
    "XML_OUTPUT_FILE",
    "BUILD_WORKING_DIRECTORY",
    "BUILD_WORKSPACE_DIRECTORY",
    "CLICOLOR_FORCE",
    "COLUMNS",
    "TEST_TARGET",
    "TRACELOCK_BUILD",
];

/// With these, a commit has the same hash on every machine.
const GIT: [(&str, &str); 8] = [
    ("GIT_CONFIG_NOSYSTEM", "1"),
    ("GIT_CONFIG_GLOBAL", "/dev/null"),
    ("GIT_AUTHOR_NAME", "Scenario"),
    ("GIT_AUTHOR_EMAIL", "scenario@example.com"),
    ("GIT_AUTHOR_DATE", "2026-01-15T12:00:00+01:00"),
    ("GIT_COMMITTER_NAME", "Scenario"),
    ("GIT_COMMITTER_EMAIL", "scenario@example.com"),
    ("GIT_COMMITTER_DATE", "2026-01-15T12:00:00+01:00"),
];

pub struct Sandbox {
    directory: tempfile::TempDir,
    binary: PathBuf,
}

#[derive(Debug, PartialEq)]
pub struct Run {
    pub exit: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new(binary: &Path) -> io::Result<Self> {
        Ok(Self { directory: tempfile::tempdir()?, binary: binary.into() })
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> io::Result<()> {
        let path = self.path(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&path, content)?;
        backdate(&path)
    }

    pub fn read(&self, name: &str) -> io::Result<String> {
        fs::read_to_string(self.path(name)).map_err(|error| io::Error::other(format!("{name}: {error}")))
    }

    /// Replaces the first `old` in a file.
    pub fn replace(&self, name: &str, old: &str, new: &str) -> io::Result<()> {
        match self.read(name)? {
            text if text.contains(old) => self.write(name, text.replacen(old, new, 1)),
            _ => Err(io::Error::other(format!("{name} does not hold {old:?}"))),
        }
    }

    /// `words` are such as `NAME=value tracelock gate`, or `git tag v1`.
    pub fn command(&self, words: &[String]) -> io::Result<Command> {
        let settings: Vec<_> = words.iter().map_while(|word| word.split_once('=')).collect();
        let mut command = match words.get(settings.len()).map(String::as_str) {
            Some("tracelock") => Command::new(&self.binary),
            Some("git") => Command::new("git"),
            _ => return Err(io::Error::other(format!("{words:?} is no command of a scenario"))),
        };
        // A git hook that runs this would otherwise have the scenario commit to its repository.
        let of_git = std::env::vars_os().map(|(name, _)| name).filter(|it| it.as_encoded_bytes().starts_with(b"GIT_"));
        for name in of_git.chain(UNSET.map(Into::into)) {
            command.env_remove(name);
        }
        command.args(&words[settings.len() + 1..]).current_dir(self.directory.path()).envs(GIT).envs(settings);
        command.envs(self.directory.path().parent().map(|above| ("GIT_CEILING_DIRECTORIES", above)));
        Ok(command)
    }

    pub fn run(&self, words: &[String]) -> io::Result<Run> {
        let output = self.command(words)?.output()?;
        let text = |bytes| String::from_utf8(bytes).map_err(io::Error::other);
        // Git takes a file of the same size and time for unchanged, unless its index is no younger.
        _ = backdate(&self.path(".git/index"));
        let exit = output.status.code().ok_or_else(|| io::Error::other(output.status.to_string()))?;
        Ok(Run { exit, stdout: text(output.stdout)?, stderr: text(output.stderr)? })
    }
}

fn backdate(path: &Path) -> io::Result<()> {
    fs::File::options().write(true).open(path)?.set_modified(SystemTime::UNIX_EPOCH + WRITTEN_AT)
}
