//! Reads the model, the lock and the evidence side by side.

use std::path::{Path, PathBuf};

use tracelock_core::evidence::{Evidence, Stamp};
use tracelock_core::findings::{self, Finding, Severity, no_evidence};
use tracelock_core::gate::Baseline;
use tracelock_core::lock::{Lock, LockCommand};
use tracelock_core::model::{Field, Kind, Model};
use tracelock_core::{Assessment, Lane, Options, Text, suggest};
use tracelock_evidence::formats::Format;
use tracelock_input::files::{as_argument, slashed};
use tracelock_model::{CONFIGURATION, ModelFiles, Read, definitions, directory_of};

use crate::documents::{self, Access};
use crate::edit::Draft;
use crate::evidence::{KeptResults, Reports};
use crate::settings::Settings;
use crate::{CoverageChoice, CoverageFile, Error, LockFile, LockState, Project, ScanChoice, settings};

pub(crate) const DEFAULT_MODEL: &str = "requirements";
const DEFAULT_LOCK_NAME: &str = "verification.rrlock";

/// What the user asked for. What is left empty comes from `tracelock.toml`, or else is the default.
#[derive(Clone, Default)]
pub struct Request {
    pub model: Vec<PathBuf>,
    pub evidence: Vec<PathBuf>,
    pub formats: Vec<&'static dyn Format>,
    pub build_events: Vec<PathBuf>,
    pub kept_results: Option<KeptResults>,
    /// The time that the age of results and the end of waivers are reckoned from; by default, now.
    pub as_of: Option<jiff::Timestamp>,
    pub lock: LockChoice,
    pub strict: bool,
    pub current_build: Vec<Stamp>,
    pub lane: Option<String>,
    pub lane_targets: Option<PathBuf>,
    /// Narrows the model to a configuration, or to the features that it lists.
    pub configuration: Option<String>,
    pub plan: Option<String>,
    /// The label and the file of each formal test specification.
    pub specifications: Vec<(String, PathBuf)>,
    /// Set by the commands that are about a coverage lock. All others take those of the settings.
    pub coverage: Option<CoverageChoice>,
    /// Nothing will show Given/When/Then, so only a coverage lock is a reason to read it.
    pub verdicts_only: bool,
    /// Findings that do not make this model invalid.
    pub tolerated: &'static [&'static findings::Rule],
    /// How the documents that the model quotes are to be read, if at all.
    pub documents: Option<Access>,
    /// The registered readers to offer the result files to first.
    pub ingestors: Vec<String>,
    /// The source code to look for annotations in, if any.
    pub scan: Option<ScanChoice>,
    /// The file with the shortfalls that a gate is to accept.
    pub baseline: Option<PathBuf>,
    pub replay: Option<Replay>,
    /// Changes that are not written yet. The project is read as if they were.
    pub drafts: Vec<Draft>,
}

/// What copies of result files cannot tell of their originals.
#[derive(Clone, Debug, Default)]
pub struct Replay {
    /// When each was written, by its path. The others have no time but the one that they state.
    pub dates: std::collections::BTreeMap<String, jiff::Timestamp>,
    /// Where the project lay, if that matters.
    pub workspace: String,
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
    /// Results that are named or stored and, in a model with test cases, any others.
    EvidenceOfTests,
    /// As the next, for a view that makes sense without any.
    EvidenceOrLinks,
    EvidenceIfAny,
    /// As the last, and the paths that are named need not hold results yet.
    EvidenceOnceThere,
    Evidence,
}

#[derive(Debug)]
pub struct Loaded {
    pub model: Model,
    /// What the model alone shows, errors first.
    pub findings: Vec<Finding>,
    pub evidence: Evidence,
    pub lock_file: Option<LockFile>,
    /// One for each of the components in the options.
    pub coverage_files: Vec<CoverageFile>,
    pub options: Options,
    /// Absolute paths that a report must not show, each with what stands for it.
    pub machine_paths: Vec<(String, String)>,
    pub files: ModelFiles,
}

