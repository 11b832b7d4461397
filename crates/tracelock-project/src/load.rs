//! Reads the model, the lock and the evidence side by side.

use std::path::{Path, PathBuf};

use tracelock_core::evidence::{Evidence, Stamp};
use tracelock_core::findings::{self, Finding, no_evidence, unknown_target};
use tracelock_core::lock::{Lock, LockCommand};
use tracelock_core::model::Model;
use tracelock_core::{Assessment, Lane, Options, suggest};
use tracelock_evidence::formats::Format;
use tracelock_input::files::{self, Found, slashed};

use crate::evidence::Reports;
use crate::{Error, LockFile, LockState, Project, settings};

const DEFAULT_MODEL: &str = "requirements";
const DEFAULT_LOCK_NAME: &str = "verification.rrlock";

/// What the user asked for. What is left empty comes from `tracelock.toml`, or else is the default.
#[derive(Clone, Default)]
pub struct Request {
    pub model: Vec<PathBuf>,
    pub evidence: Vec<PathBuf>,
    pub formats: Vec<&'static dyn Format>,
    pub build_events: Vec<PathBuf>,
    /// The time that the age of results is reckoned from; by default, now.
    pub as_of: Option<jiff::Timestamp>,
    pub lock: LockChoice,
    pub strict: bool,
    pub current_build: Vec<Stamp>,
    pub lane: Option<String>,
    pub lane_targets: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum LockChoice {
    /// The one in `config.sets_lock`, if any.
    #[default]
    Configured,
    Path(PathBuf),
    None,
}

/// How much an operation depends on evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    NoEvidence,
    EvidenceIfAny,
    Evidence,
}

#[derive(Debug)]
pub struct Loaded {
    pub model: Model,
    /// What the model alone shows, errors first.
    pub findings: Vec<Finding>,
    pub evidence: Evidence,
    pub lock_file: Option<LockFile>,
    pub options: Options,
}

impl Project {
    /// Loads what can be loaded. An invalid model is no error here; see [`Loaded::valid`].
    pub fn load(&self, request: &Request, need: Need) -> Result<Loaded, Error> {
        let files = self.model_files(request)?;
        let read_model = || {
            let (model, mut found) = tracelock_model::read(&files, self.settings.config());
            let paths: Vec<&Path> = files.iter().map(|file| file.path.as_path()).collect();
            let (checked, lock_file) =
                rayon::join(|| findings::check_model(&model), || self.lock_file(&request.lock, &model, &paths));
            found.extend(checked);
            (model, found, lock_file)
        };
        let read_evidence = || match need {
            Need::NoEvidence => Ok(Reports::default()),
            _ => self.reports(request, need == Need::Evidence),
        };
        let ((model, mut found, lock_file), reports) = rayon::join(read_model, read_evidence);
        findings::grade(&mut found, &model.policy, request.strict);
        findings::sort(&mut found);
        let evidence = match reports {
            Ok(reports) => reports.merge(Some(&model), request.as_of),
            Err(_) if found.iter().any(Finding::is_error) => return Err(Error::Invalid("model", found)),
            Err(error) => return Err(error),
        };
        self.check_names(request, &model, &evidence)?;
        if need != Need::NoEvidence
            && evidence.files.is_empty()
            && evidence.feeds.is_empty()
            && !found.iter().any(Finding::is_error)
        {
            found.push(
                no_evidence::RULE.raise("there are no test results", "name them with --evidence, or in tracelock.toml"),
            );
        }

        let lane_targets = request.lane_targets.as_ref().map(|path| self.labels(path, &model.policy.main_repo));
        let options = Options {
            current_build: request.current_build.clone(),
            lane: Lane { name: request.lane.clone(), targets: lane_targets.transpose()?.map(FromIterator::from_iter) },
            strict: request.strict,
            lock_command: lock_command(request, lock_file.is_none().then(|| &files[0])),
        };
        Ok(Loaded { model, findings: found, evidence, lock_file, options })
    }

    /// Everything that is wrong with the model and its lock. `known_targets` lists the targets that exist.
    pub fn validate(&self, request: &Request, known_targets: Option<&Path>) -> Result<Loaded, Error> {
        let mut loaded = self.load(request, Need::NoEvidence)?;
        let mut found = loaded.lock_findings();
        if let Some(path) = known_targets {
            let known = self.labels(path, &loaded.model.policy.main_repo)?;
            found.extend(unknown_target::check(&loaded.model, loaded.lock(), &known));
        }
        loaded.findings.append(&mut found);
        findings::sort(&mut loaded.findings);
        Ok(loaded)
    }

