//! Finds a specification by the Bazel label that a test gives.

use std::sync::Arc;

use foldhash::HashMap;

use super::Specification;
use crate::{Text, label};

#[derive(Debug, Default)]
pub struct Specifications {
    listed: HashMap<Text, Arc<Specification>>,
    /// By their labels within their own repositories, and by those of their files. `None` where two share one.
    local: HashMap<Text, Option<Arc<Specification>>>,
    paths: Vec<(Arc<Specification>, String)>,
}

/// A label as a lock holds it: in full, but with its repository as it was written.
pub fn spelling(written: &str) -> Text {
    let written = written.trim();
    let Some((repository, local)) = written.split_once("//") else { return written.into() };
    let repository = if repository.trim_start_matches('@').is_empty() { "" } else { repository };
    label::canonical(&format!("//{local}"), "").map_or(written.into(), |local| [repository, &local].concat().into())
}

impl Specifications {
    /// Lists the specification in the file at `path` as `written`. The error says what is wrong with that label.
    pub fn add(&mut self, written: &str, path: &str, specification: Specification) -> Result<(), &'static str> {
        let (label, specification) = (label::canonical(written, "")?, Arc::new(specification));
        let (_, local) = label.split_once("//").ok_or("it is no Bazel label")?;
        let package = local.split(':').next().unwrap_or_default();
        let in_package = format!("/{path}").rsplit_once(&format!("/{package}/")).map(|(_, file)| file.to_owned());
        let file = in_package.unwrap_or_else(|| path.rsplit('/').next().unwrap_or(path).into());
        for name in foldhash::HashSet::from_iter([format!("//{local}"), format!("//{package}:{file}")]) {
            self.local.entry(name.into()).and_modify(|shared| *shared = None).or_insert(Some(specification.clone()));
        }
        self.paths.push((specification.clone(), path.into()));
        self.listed.insert(label, specification).map_or(Ok(()), |_| Err("it is listed twice"))
    }

    pub fn find(&self, written: &str) -> Option<&Arc<Specification>> {
        let label = label::canonical(written, "").ok()?;
        self.listed.get(&label).or_else(|| self.local.get(&label)?.as_ref())
    }

    pub fn path_of(&self, written: &str) -> Option<&str> {
        let found = self.find(written)?;
        self.paths.iter().find(|(it, _)| Arc::ptr_eq(it, found)).map(|(_, path)| path.as_str())
    }

    pub fn labels(&self) -> impl Iterator<Item = &str> {
        let mut labels: Vec<_> = self.listed.keys().map(Text::as_str).collect();
        labels.sort_unstable();
        labels.into_iter()
    }
}
