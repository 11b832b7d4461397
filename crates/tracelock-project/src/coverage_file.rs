//! Which coverage locks a request is about, and what they hold.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tracelock_core::findings::{Finding, lock_invalid};
use tracelock_core::label;
use tracelock_core::lock::coverage::{Component, Coverage};
use tracelock_core::model::{EntityId, Model};
use tracelock_core::source::{Place, SourceFile};
use tracelock_core::text::shell_word;
use tracelock_input::files::{as_argument, slashed};
use tracelock_input::tree::Node;
use tracelock_model::{ModelFiles, Reader, coverage_lock};

use crate::settings::paths;
use crate::{Error, LockChoice, Project, Request};

const DEFAULT_PATH: &str = "test_case_coverage.lock.yaml";
const KEYS: &[&str] = &["path", "package", "own_requirements", "targets", "update"];

/// A `[[coverage_lock]]` in the settings, or what the command line says of one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CoverageChoice {
    pub path: Option<PathBuf>,
    pub package: Option<String>,
    /// The files and directories with the component's own requirements. None stands for all.
    pub own_requirements: Vec<PathBuf>,
    /// The test targets whose results the lock is about. `None` stands for all.
    pub targets: Option<Vec<String>>,
    /// The command that messages name for an update.
    pub update: Option<String>,
}

impl CoverageChoice {
    pub(crate) fn read(reader: &mut Reader, node: Node) -> Self {
        let mut choice = Self { path: node.text().map(PathBuf::from), ..Self::default() };
        for entry in node.entries().unwrap_or_default() {
            match entry.key {
                "path" => choice.path = reader.text(entry.value, entry.key).map(PathBuf::from),
                "package" => choice.package = reader.text(entry.value, entry.key).map(String::from),
                "own_requirements" => choice.own_requirements = paths(reader, entry.value, entry.key),
                "targets" => {
                    let labels = entry.value.one_or_many().filter_map(|it| reader.text(it, entry.key));
                    choice.targets = Some(labels.map(String::from).collect());
                }
                "update" => choice.update = reader.text(entry.value, entry.key).map(String::from),
                _ => reader.unknown_key(&entry, "a coverage lock", KEYS),
            }
        }
        if choice.path.is_none() {
            reader.fail(node.offset(), "a coverage lock needs a `path`", format!("write `path = \"{DEFAULT_PATH}\"`"));
        }
        choice
    }

    fn path(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new(DEFAULT_PATH))
    }
}

#[derive(Debug)]
pub struct CoverageFile {
    pub path: PathBuf,
    /// Why it cannot be used.
    pub problems: Vec<Finding>,
    /// It is absent, blank or a coverage lock, so to write it loses nothing else.
    pub(crate) may_be_replaced: bool,
}

/// A lock that has been read, while the model may not have been.
pub(crate) struct Opened {
    choice: CoverageChoice,
    file: CoverageFile,
    component: Component,
}

impl Project {
    pub(crate) fn open_coverage_locks(&self, request: &Request) -> Result<Vec<Opened>, Error> {
        let configured = &self.settings.coverage_locks;
        let choices = match &request.coverage {
            None if request.lock == LockChoice::None => Vec::new(),
            None => configured.clone(),
            Some(asked) if *asked == CoverageChoice::default() && !configured.is_empty() => configured.clone(),
            Some(CoverageChoice { path: None, .. }) if configured.len() > 1 => {
                return Err(Error::Usage("tracelock.toml has several coverage locks; name one with --lock".into()));
            }
            Some(asked) => {
                let is_meant = |it: &&CoverageChoice| {
                    asked.path.as_ref().is_none_or(|path| self.workspace.show(path) == self.workspace.show(it.path()))
                };
                let known = configured.iter().find(is_meant).cloned().unwrap_or_default();
                let own = if asked.own_requirements.is_empty() {
                    known.own_requirements
                } else {
                    asked.own_requirements.clone()
                };
                vec![CoverageChoice {
                    path: asked.path.clone().or(known.path),
                    package: asked.package.clone().or(known.package),
                    own_requirements: own,
                    ..known
                }]
            }
        };
        for (position, choice) in choices.iter().enumerate() {
            let shown = self.workspace.show(choice.path());
            if choices[..position].iter().any(|other| self.workspace.show(other.path()) == shown) {
                return Err(Error::Usage(format!("tracelock.toml has {shown} as a `coverage_lock` twice; keep one")));
            }
            if let Some((package, _)) = choice.package.as_ref().and_then(|it| it.split_once(':')) {
                return Err(Error::Usage(format!(
                    "the package of {shown} is given as a target; write {package} alone"
                )));
            }
        }
        let update = update_command(request);
        Ok(choices.into_par_iter().map(|choice| self.open_coverage_lock(choice, &update)).collect())
    }

