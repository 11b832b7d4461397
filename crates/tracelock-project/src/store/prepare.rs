//! From result files to runs that are ready to be stored: read whole, checked against the model and bound to it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use rayon::prelude::*;
use tracelock_core::attribute::{Bearing, bearings};
use tracelock_core::evidence::{Artefact, Case, Report, Stored};
use tracelock_core::model::{Kind, Model};
use tracelock_core::text::{listed, with_article};
use tracelock_core::{Text, suggest};
use tracelock_evidence::store::{Header, Key, Run, SCHEMA};
use tracelock_evidence::{FeedDefaults, Given};
use tracelock_input::files::slashed;

use super::ingest::Ingest;
use crate::{Error, Project, Request, feeds};

pub(super) struct Prepared {
    pub model: Model,
    pub runs: Vec<Run>,
    pub unmatched: Vec<String>,
    pub remarks: Vec<String>,
}

impl Project {
    pub(super) fn prepare(&self, request: &Request, ingest: &Ingest) -> Result<Prepared, Error> {
        if let Some(name) = ingest.feed.as_ref().filter(|name| name.trim().is_empty() || !feeds::is_name(name)) {
            return Err(Error::Usage(format!("`{name}` cannot be the name of a feed; use {}", feeds::NAME_CHARACTERS)));
        }
        let (model, read) = rayon::join(|| self.valid_model(request), || self.read_to_store(request, ingest));
        let (model, (mut reports, passed_over)) = (model?, read?);
        let mut refusals: Vec<_> = reports.iter().flat_map(losses).collect();
        settle_settings(&model, ingest, &mut reports, &mut refusals)?;

        // What is stored keeps its tags raw, since the model may yet learn what they mean.
        let has_labels = |report: &Report| report.cases().any(|case| !case.worst().facts.labels.is_empty());
        let mut settled = reports.iter().any(has_labels).then(|| reports.clone());
        settled.iter_mut().for_each(|reports| Report::settle_names(reports, Some(&model)));
        let (mut unmatched, mut texts) = (Vec::new(), Vec::new());
        let settled = settled.as_ref().unwrap_or(&reports);
        for ((raw, report), bearing) in reports.iter().zip(settled).zip(bearings(&model, settled)) {
            refusals.extend(misnamed(&model, raw));
            unmatched.extend(without_test(&model, report, &bearing));
            let fingerprints =
                bearing.entities.par_iter().map(|&id| (model[id].id.clone(), model.fingerprint(&model[id])));
            // A sheet that was filled in against older words must not be bound to the present ones.
            texts.push(report.file.tested_texts.clone().unwrap_or_else(|| fingerprints.collect()));
        }
        refusals.extend(unmatched.iter().filter(|_| ingest.strict).cloned());
        if !refusals.is_empty() {
            return Err(Error::Refused(refusals));
        }

        for (stored, texts) in reports.iter_mut().filter_map(|report| report.file.stored.as_mut()).zip(texts) {
            stored.texts = texts;
        }
        let remarks = reports.iter().flat_map(|report| report.file.remarks.iter().cloned());
        let remarks = remarks
            .chain(passed_over.iter().map(|path| format!("{path} holds no tests, and was passed over")))
            .collect();
        Ok(Prepared { runs: self.runs(reports, ingest)?, model, unmatched, remarks })
    }

    fn read_to_store(&self, request: &Request, ingest: &Ingest) -> Result<(Vec<Report>, Vec<String>), Error> {
        let named = self.settings.feeds.iter().find(|feed| ingest.feed.as_deref() == Some(&feed.feed.name));
        let feed = ingest.feed.as_ref().map(|name| match named {
            Some(named) => named.defaults.clone(),
            None => FeedDefaults { name: name.into(), ..FeedDefaults::default() },
        });
        let mut given = Given { utc_offset: ingest.utc_offset, ..Given::default() };
        given.facts.rig = ingest.environment.as_ref().map(Into::into);
        given.facts.configuration = ingest.configuration.as_ref().map(Into::into);
        given.facts.level = ingest.level.as_ref().map(|level| level.to_lowercase().into());
        ingest.build_commit.iter().for_each(|commit| given.facts.stamp("commit", commit));
        let (mut reports, passed_over) = self.named_reports(request, feed.as_ref(), &given)?;

        let ingested_at = Timestamp::now();
        reports.par_iter_mut().try_for_each(|report| {
            let digest = digest(&self.workspace.root.join(&report.file.path), &report.file.path)?;
            report.file.stored = Some(Stored { ingested_at, digest, texts: Vec::new() });
            // A store is committed, so it must not tell where the project lay.
            let slot = &mut report.file.slot;
            for path in
                [&mut report.file.path, &mut slot.job, &mut slot.directory].into_iter().filter(|path| !path.is_empty())
            {
                *path = self.feed_for_path(path);
            }
            Ok::<_, Error>(())
        })?;
        Ok((reports, passed_over))
    }

