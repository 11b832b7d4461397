use std::path::PathBuf;

use tracelock_core::text::shell_word;
use tracelock_project::{Error, starter};

use crate::console;
use crate::exit::{Exit, Failure};

/// Write a small project, with results and a lock, on which `gate` passes
#[derive(clap::Args)]
pub struct Init {
    /// Where to write it [default: the current directory]
    #[arg(value_name = "DIR")]
    into: Option<PathBuf>,
}

impl Init {
    pub fn run(self) -> Result<Exit, Failure> {
        if let Some(directory) = &self.into {
            std::fs::create_dir_all(directory).map_err(|error| Error::Write(directory.display().to_string(), error))?;
            super::enter(directory)?;
        }
        let files = starter::write(std::env::current_dir()?)?;
        let directory = self.into.unwrap_or_default();
        let flag = if directory.as_os_str().is_empty() {
            String::new()
        } else {
            format!(" -C {}", shell_word(&directory.to_string_lossy()))
        };
        console::data(|out| {
            files.iter().try_for_each(|file| writeln!(out, "wrote {}", directory.join(file).display()))?;
            writeln!(out, "next: run `tracelock{flag} gate`")
        })?;
        Ok(Exit::Done)
    }
}