impl Project {
    /// Loads what can be loaded. An invalid model is no error here; see [`Loaded::valid`].
    pub fn load(&self, request: &Request, need: Need) -> Result<Loaded, Error> {
        let read_model = || {
            let (files, model, mut found) = self.read_model(request)?;
            let (checked, lock_file) =
                rayon::join(|| check(&model, request), || self.lock_file(request, &model, &files.files));
            found.extend(checked);
            Ok::<_, Error>((files, model, found, lock_file))
        };
        let is_at_hand = || !request.evidence.is_empty() || self.store(request).exists();
        let reads_now = need != Need::NoEvidence && (need != Need::EvidenceOfTests || is_at_hand());
        let read_files = || self.reports(request, need == Need::Evidence);
        let read_evidence = || request.kept_results.as_ref().map_or_else(read_files, |kept| kept.or_read(read_files));
        let read_locks = || (self.open_coverage_locks(request), self.specifications(request));
        let ((model, (locks, specifications)), reports) =
            rayon::join(|| (read_model(), read_locks()), || reads_now.then(read_evidence));
        let (files, mut model, mut found, lock_file) = model?;
        found.retain(|finding| !request.tolerated.contains(&finding.rule));
        findings::grade(&mut found, &model.policy, request.strict);
        findings::sort(&mut found);
        // A model is often checked before its tests have run, so here a path need not hold results.
        let late = || (need == Need::EvidenceOfTests && model.has_tests()).then(read_evidence).filter(Result::is_ok);
        let reports = reports.or_else(late).unwrap_or_else(|| Ok(Reports::default()));
        let evidence = match reports {
            Ok(reports) => reports.merge(Some(&model), request.as_of),
            Err(error @ (Error::NoEvidence(_) | Error::EvidencePath(_))) if need == Need::EvidenceOnceThere => {
                found.push(Finding {
                    severity: Severity::Error,
                    ..no_evidence::RULE.raise(error.to_string(), "run the tests")
                });
                Evidence::default()
            }
            Err(_) if found.iter().any(Finding::is_error) => return Err(Error::Invalid("model", found)),
            Err(error) => return Err(error),
        };
        self.check_names(request, &model, &evidence)?;
        if request.configuration.is_some() || request.plan.is_some() {
            let is_valid = !found.iter().any(Finding::is_error);
            match model.focus(request.configuration.as_deref(), request.plan.as_deref()) {
                Err(why) if is_valid => return Err(Error::Usage(why)),
                Err(_) => return Err(Error::Invalid("model", found)),
                Ok(()) => {}
            }
            let is_hidden = |id: &Text| model.find(id).is_some_and(|id| !model.lens.shows(id));
            found.retain(|finding| finding.is_error() || !finding.entities.first().is_some_and(is_hidden));
        }
        if matches!(need, Need::Evidence | Need::EvidenceIfAny)
            && evidence.files.is_empty()
            && evidence.feeds.is_empty()
            && !found.iter().any(Finding::is_error)
        {
            let fix = match model.has_tests() {
                true => "store them with `tracelock ingest-results FILE`, or name them with --evidence",
                false => "name them with --evidence, or in tracelock.toml",
            };
            found.push(no_evidence::RULE.raise("there are no test results", fix));
        }

        let lane_targets = request.lane_targets.as_ref().map(|path| self.labels(path, &model.policy.main_repo));
        let components = locks?.into_iter().map(|opened| self.component(opened, &model, &files));
        let (components, coverage_files) = components.collect::<Result<_, _>>()?;
        let access = request.documents.filter(|_| !found.iter().any(Finding::is_error));
        let tracing = access.map(|access| documents::trace(&model, self.open_documents(request, &model, access)));
        let options = Options {
            tracing: tracing.unwrap_or_default(),
            annotated: request.scan.as_ref().map(|choice| self.scan(choice, &model)).transpose()?,
            baseline: request.baseline.as_ref().map(|path| self.baseline(path)).transpose()?,
            components,
            specifications: specifications?,
            current_build: request.current_build.clone(),
            lane: Lane { name: request.lane.clone(), targets: lane_targets.transpose()?.map(FromIterator::from_iter) },
            strict: request.strict,
            lock_command: lock_command(request, lock_file.is_none().then(|| proposed_lock(&files, &model))),
        };
        Ok(Loaded {
            model,
            findings: found,
            evidence,
            lock_file,
            coverage_files,
            options,
            machine_paths: self.machine_paths(request),
            files,
        })
    }