    /// A path as the store knows it: relative to the project, and spelt one way.
    pub(crate) fn feed_for_path(&self, shown: &str) -> String {
        let mut absolute = PathBuf::new();
        for part in self.workspace.root.join(shown).components() {
            if part != Component::ParentDir || !absolute.pop() {
                absolute.push(part)
            }
        }
        let mut above = self.workspace.root.ancestors().zip(0..);
        let relative = above
            .find_map(|(base, steps)| Some(Path::new(&"../".repeat(steps)).join(absolute.strip_prefix(base).ok()?)));
        slashed(&relative.unwrap_or(absolute))
    }

    /// One run for each feed, rig and configuration.
    fn runs(&self, reports: Vec<Report>, ingest: &Ingest) -> Result<Vec<Run>, Error> {
        let artefact = |path: &PathBuf| {
            let shown = self.workspace.show(path);
            Ok(Artefact { hash: digest(path, &shown)?, uri: self.feed_for_path(&shown) })
        };
        let artefacts = ingest.artefacts.iter().map(artefact).collect::<Result<Vec<_>, Error>>()?;
        let mut by_key: BTreeMap<Key, Vec<Report>> = BTreeMap::new();
        for report in reports {
            let feed = ingest.feed.clone().unwrap_or_else(|| report.file.path.clone());
            for ([configuration, environment], part) in by_setting(report) {
                by_key.entry(Key { feed: feed.clone(), environment, configuration }).or_default().push(part);
            }
        }
        let run = |(key, reports): (Key, Vec<Report>)| {
            let ingested_at = reports[0].file.stored.as_ref().map(|stored| stored.ingested_at).unwrap_or_default();
            let times = reports.iter().filter_map(|report| report.file.stated_date.or(report.file.date));
            let header = Header {
                schema: SCHEMA.into(),
                key,
                ran_at: times.min().unwrap_or(ingested_at),
                dated: reports.iter().all(|report| report.file.stated_date.is_some()),
                ingested_at,
                rerun: ingest.rerun,
                operator: ingest.operator.clone(),
                artefacts: artefacts.clone(),
                replaced: Vec::new(),
            };
            Run { header, reports, failures: Vec::new() }
        };
        Ok(by_key.into_iter().map(run).collect())
    }
}

pub(super) fn digest(path: &Path, shown: &str) -> Result<String, Error> {
    let refuse = |why: String| Error::Usage(format!("{shown} {why}"));
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(refuse("is not a plain file; save it as one first".into()));
    }
    let hash = std::fs::File::open(path).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()));
    hash.map(|hash| format!("blake3:{hash}")).map_err(|error| refuse(format!("cannot be read: {error}")))
}

/// Why a report must not take the place of another.
fn losses(report: &Report) -> Vec<String> {
    let path = &report.file.path;
    let lost = report.batches.iter().flat_map(|batch| &batch.scoped).filter(|case| case.is_loss());
    let said: BTreeSet<_> = lost.map(|case| case.worst().message()).collect();
    if said.is_empty() && report.batches.iter().all(|batch| batch.cases.is_empty() && batch.scoped.is_empty()) {
        return vec![format!("{path}: it holds no result")];
    }
    said.into_iter().map(|why| if why.starts_with(path) { why.into() } else { format!("{path}: {why}") }).collect()
}