    fn open_coverage_lock(&self, choice: CoverageChoice, update: &str) -> Opened {
        let (path, shown) = (choice.path(), self.workspace.show(choice.path()));
        let update = &choice.update.as_ref().map_or_else(|| update.into(), |own| format!("`{own}`"));
        let source = match self.workspace.read(path, &shown) {
            Err(_) if path.try_exists().is_ok_and(|exists| !exists) => Ok(SourceFile::new(&shown, String::new())),
            read => read,
        };
        let raise =
            |cause: &str, fix: &str, place| Err::<Coverage, _>(vec![lock_invalid::RULE.raise(cause, fix).at(place)]);
        let locked = match &source {
            Ok(source) if source.is_blank() => {
                raise("the coverage lock is absent or blank", &format!("run {update}"), Place::start_of(&shown))
            }
            Ok(source) => coverage_lock::read(source, update),
            Err(error) => raise(&error.cause, error.fix, error.place.clone()),
        };
        let may_be_replaced = locked.as_ref().is_ok_and(|locked| locked.iter().any(|it| !it.tests.is_empty()))
            || source.as_ref().is_ok_and(|source| source.is_blank() || coverage_lock::is_coverage_lock(&source.text));
        let (locked, problems) = locked.map_or_else(|problems| (Vec::new(), problems), |locked| (locked, Vec::new()));
        let package = choice.package.as_deref().unwrap_or_default().trim_start_matches('@').trim_matches('/').into();
        let component = Component {
            package,
            requirements: Vec::new(),
            targets: None,
            source: source.unwrap_or_else(|_| SourceFile::new(&shown, String::new())),
            locked,
            update: update.into(),
        };
        Opened { file: CoverageFile { path: path.into(), problems, may_be_replaced }, choice, component }
    }

    pub(crate) fn component(
        &self,
        opened: Opened,
        model: &Model,
        files: &ModelFiles,
    ) -> Result<(Component, CoverageFile), Error> {
        let mut is_own = vec![opened.choice.own_requirements.is_empty(); model.sources.len()];
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let in_model: Vec<_> = files
            .files
            .iter()
            .filter(|_| !opened.choice.own_requirements.is_empty())
            .map(|file| real(&file.found.path))
            .collect();
        for path in &opened.choice.own_requirements {
            let found = self
                .workspace
                .find(path, false)
                .map_err(|why| Error::Usage(format!("the component's own requirements: {why}")))?;
            let found: foldhash::HashSet<_> = found.iter().map(|file| real(&file.path)).collect();
            if !in_model.iter().any(|file| found.contains(file)) {
                return Err(Error::Usage(format!(
                    "{} is named as the component's own requirements, but is no part of the model; add it to --model",
                    self.workspace.show(path)
                )));
            }
            is_own.iter_mut().zip(&in_model).for_each(|(is_own, file)| *is_own |= found.contains(file));
        }
        let own = model.entities().filter(|(_, entity)| entity.is_component_level && is_own[entity.span.file as usize]);
        let mut requirements: Vec<EntityId> = own.map(|(id, _)| id).collect();
        requirements.sort_by_key(|&id| &model[id].id);
        let canonical = |written: &String| {
            label::canonical(written, &model.policy.main_repo)
                .map_err(|why| Error::Usage(format!("the coverage lock's target {written}: {why}")))
        };
        let targets = opened.choice.targets.as_ref().map(|all| all.iter().map(canonical).collect()).transpose()?;
        Ok((Component { requirements, targets, ..opened.component }, opened.file))
    }
}

fn update_command(request: &Request) -> String {
    let asked = request.coverage.clone().unwrap_or_default();
    let mut words = vec!["tracelock".to_owned(), "coverage-lock".into(), "update".into()];
    let lists = [
        ("--model", &request.model[..]),
        ("--evidence", &request.evidence),
        ("--own-requirements", &asked.own_requirements),
        ("--lock", asked.path.as_slice()),
    ];
    for (flag, paths) in lists.into_iter().filter(|(_, paths)| !paths.is_empty()) {
        words.push(flag.into());
        words.extend(paths.iter().map(|path| as_argument(path)));
    }
    words.extend(asked.package.into_iter().flat_map(|package| ["--package".into(), package]));
    words.extend(
        request
            .specifications
            .iter()
            .flat_map(|(label, path)| ["--test-spec".into(), format!("{label}={}", slashed(path))]),
    );
    format!("`{}`", words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" "))
}
