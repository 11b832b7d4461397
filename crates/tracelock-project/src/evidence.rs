//! Finds and reads the result files of a request.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use rayon::prelude::*;
use tracelock_core::evidence::{Evidence, Feed, FeedProblem, Report, follow_renamed_files};
use tracelock_core::label;
use tracelock_core::model::{Kind, Model};
use tracelock_evidence::{BuildEvents, FeedDefaults, Given, Outcome, Properties, Reading};
use tracelock_input::files::{self, FindError, Found, Origin};

use crate::{Error, Project, Request, feeds, ingestors};
use tracelock_core::setup::Extension;

pub(crate) const DEFAULT_PATH: &str = "bazel-testlogs";

/// Result files that have been read, but not merged.
#[derive(Debug, Default)]
pub(crate) struct Reports {
    reports: Vec<Report>,
    passed_over: Vec<String>,
    feeds: Vec<Feed>,
}

/// The result files as they were first read, for later loads while none has changed. They do not depend on the model.
#[derive(Clone, Debug, Default)]
pub struct KeptResults(Arc<OnceLock<Reports>>);

impl KeptResults {
    pub(crate) fn or_read(&self, read: impl FnOnce() -> Result<Reports, Error>) -> Result<Reports, Error> {
        let Reports { reports, passed_over, feeds } = match self.0.get() {
            Some(kept) => kept,
            None => read().map(|fresh| self.0.get_or_init(|| fresh))?,
        };
        Ok(Reports {
            reports: reports.par_iter().cloned().collect(),
            passed_over: passed_over.clone(),
            feeds: feeds.clone(),
        })
    }
}

impl Reports {
    pub fn merge(mut self, model: Option<&Model>, as_of: Option<Timestamp>) -> Evidence {
        let main_repo = model.map_or("", |model| &model.policy.main_repo);
        let batches = self.reports.iter_mut().flat_map(|report| &mut report.batches);
        for batch in batches.filter(|batch| batch.target.starts_with('@')) {
            if let Ok(canonical) = label::canonical(&batch.target, main_repo) {
                batch.target = canonical;
            }
        }
        Report::settle_names(&mut self.reports, model);
        for (name, model) in self.feeds.iter_mut().filter_map(|feed| feed.configuration.as_mut().zip(model)) {
            model.resolve(name, &[Kind::Configuration]).into_iter().for_each(|id| *name = model[id].id.clone());
        }
        let as_of = as_of.unwrap_or_else(Timestamp::now);
        let mut evidence = Evidence::new(self.reports).with_feeds(self.feeds, as_of);
        if model.is_some_and(|model| model.of_kind(Kind::Waiver).any(|(_, it)| it.terms().expires.is_some())) {
            evidence.as_of = Some(as_of);
        }
        evidence.passed_over = self.passed_over;
        evidence
    }
}

/// A path or glob to look at, and the feed that it is of.
struct Source<'p> {
    path: &'p PathBuf,
    feed: Option<usize>,
    holds_results: bool,
}

/// What the command line says of all files that it names.
#[derive(Clone, Copy, Default)]
struct Overrides<'o> {
    feed: Option<&'o FeedDefaults>,
    given: Option<&'o Given>,
}

struct Candidate {
    file: Found,
    /// The sources that lead to it.
    sources: Vec<usize>,
    feed: Option<usize>,
}

impl Project {
    /// The evidence alone. A model only tells which tags are ids, and how labels are spelt.
    pub fn evidence(&self, request: &Request, model: Option<&Model>) -> Result<Evidence, Error> {
        Ok(self.reports(request, true)?.merge(model, request.as_of))
    }

    /// A path that someone named must hold results. A feed that has none is the gate's business, and the default
    /// path need not have any unless results are `required`.
    pub(crate) fn reports(&self, request: &Request, required: bool) -> Result<Reports, Error> {
        self.reports_as(request, required, Overrides::default())
    }