    fn baseline(&self, path: &Path) -> Result<Baseline, Error> {
        let baseline = Baseline { source: self.workspace.read(path, &self.workspace.show(path))? };
        match baseline.malformed() {
            None => Ok(baseline),
            Some(offset) => Err(Error::Usage(format!(
                "{}: a line of a baseline has a requirement, a kind and a case, with tabs between; correct it, or run \
                 `tracelock gate --write-baseline`",
                baseline.source.place(offset)
            ))),
        }
    }

    fn read_model(&self, request: &Request) -> Result<(ModelFiles, Model, Vec<Finding>), Error> {
        let paths = self.model_paths(request);
        let mut files = match self.is_past() {
            true => self.model_files_if_any(request)?,
            false => ModelFiles::find(&self.workspace, &paths).map_err(Error::ModelPath)?,
        };
        request.drafts.iter().for_each(|draft| files.suppose(&draft.path, &draft.shown, draft.text.as_deref()));
        let Read { model, findings, is_part, empty_root } = tracelock_model::read(&files, self.settings.of_model());
        files.files.iter_mut().zip(is_part).for_each(|(file, is_part)| file.is_part = is_part);
        match empty_root.filter(|_| !self.is_past()) {
            Some(root) => Err(Error::NoModel(self.workspace.show(&paths[root]))),
            None => Ok((files, model, findings)),
        }
    }

    /// The model with the request's drafts, and its errors. Its paths need not hold anything yet.
    pub fn model_so_far(&self, request: &Request) -> Result<(ModelFiles, Model, Vec<Finding>), Error> {
        let mut files = self.model_files_if_any(request)?;
        self.model_paths(request).iter().filter(|path| !path.exists()).for_each(|path| files.suppose_root(path));
        request.drafts.iter().for_each(|draft| files.suppose(&draft.path, &draft.shown, draft.text.as_deref()));
        let Read { model, mut findings, .. } = tracelock_model::read(&files, self.settings.of_model());
        findings.extend(findings::check_model(&model));
        findings::grade(&mut findings, &model.policy, false);
        findings.retain(Finding::is_error);
        Ok((files, model, findings))
    }

    /// Whether the settings file has this key under `[config]`, so that the model must not.
    pub fn settings_have_config(&self, key: &str) -> bool {
        let config = self.settings.of_model().config;
        config.is_some_and(|config| config.documents().any(|node| node.to_json().get(key).is_some()))
    }

    pub(crate) fn valid_model(&self, request: &Request) -> Result<Model, Error> {
        let (_, model, mut found) = self.read_model(request)?;
        found.extend(findings::check_model(&model));
        findings::grade(&mut found, &model.policy, false);
        findings::sort(&mut found);
        if found.iter().any(Finding::is_error) { Err(Error::Invalid("model", found)) } else { Ok(model) }
    }

