//! `ingest-results`: all files are stored, or none.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashSet;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use tracelock_core::evidence::{Case, Report};
use tracelock_core::members::is_stale;
use tracelock_core::model::Model;
use tracelock_core::text::shell_word;
use tracelock_evidence::store::wire::{Header, Key, Seen};

use super::{Entry, Run, Store};
use crate::{Error, Project, Request, output};

/// Files that were checked out or unpacked together differ by this much at most, in no meaningful order.
const FILE_TIME_SLACK: SignedDuration = SignedDuration::from_mins(1);

/// A time without a zone can be this far ahead and still be right.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_hours(24);

/// What the user says of the reports. The facts fill in only where a result has none.
#[derive(Debug, Default)]
pub struct Ingest {
    pub feed: Option<String>,
    pub level: Option<String>,
    pub environment: Option<String>,
    pub configuration: Option<String>,
    pub build_commit: Option<String>,
    pub operator: Option<String>,
    pub artefacts: Vec<PathBuf>,
    /// The zone of times that have none.
    pub utc_offset: Option<Offset>,
    /// Drop all other stored results of the same sort and configuration.
    pub replace: bool,
    /// Refuse a result that names no test.
    pub strict: bool,
    /// The tests were run again, even if the report is the same as before.
    pub rerun: bool,
}

#[derive(Debug)]
pub struct Ingested {
    pub model: Model,
    /// Where the store is.
    pub store: String,
    pub runs: Vec<StoredRun>,
    /// The entries that `--replace` dropped.
    pub dropped: Vec<Run>,
    /// Results that were meant for a test, and name none.
    pub unmatched: Vec<String>,
    /// What the readers passed over.
    pub remarks: Vec<String>,
}

#[derive(Debug)]
pub struct StoredRun {
    pub run: Run,
    pub replaced: Option<Run>,
    /// The store held just this already.
    pub is_unchanged: bool,
    /// The texts that have changed since the same bytes were first ingested.
    pub stale: Vec<String>,
}

impl Project {
    /// Stores the files that `request.evidence` names.
    pub fn ingest(&self, request: &Request, ingest: &Ingest) -> Result<Ingested, Error> {
        let super::prepare::Prepared { model, runs, unmatched, mut remarks } = self.prepare(request, ingest)?;
        let store = self.store(request);
        let _lock = store.lock()?;
        let entries = store.entries()?;
        let is_dropped = |entry: &Entry| {
            let (key, replaces) = (&entry.run.header.key, |run: &Run| is_same_sort(run, &entry.run));
            ingest.replace && runs.iter().all(|run| run.header.key != *key) && runs.iter().any(replaces)
        };
        let (dropped, kept): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| is_dropped(entry));

        let (mut planned, mut refusals) = (Vec::new(), Vec::new());
        let keys: Vec<_> = runs.iter().map(|run| run.header.key.clone()).collect();
        for mut run in runs {
            remarks.extend(doubts(&run, &keys, &entries));
            let old = kept.iter().copied().find(|entry| entry.run.header.key == run.header.key);
            let bound = bind_as_before(&mut run, old, &entries);
            match bound.and_then(|stale| old.map_or(Ok(()), |old| may_replace(&run, &old.run, ingest)).map(|()| stale))
            {
                Ok(stale) => {
                    old.iter().chain(&dropped).for_each(|earlier| run.succeed(&earlier.run));
                    planned.push((run, old, stale));
                }
                Err(why) => refusals.push(why),
            }
        }
        if !refusals.is_empty() {
            return Err(Error::Refused(refusals));
        }

        let runs = planned.into_iter().map(|(run, old, stale)| store.put(run, old, stale)).collect::<Result<_, _>>()?;
        dropped.iter().flat_map(|entry| &entry.files).try_for_each(|file| store.retire(file))?;
        let dropped = dropped.into_iter().map(|entry| entry.run.clone()).collect();
        Ok(Ingested { model, store: store.shown(), runs, dropped, unmatched, remarks })
    }
}