    /// The reports in the files that the request names, and the files that were passed over.
    pub(crate) fn named_reports(
        &self,
        request: &Request,
        feed: Option<&FeedDefaults>,
        given: &Given,
    ) -> Result<(Vec<Report>, Vec<String>), Error> {
        self.reports_as(request, true, Overrides { feed, given: Some(given) })
            .map(|read| (read.reports, read.passed_over))
    }

    fn reports_as(&self, request: &Request, required: bool, overrides: Overrides) -> Result<Reports, Error> {
        let (settings, default) = (&self.settings, [PathBuf::from(DEFAULT_PATH)]);
        let reads_feeds = request.evidence.is_empty();
        let is_default = reads_feeds && settings.evidence.is_empty() && settings.feeds.is_empty();
        let plain = if is_default {
            &default[..]
        } else if reads_feeds {
            &settings.evidence
        } else {
            &request.evidence
        };
        let of_feeds = settings
            .feeds
            .iter()
            .zip(0..)
            .flat_map(|(feed, index)| feed.paths.iter().map(move |path| (path, Some(index))));
        let sources = plain.iter().map(|path| (path, None)).chain(of_feeds);
        let mut sources: Vec<_> = sources.map(|(path, feed)| Source { path, feed, holds_results: false }).collect();

        let mut candidates = self.candidates(&sources, is_default)?;
        candidates
            .retain(|candidate| reads_feeds || candidate.sources.iter().any(|&source| sources[source].feed.is_none()));
        let (mut read, ingestors) = (Reports::default(), self.ingestors(request)?);
        let (outcomes, stored) = rayon::join(
            || self.read_all(&candidates, &sources, request, overrides, &ingestors),
            || if reads_feeds { self.store(request).read() } else { Ok(Vec::new()) },
        );
        let mut results = Vec::new();
        for (candidate, outcome) in candidates.iter().zip(outcomes) {
            match outcome {
                Outcome::Read(report) => {
                    candidate.sources.iter().for_each(|&source| sources[source].holds_results = true);
                    results.push(candidate);
                    read.reports.push(*report);
                }
                Outcome::PassedOver => read.passed_over.push(candidate.file.shown.clone()),
                Outcome::Ignored => {}
            }
        }
        let (stored, repeats) = self.reconcile(stored?, &mut read.reports, request);
        let is_owed = |source: &&Source| {
            if source.feed.is_none() && !is_default {
                true
            } else {
                required && results.is_empty() && stored.is_empty()
            }
        };
        if let Some(empty) =
            sources.iter().filter(|source| !source.holds_results).find(is_owed).filter(|_| !self.is_past())
        {
            return Err(Error::NoEvidence(self.workspace.show(empty.path)));
        }

        // Merging does this too, but shards are counted before it.
        if settings.feeds.iter().any(|feed| feed.shards.is_some()) {
            follow_renamed_files(&mut read.reports);
        }
        let mut jobs = HashSet::new();
        let mut one_per_job: Vec<_> = results.iter().zip(read.reports.iter().map(|report| &report.file.slot)).collect();
        one_per_job.sort_by_key(|(_, slot)| Reverse(slot.attempt));
        one_per_job.retain(|(_, slot)| slot.attempt.is_none() || jobs.insert(&slot.job));
        for (index, settings) in settings.feeds.iter().enumerate() {
            let mut feed = settings.feed.clone();
            let of_feed = stored.iter().filter(|report| report.file.feed.as_ref() == Some(&feed.name));
            let as_found = |path: &String| Found {
                path: path.into(),
                shown: path.clone(),
                origin: Origin::Named,
                depth: 0,
                is_link: false,
            };
            let in_store: Vec<_> = of_feed.map(|report| as_found(&report.file.path)).collect();
            let fresh = || one_per_job.iter().filter(|(it, _)| it.feed == Some(index)).map(|(it, _)| &it.file);
            let own = || fresh().chain(&in_store);
            let is_due = reads_feeds && (in_store.is_empty() || fresh().next().is_some());
            let empty = sources.iter().filter(|source| is_due && source.feed == Some(index) && !source.holds_results);
            feed.problems.extend(empty.map(|source| FeedProblem::Missing(self.workspace.show(source.path))));
            let lists_each_shard = settings.paths.len() > 1 || !settings.paths[0].is_dir();
            match (feeds::count_shards(own(), lists_each_shard), settings.shards) {
                (found @ 1.., Some(declared)) if found != declared => {
                    feed.problems.push(FeedProblem::Shards { found, declared })
                }
                _ => {}
            }
            feed.is_read = own().next().is_some();
            read.feeds.push(feed);
        }
        self.apply_build_events(request, &mut read)?;
        read.reports.retain(|report| !repeats.contains(&report.file.path));
        read.reports.extend(stored);
        Ok(read)
    }