    /// A slip in a level, a lane or the key of a stamp would lower the bar without a word.
    fn check_names(&self, request: &Request, model: &Model, evidence: &Evidence) -> Result<(), Error> {
        let feeds = &self.settings.feeds;
        for (feed, level) in feeds.iter().filter_map(|feed| Some((&feed.feed.name, feed.defaults.level.as_ref()?))) {
            if model.policy.defined_level(level).is_none() {
                let fix = suggest::one_of(level, model.policy.level_names());
                return Err(Error::Usage(format!(
                    "{}: the feed {feed} has the unknown level `{level}`; {fix}",
                    settings::FILE
                )));
            }
        }
        let lanes = feeds.iter().filter_map(|feed| feed.feed.lane.as_deref());
        if let Some((lane, meant)) =
            request.lane.as_ref().and_then(|lane| Some((lane, suggest::slip_for(lane, lanes)?)))
        {
            return Err(Error::Usage(format!("no feed has the lane `{lane}`; did you mean `{meant}`?")));
        }
        let stamps = if request.current_build.is_empty() { Default::default() } else { evidence.stamps() };
        for (key, _) in &request.current_build {
            let is_given =
                |known: &&str| *known != key && request.current_build.iter().any(|(given, _)| given == known);
            if let Some(meant) =
                suggest::slip_for(key, stamps.iter().map(|(key, _)| key.as_str()).filter(|known| !is_given(known)))
            {
                return Err(Error::Usage(format!(
                    "no result has the stamp `{key}` of --current-build; did you mean `{meant}`?"
                )));
            }
        }
        Ok(())
    }

    fn model_files(&self, request: &Request) -> Result<Vec<Found>, Error> {
        let default = vec![PathBuf::from(DEFAULT_MODEL)];
        let paths =
            [&request.model, &self.settings.model].into_iter().find(|paths| !paths.is_empty()).unwrap_or(&default);
        let mut all = Vec::new();
        for path in paths {
            let mut found = self.workspace.find(path, false).map_err(Error::ModelPath)?;
            found.retain(tracelock_model::is_model_file);
            if found.is_empty() {
                return Err(Error::NoModel(self.workspace.show(path)));
            }
            all.append(&mut found);
        }
        files::sort_and_dedup(&mut all, |file| file, |_, _| {});
        Ok(all)
    }
}

/// `beside` is a model file, given if the project has no lock yet.
fn lock_command(request: &Request, beside: Option<&Found>) -> LockCommand {
    let flag = |flag: &str, paths: &[PathBuf]| {
        let mut words: Vec<String> =
            paths.iter().map(|path| Some(slashed(path)).filter(|p| !p.is_empty()).unwrap_or(".".into())).collect();
        words.sort();
        (!paths.is_empty()).then(|| flag.to_owned()).into_iter().chain(words).collect::<Vec<_>>()
    };
    let mut project = flag("--model", &request.model);
    if let LockChoice::Path(path) = &request.lock {
        project.extend(flag("--sets-lock", std::slice::from_ref(path)));
    }
    let events = request.build_events.iter().flat_map(|path| ["--build-events".into(), slashed(path)]);
    let formats = request.formats.iter().flat_map(|format| ["--evidence-format".into(), format.name().into()]);
    let evidence = flag("--evidence", &request.evidence).into_iter().chain(formats).chain(events).collect();
    let proposed_path = beside.map(|file| slashed(&file.path.with_file_name(DEFAULT_LOCK_NAME)));
    LockCommand { project, evidence, proposed_path }
}

impl Loaded {
    /// Fails if the model has an error.
    pub fn valid(self) -> Result<Self, Error> {
        if self.findings.iter().any(Finding::is_error) { Err(Error::Invalid("model", self.findings)) } else { Ok(self) }
    }

    /// The lock, if one is named and can be read.
    pub fn lock(&self) -> Option<&Lock> {
        match &self.lock_file.as_ref()?.state {
            LockState::Sound(lock) => Some(lock),
            _ => None,
        }
    }

    /// Fails if a lock is named that cannot be read.
    pub fn require_readable_lock(&self) -> Result<(), Error> {
        let lock = self.lock_file.as_ref().map(|file| file.sound(&self.options.lock_command)).transpose();
        lock.map(drop).map_err(|findings| Error::Invalid("lock", findings))
    }

    /// Fails also if the lock contradicts the model. A rewording does not: it is what the verdicts then show.
    pub fn require_valid_lock(&self) -> Result<(), Error> {
        let mut found = self.lock_findings();
        found.retain(|finding| finding.is_error() && *finding.rule != findings::suspect::RULE);
        if found.is_empty() { Ok(()) } else { Err(Error::Invalid("lock", found)) }
    }

    fn lock_findings(&self) -> Vec<Finding> {
        let command = &self.options.lock_command;
        let mut found = match self.lock_file.as_ref().map(|file| file.sound(command)) {
            None => Vec::new(),
            Some(Ok(lock)) => findings::check_lock(&self.model, lock, command),
            Some(Err(findings)) => findings,
        };
        findings::grade(&mut found, &self.model.policy, self.options.strict);
        found
    }

    pub fn assess(&self) -> Assessment<'_> {
        Assessment::new(&self.model, &self.evidence, self.lock(), &self.options)
    }
}