    /// A slip in a level, a configuration, a lane or the key of a stamp would lower the bar without a word.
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
        let configurations = feeds.iter().filter_map(|feed| Some((&feed.feed.name, feed.feed.configuration.as_ref()?)));
        for (feed, name) in configurations.filter(|_| !model.configurations.is_empty()) {
            let refuse = |why| Error::Usage(format!("{}: in the feed {feed}: {why}", settings::FILE));
            model.lookup(name, &[Kind::Configuration]).map_err(refuse)?;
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

    fn machine_paths(&self, request: &Request) -> Vec<(String, String)> {
        let Settings { model, evidence, feeds, .. } = &self.settings;
        let lock = if let LockChoice::Path(path) = &request.lock { Some(path) } else { None };
        let named = [&request.model, &request.evidence, model, evidence]
            .into_iter()
            .chain(feeds.iter().map(|it| &it.paths))
            .flatten()
            .chain(lock);
        let outside = named
            .chain(request.scan.iter().flat_map(|it| &it.root))
            .filter(|it| it.is_absolute() && !it.starts_with(&self.workspace.root));
        let outside = outside
            .map(|path| directory_of(path))
            .filter_map(|it| Some((slashed(it) + "/", format!("…/{}/", it.file_name()?.display()))));
        outside
            .chain(self.workspace.root.parent().map(|_| (slashed(&self.workspace.root) + "/", String::new())))
            .collect()
    }

    /// Never none.
    pub fn model_paths(&self, request: &Request) -> Vec<PathBuf> {
        if !request.model.is_empty() {
            return request.model.clone();
        }
        let configuration =
            Some(PathBuf::from(CONFIGURATION)).filter(|path| definitions::is_configuration(&self.workspace, path));
        let is_default = self.settings.model.is_empty()
            && (configuration.is_none() || self.workspace.exists(Path::new(DEFAULT_MODEL)));
        configuration
            .into_iter()
            .chain(self.settings.model.clone())
            .chain(is_default.then(|| DEFAULT_MODEL.into()))
            .collect()
    }
}

/// Advice is for `validate`, unless it has been made an error.
fn check(model: &Model, request: &Request) -> Vec<Finding> {
    let mut found = findings::check_model(model);
    found.extend(findings::advise(model, request.strict));
    found.extend(crate::extensions::unknown_names(model));
    found.extend(documents::ambiguous_uris(model));
    found
}

/// Beside the first model file or, since Markdown elements lie in many directories, at the root.
fn proposed_lock(files: &ModelFiles, model: &Model) -> PathBuf {
    let is_markdown = model.entities().any(|(_, entity)| entity.field(Field::QualifiedName).is_some());
    let first =
        files.files.iter().find(|file| !is_markdown && !file.found.shown.ends_with(".md") && file.listing.is_none());
    first.map_or_else(
        || files.roots.first().map_or(Path::new(""), |root| &root.directory).join(DEFAULT_LOCK_NAME),
        |file| file.found.path.with_file_name(DEFAULT_LOCK_NAME),
    )
}

/// `proposed` is given if the project has no lock yet.
fn lock_command(request: &Request, proposed: Option<PathBuf>) -> LockCommand {
    let flag = |flag: &str, paths: &[PathBuf]| {
        let mut words: Vec<String> = paths.iter().map(|path| as_argument(path)).collect();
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
    let proposed_path = proposed.map(|path| slashed(&path));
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
        let found: Vec<_> = lock.err().into_iter().flatten().chain(self.coverage_problems()).collect();
        if found.is_empty() { Ok(()) } else { Err(Error::Invalid("lock", found)) }
    }

    fn coverage_problems(&self) -> impl Iterator<Item = Finding> {
        self.coverage_files.iter().flat_map(|file| &file.problems).cloned()
    }

    /// Fails also if the lock contradicts the model. A rewording does not: it is what the verdicts then show.
    pub fn require_valid_lock(&self) -> Result<(), Error> {
        let mut found = self.lock_findings();
        found.retain(|finding| finding.is_error() && *finding.rule != findings::suspect::RULE);
        if found.is_empty() { Ok(()) } else { Err(Error::Invalid("lock", found)) }
    }

    pub(crate) fn lock_findings(&self) -> Vec<Finding> {
        let command = &self.options.lock_command;
        let mut found = match self.lock_file.as_ref().map(|file| file.sound(command)) {
            None => Vec::new(),
            Some(Ok(lock)) => findings::check_lock(&self.model, lock, command),
            Some(Err(findings)) => findings,
        };
        found.extend(self.coverage_problems());
        findings::grade(&mut found, &self.model.policy, self.options.strict);
        found
    }

    pub fn assess(&self) -> Assessment<'_> {
        Assessment::new(&self.model, &self.evidence, self.lock(), &self.options)
    }
}
