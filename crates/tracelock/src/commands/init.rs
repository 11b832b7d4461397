use std::path::PathBuf;

use tracelock_core::text::shell_word;
use tracelock_project::{Error, Project, documents, starter};

use super::Context;
use crate::console;
use crate::exit::{Exit, Failure};

/// Write a small project, with results and a lock, on which `gate` passes; or start from a document
#[derive(clap::Args)]
pub struct Init {
    /// Where to write it [default: the current directory]
    #[arg(value_name = "DIR")]
    into: Option<PathBuf>,

    /// In place of the sample: pin this document, a path or a URL, and quote each of its units in a draft requirement
    #[arg(long, value_name = "URI")]
    source: Option<String>,

    /// The document's format [default: by its name and content]
    #[arg(long, requires = "source", value_parser = clap::builder::PossibleValuesParser::new(documents::FORMATS))]
    format: Option<String>,

    /// What cuts it into units [default: its paragraphs, or the normative sentences of an RFC]
    #[arg(long, requires = "source")]
    selector: Option<String>,
}

impl Init {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        // A path is from where the user is, and DIR is not entered yet.
        let is_path = |uri: &&String| self.into.is_some() && !uri.contains("://");
        let source = self
            .source
            .as_ref()
            .filter(is_path)
            .map(|path| context.root.join(path).display().to_string())
            .or(self.source);
        if let Some(directory) = &self.into {
            std::fs::create_dir_all(directory).map_err(|error| Error::Write(directory.display().to_string(), error))?;
            super::enter(directory)?;
        }
        let root = std::env::current_dir()?;
        let (files, next) = match source {
            Some(uri) => {
                (Project::open(root)?.start_from(&uri, self.format.as_deref(), self.selector.as_deref())?, "coverage")
            }
            None => (starter::write(root)?.into_iter().map(String::from).collect(), "gate"),
        };
        let directory = self.into.unwrap_or_default();
        let flag = if directory.as_os_str().is_empty() {
            String::new()
        } else {
            format!(" -C {}", shell_word(&directory.to_string_lossy()))
        };
        console::data(|out| {
            files.iter().try_for_each(|file| writeln!(out, "wrote {}", directory.join(file).display()))?;
            writeln!(out, "next: run `tracelock{flag} {next}`")
        })?;
        Ok(Exit::Done)
    }
}