    fn candidates(&self, sources: &[Source], is_default: bool) -> Result<Vec<Candidate>, Error> {
        let mut candidates = Vec::new();
        for (index, &Source { path, feed, .. }) in sources.iter().enumerate() {
            match self.find_results(path, true) {
                Ok(files) => {
                    candidates.extend(files.into_iter().map(|file| Candidate { file, sources: vec![index], feed }))
                }
                Err(FindError::Absent(_) | FindError::NoMatch(_)) if is_default || feed.is_some() => {}
                Err(error) => return Err(Error::EvidencePath(error)),
            }
        }
        files::sort_and_dedup(
            &mut candidates,
            |candidate| &candidate.file,
            |kept, again| {
                // Shards are counted by where a file lies in its feed.
                if kept.feed.is_none() && again.feed.is_some() {
                    (kept.feed, kept.file.depth) = (again.feed, again.file.depth);
                }
                kept.sources.extend(again.sources);
            },
        );
        for Candidate { file, sources: own, feed } in &candidates {
            if let Some((one, other)) =
                feed.zip(own.iter().filter_map(|&source| sources[source].feed).find(|other| Some(*other) != *feed))
            {
                let [one, other] = [one, other].map(|index| &self.settings.feeds[index].feed.name);
                return Err(Error::Usage(format!(
                    "{} lies in the feeds {one} and {other}; narrow their `paths`",
                    file.shown
                )));
            }
        }
        Ok(candidates)
    }

    fn read_all(
        &self,
        candidates: &[Candidate],
        sources: &[Source],
        request: &Request,
        overrides: Overrides,
        ingestors: &[&Extension],
    ) -> Vec<Outcome> {
        self.progress.total.fetch_add(candidates.len(), Relaxed);
        let replay = request.replay.as_ref();
        let workspace = replay.map_or_else(|| files::slashed(&self.workspace.root), |it| it.workspace.clone());
        let descriptions = !request.verdicts_only || !self.settings.coverage_locks.is_empty();
        let properties = Properties { tags: &self.settings.tag_properties, descriptions };
        let read = |Candidate { file, feed, sources: own }: &Candidate| {
            let feed = overrides.feed.or(feed.map(|index| &self.settings.feeds[index].defaults));
            let suffix = file.path.extension().filter(|_| file.origin == Origin::Glob);
            let is_asked_for = suffix.is_some() && own.iter().any(|&source| sources[source].path.extension() == suffix);
            let reading = Reading {
                formats: &request.formats,
                workspace: &workspace,
                feed,
                is_asked_for,
                given: overrides.given,
                properties,
                dates: replay.map(|it| &it.dates),
            };
            let outcome = ingestors::read(ingestors, file, reading);
            self.progress.done.fetch_add(1, Relaxed);
            outcome
        };
        // Files differ so much in size that longer runs would leave one core with all the big ones.
        candidates.par_iter().with_max_len(1).map(read).collect()
    }

    fn apply_build_events(&self, request: &Request, read: &mut Reports) -> Result<(), Error> {
        let mut events = BuildEvents::default();
        for path in &request.build_events {
            if !path.exists() {
                return Err(Error::Usage(format!(
                    "--build-events {} does not exist; have Bazel write it with --build_event_json_file",
                    path.display()
                )));
            }
            events.read(path, &self.workspace.show(path));
        }
        if !request.build_events.is_empty() {
            events.apply(&mut read.reports);
        }
        Ok(())
    }
}