impl Store<'_> {
    /// The new run is on the disk before the old one leaves it.
    fn put(&self, run: Run, old: Option<&Entry>, stale: Vec<String>) -> Result<StoredRun, Error> {
        let (path, text) = self.file_for(&run);
        let is_new = |file: &&PathBuf| file.file_name() == path.file_name();
        let is_unchanged = old.is_some_and(|old| old.files.iter().any(|file| is_new(&file)));
        if !is_unchanged {
            output::write_durably(&path, text.as_bytes())?;
        }
        old.iter().flat_map(|old| &old.files).filter(|file| !is_new(file)).try_for_each(|file| self.retire(file))?;
        let replaced = old.filter(|_| !is_unchanged).map(|old| old.run.clone());
        Ok(StoredRun { run, replaced, is_unchanged, stale })
    }
}

/// Unit tests, records and session logs each replace only their own sort.
fn is_same_sort(a: &Run, b: &Run) -> bool {
    let sort = |report: &Report| match report.file.format {
        "records" | "robot" | "cucumber" => "records",
        "session-log" => "sessions",
        _ => "functions",
    };
    a.header.key.configuration == b.header.key.configuration
        && b.reports.iter().all(|theirs| a.reports.iter().any(|own| sort(own) == sort(theirs)))
}

/// Bytes that were ingested before are no new run, so they stay bound to the texts of that time. Returns the ids whose
/// text has changed since.
fn bind_as_before(run: &mut Run, old: Option<&Entry>, entries: &[Entry]) -> Result<Vec<String>, String> {
    let mut stale = Vec::new();
    if run.header.rerun {
        return Ok(stale);
    }
    for report in &mut run.reports {
        let Some(stored) = &mut report.file.stored else { continue };
        let reports = old.into_iter().chain(entries).flat_map(|entry| &entry.run.reports);
        if let Some(before) = reports.filter_map(|it| it.file.stored.as_ref()).find(|it| it.digest == stored.digest) {
            let mut texts: std::collections::BTreeMap<_, _> = stored.texts.iter().cloned().collect();
            for (id, then) in &before.texts {
                stale.extend(texts.insert(id.clone(), *then).filter(|now| now != then).map(|_| id.to_string()));
            }
            stored.texts = texts.into_iter().collect();
            stored.texts.sort_by(|a, b| tracelock_core::order::natural(&a.0, &b.0));
            continue;
        }
        let seen =
            entries.iter().flat_map(|entry| &entry.run.header.replaced).find(|seen| seen.digest == stored.digest);
        if seen.is_some_and(|seen| *seen != Seen::of(stored)) {
            let path = &report.file.path;
            return Err(format!(
                "{path} was ingested before, under other text; if the tests did run again, add --rerun"
            ));
        }
    }
    let digests = |run: &Run| {
        run.reports.iter().filter_map(|it| Some(it.file.stored.as_ref()?.digest.clone())).collect::<Vec<_>>()
    };
    if let Some(Run { header, reports, .. }) = old.map(|old| &old.run).filter(|old| digests(old) == digests(run)) {
        (run.header.ran_at, run.header.ingested_at, run.header.rerun) =
            (header.ran_at, header.ingested_at, header.rerun);
        for (new, old) in run.reports.iter_mut().zip(reports) {
            new.file.date = old.file.date;
            keep_build(new, old);
        }
    }
    Ok(stale)
}

/// The same bytes, ingested without a word of their build, are still of the build that was named before.
fn keep_build(new: &mut Report, old: &Report) {
    let results = new.batches.iter_mut().flat_map(|batch| &mut batch.cases).flat_map(Case::results_mut);
    for (new, old) in results.zip(old.cases().flat_map(Case::results)) {
        if new.facts.stamps.len() < old.facts.stamps.len()
            && new.facts.stamps.iter().all(|it| old.facts.stamps.contains(it))
        {
            Arc::make_mut(&mut new.facts).stamps.clone_from(&old.facts.stamps);
        }
    }
}