/// Spells rigs, configurations and levels as the model does. A model without environments takes any rig.
fn settle_settings(
    model: &Model,
    ingest: &Ingest,
    reports: &mut [Report],
    refusals: &mut Vec<String>,
) -> Result<(), Error> {
    let has_rigs = model.of_kind(Kind::Environment).next().is_some();
    let id = |name: &str, kind| model.lookup(name, &[kind]).map(|id| model[id].id.clone());
    let rig = |name: &str| if has_rigs { id(name, Kind::Environment) } else { Ok(name.into()) };
    ingest.environment.as_deref().map(rig).transpose().map_err(Error::Usage)?;
    ingest.configuration.as_deref().map(|name| id(name, Kind::Configuration)).transpose().map_err(Error::Usage)?;
    let policy = &model.policy;
    if let Some(level) =
        ingest.level.as_ref().filter(|it| !policy.test_levels().any(|known| known.eq_ignore_ascii_case(it)))
    {
        return Err(Error::Usage(format!(
            "--level `{level}` is not a level; {}",
            suggest::one_of(level, policy.test_levels())
        )));
    }
    let level =
        ingest.level.as_ref().map(|it| (Text::from(it.to_lowercase()), policy.provided_by_test(it).map(Text::from)));

    for report in reports {
        let mut unknown = BTreeSet::new();
        let cases = report.batches.iter_mut().flat_map(|batch| &mut batch.cases);
        for result in cases.flat_map(Case::results_mut) {
            let facts = &result.facts;
            let rig = facts.rig.as_deref().map(rig).transpose().map_err(|why| unknown.insert(why)).unwrap_or_default();
            let configuration =
                facts.configuration.as_ref().map(|name| id(name, Kind::Configuration).unwrap_or_else(|_| name.clone()));
            let given = level.as_ref().filter(|(typed, _)| facts.level.as_ref() == Some(typed));
            let level = given.map_or(&facts.level, |(_, provided)| provided).clone();
            if (&rig, &configuration, &level) != (&facts.rig, &facts.configuration, &facts.level) {
                let facts = Arc::make_mut(&mut result.facts);
                (facts.rig, facts.configuration, facts.level) = (rig, configuration, level);
            }
        }
        refusals.extend(unknown.into_iter().map(|why| format!("{}: {why}", report.file.path)));
    }
    Ok(())
}

/// The records whose `testCase` is something that no result can be for, or could be either of several tests.
fn misnamed(model: &Model, report: &Report) -> BTreeSet<String> {
    let records = report.cases().map(|case| &case.worst().facts).filter(|facts| facts.names_test);
    let names = records.flat_map(|facts| &facts.labels).filter(|name| model.test_named(name).is_none());
    let complaint = |name: &Text| match model.meant_by_result(name) {
        [] => None,
        [only] if model[*only].kind.is_verifiable() && !model[*only].expects_tests && model[*only].id == *name => None,
        [only] => {
            Some(format!("`{name}` is {}, not a test case; name a test case", with_article(model[*only].type_name())))
        }
        several => Some(format!("`{name}` could be any of {}; name one by its id", listed(model.ids_of(several)))),
    };
    names.filter_map(complaint).map(|why| format!("{}: {why}", report.file.path)).collect()
}

/// Unit tests that no test case names are normal. Records and scenarios are written to be evidence.
fn without_test(model: &Model, report: &Report, bearing: &Bearing) -> Vec<String> {
    let path = &report.file.path;
    let is_evidence = !matches!(report.file.format, "junit" | "cargo-json" | "libtest");
    let undefined = |case: &'_ Case| case.tags().iter().find(|tag| model.find(tag).is_none()).cloned();
    let untagged = bearing.unmatched.iter().filter(|case| is_evidence && undefined(case).is_none());
    let mistagged = report.cases().filter_map(|case| {
        let tag = undefined(case)?;
        let hint = model.similar_id(&tag, |kind| kind == Kind::Test).map(|id| format!(" (did you mean {id}?)"));
        Some(format!("{path}: \"{}\" names {tag}, which is not defined{}", case.path, hint.unwrap_or_default()))
    });
    untagged.map(|case| format!("{path}: \"{}\" names no test case", case.path)).chain(mistagged).collect()
}

/// A report for each configuration and rig that its results name. What is about a whole run goes into each.
fn by_setting(report: Report) -> Vec<([Option<String>; 2], Report)> {
    let settings = report.settings();
    let parts = std::iter::repeat_n(report, settings.len());
    let is_split = settings.len() > 1;
    let part = |(setting, mut part): ([Option<Text>; 2], Report)| {
        for batch in part.batches.iter_mut().filter(|_| is_split) {
            batch.cases.retain_mut(|case| {
                case.keep_results(|it| [&it.facts.configuration, &it.facts.rig] == setting.each_ref())
            });
        }
        (setting.map(|name| name.map(String::from)), part)
    };
    settings.into_iter().zip(parts).map(part).collect()
}
