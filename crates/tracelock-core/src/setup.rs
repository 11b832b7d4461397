//! What a project names beyond its entities: documents, test runners and extensions.

use std::path::PathBuf;
use std::time::Duration;

use crate::documents::{Source, Thresholds};
use crate::source::Place;
use crate::{Text, named_enum};

#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub sources: Vec<Source>,
    pub runners: Vec<Runner>,
    pub extensions: Vec<Extension>,
    pub thresholds: Thresholds,
}

#[derive(Clone, Debug)]
pub struct Runner {
    pub name: Text,
    pub place: Place,
    /// The name of a built-in or a registered one.
    pub extension: Text,
    pub command: Vec<String>,
    pub directory: PathBuf,
    pub timeout: Duration,
}

named_enum! {
    pub enum Role {
        Source = "sources",
        Runner = "runners",
        Ingestor = "ingestors",
    }
}

#[derive(Clone, Debug)]
pub struct Extension {
    pub role: Role,
    pub name: Text,
    pub place: Place,
    pub program: Program,
    pub directory: PathBuf,
}

#[derive(Clone, Debug)]
pub enum Program {
    Command(Vec<String>),
    /// Run by the `php` on `PATH`, which loads `bootstrap` first.
    PhpClass {
        class: String,
        bootstrap: Option<PathBuf>,
    },
}

impl Setup {
    pub fn extension(&self, role: Role, name: &str) -> Option<&Extension> {
        self.extensions.iter().find(|it| it.role == role && it.name == name)
    }

    pub fn runner(&self, name: &str) -> Option<&Runner> {
        self.runners.iter().find(|it| it.name == name)
    }

    /// An empty `id` stands for the only one.
    pub fn source(&self, id: &str) -> Option<usize> {
        self.sources.iter().position(|it| it.id.value == id || (id.is_empty() && self.sources.len() == 1))
    }
}