/// Whether a run at `time`, which its report may have `stated`, came before the `stored` one. A date in the future is
/// a clock's mistake, and must not block the feed.
pub(super) fn is_older(time: Timestamp, stated: bool, stored: &Header) -> bool {
    let slack = if stored.dated && stated { SignedDuration::ZERO } else { FILE_TIME_SLACK };
    let is_future = |time: Timestamp| time.duration_since(Timestamp::now()) > CLOCK_SLACK;
    stored.ran_at.duration_since(time) > slack && (is_future(time) || !is_future(stored.ran_at))
}

/// A record of `old` that failed, and that `new` has no result for on that device. A suite runs whole, but a file of
/// records may hold any part of the work, so its silence about a failure does not mend that.
pub(super) fn unanswered_failure<'o, 'n>(old: &'o Run, new: impl Iterator<Item = &'n Report>) -> Option<&'o Case> {
    let recorded = old.reports.iter().filter(|it| matches!(it.file.format, "records" | "session-log" | "manual-sheet"));
    let answered = std::cell::LazyCell::new(|| {
        let results = new.flat_map(Report::cases).flat_map(|case| case.results().iter().map(move |it| (case, it)));
        results.map(|(case, result)| (&*case.path, result.facts.unit.as_deref())).collect::<HashSet<_>>()
    });
    recorded.flat_map(Report::cases).find(|case| {
        let mut failures = case.results().iter().filter(|result| result.status.is_failure());
        failures.any(|result| !answered.contains(&(&*case.path, result.facts.unit.as_deref())))
    })
}

fn may_replace(new: &Run, old: &Run, ingest: &Ingest) -> Result<(), String> {
    let key = &new.header.key;
    let flags = ["--environment", "--config"].into_iter().zip(key.setting());
    let flags: String = flags.filter_map(|(flag, name)| Some(format!(" {flag} {}", shell_word(name?)))).collect();
    let remove = format!("run `tracelock results remove {}{flags}` first", shell_word(&key.feed));
    if is_older(new.header.ran_at, new.header.dated, &old.header) {
        let [stored, offered] = [old, new].map(|it| it.header.ran_at.strftime("%Y-%m-%d %H:%M:%S UTC"));
        return Err(format!(
            "{key}: this run of {offered} is older than the stored one of {stored}; to go back to it, {remove}"
        ));
    }
    match unanswered_failure(old, new.reports.iter()).filter(|_| !ingest.replace) {
        Some(case) => Err(format!(
            "{key}: \"{}\" failed in the stored run, and this one does not repeat it; store it beside that with another --feed, or {remove}",
            case.path
        )),
        None => Ok(()),
    }
}

/// Where bytes that are stored already are now said to be of another build or rig. `keys` are of this ingest.
fn doubts(run: &Run, keys: &[Key], entries: &[Entry]) -> Vec<String> {
    let stamps = |run: &Run| run.results().map(|(_, it)| it.facts.stamps.clone()).next().unwrap_or_default();
    let is_same_bytes = |other: &&Run| {
        !run.header.rerun && other.seen().any(|theirs| run.seen().any(|own| own.digest == theirs.digest))
    };
    let doubt = |other: &Run| {
        let what = match other.header.key.setting() == run.header.key.setting() {
            true => is_stale(&stamps(other), &stamps(run)).then_some("another build")?,
            false => (!keys.contains(&other.header.key)).then_some("another rig or configuration")?,
        };
        Some(format!(
            "{}: the same bytes were stored for {what}; make sure that the tests did run again",
            run.header.key
        ))
    };
    entries.iter().map(|entry| &entry.run).filter(is_same_bytes).filter_map(doubt).take(1).collect()
}
