//! Gathers what a reader observes into a report: assigns targets, folds repeats and numbers namesakes.

use std::sync::Arc;

use foldhash::HashMap;
use jiff::Timestamp;
use jiff::tz::Offset;
use rayon::prelude::*;
use tracelock_core::evidence::{Batch, Case, Facts, Report, ReportFile, Status, TestResult, UNREADABLE};
use tracelock_core::model::Fingerprint;
use tracelock_core::order::{natural, sort_by_name};
use tracelock_core::{Text, label};
use tracelock_input::files::Found;

use crate::error::ReadError;
use crate::location::Location;
use crate::observation::{Observation, Properties, source_file};
use crate::{Reading, time};

/// One suite, binary or scenario of a file. Repeats of a name within it are runs of one test;
/// the same name in another place is another test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub(crate) batch: u32,
    pub(crate) number: u32,
    pub repeats: Repeats,
}

/// What it means that a test is reported more than once in one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeats {
    /// Order means nothing, so the worst decides.
    Duplicates,
    /// It may have been tried again: a pass in the end, after a failure, is flaky.
    Retries,
    /// It failed each time but the last, whatever the file says.
    HiddenFailures,
}

pub struct Collector<'a> {
    file: ReportFile,
    location: &'a Location,
    reading: Reading<'a>,
    batches: Vec<Batch>,
    by_target: HashMap<Text, u32>,
    cases: Vec<(Place, Case)>,
    places: u32,
    unknown_time: Option<Text>,
    /// The last facts as they were observed, and as they were stored.
    last_facts: Option<(Facts, Arc<Facts>)>,
}

impl<'a> Collector<'a> {
    pub fn new(file: &Found, location: &'a Location, reading: Reading<'a>) -> Self {
        Self {
            file: ReportFile {
                path: file.shown.clone(),
                slot: location.slot.clone(),
                feed: reading.feed.map(|feed| feed.name.clone()),
                ..ReportFile::default()
            },
            location,
            reading,
            batches: Vec::new(),
            by_target: HashMap::default(),
            cases: Vec::new(),
            places: 0,
            unknown_time: None,
            last_facts: None,
        }
    }

    /// Makes room for the cases that a large file may hold. Room that stays empty is never paged in.
    pub fn expect_bytes(&mut self, size: u64) {
        const SHORTEST_CASE: u64 = 80;
        if size > 1 << 20 {
            self.cases.reserve((size / SHORTEST_CASE).min(1 << 17) as usize);
        }
    }

    pub fn properties(&self) -> Properties<'a> {
        self.reading.properties
    }

    pub fn file_name(&self) -> &str {
        self.file.path.rsplit('/').next().unwrap_or_default()
    }

    /// A new place in the suite called `name`. Without a name the file stands in.
    pub fn suite(&mut self, name: &str) -> Place {
        let file = self.file_name();
        let name = if name.trim().is_empty() { file.rsplit_once('.').map_or(file, |(stem, _)| stem) } else { name };
        self.place(self.location.slot.target.clone().unwrap_or_else(|| self.pseudo_target(label::SUITE, name)))
    }

    /// A new place in a target that the format names, even inside a testlogs tree.
    pub fn own_place(&mut self, prefix: &str, name: &str) -> Place {
        self.place(self.pseudo_target(prefix, name))
    }

    fn pseudo_target(&self, prefix: &str, name: &str) -> Text {
        match self.reading.feed {
            Some(feed) => label::pseudo(label::SUITE, &format!("{}/{}", feed.name, name.trim())),
            None => label::pseudo(prefix, name),
        }
    }

    /// A new place in the target of `other`.
    pub fn beside(&mut self, other: Place) -> Place {
        self.places += 1;
        Place { number: self.places, ..other }
    }

    pub fn source_file(&self, written: &str) -> Text {
        source_file(written, self.reading.workspace)
    }

    /// A new place in `target`, which has thereby run.
    pub fn place(&mut self, target: Text) -> Place {
        let batch = *self.by_target.entry(target).or_insert_with_key(|target| {
            self.batches.push(Batch { target: target.clone(), ..Batch::default() });
            self.batches.len() as u32 - 1
        });
        self.beside(Place { batch, number: 0, repeats: Repeats::Retries })
    }

    #[inline]
    pub fn add(&mut self, place: Place, mut observation: Observation) {
        observation.declare_name_tags();
        let facts = &observation.facts;
        let shared = match self.last_facts.as_ref().filter(|(last, shared)| last == facts && shared.stated.is_none()) {
            Some((_, shared)) => shared.clone(),
            None => {
                let same_file = self.last_facts.as_ref().filter(|(last, _)| last.file == facts.file);
                let file = same_file.map_or_else(
                    || facts.file.as_ref().map(|file| self.source_file(file)),
                    |(_, shared)| shared.file.clone(),
                );
                // A description is the case's own, so the next case need not be compared with it.
                let stated = observation.facts.stated.take();
                let shared = Arc::new(Facts { file, stated, ..observation.facts.clone() });
                self.last_facts.insert((std::mem::take(&mut observation.facts), shared)).1.clone()
            }
        };
        let Observation { path, status, flaky, line, detail, target_scope, .. } = observation;
        let case = Case::new(path, TestResult { flaky, line, detail, ..TestResult::new(status, shared) });
        if target_scope { self.batches[place.batch as usize].scoped.push(case) } else { self.cases.push((place, case)) }
    }

    /// The number of cases so far. Later ones can be referred to as those since this mark.
    pub fn mark(&self) -> usize {
        self.cases.len()
    }

    pub fn cases_since(&mut self, mark: usize) -> impl Iterator<Item = &mut Case> {
        self.cases[mark..].iter_mut().map(|(_, case)| case)
    }

    /// One place in each target that has had a case since `mark`.
    pub fn places_since(&self, mark: usize) -> Vec<Place> {
        let mut places: Vec<_> = self.cases[mark..].iter().map(|(place, _)| *place).collect();
        places.sort_by_key(|place| place.batch);
        places.dedup_by_key(|place| place.batch);
        places
    }

    /// Gives the cases since `mark` all but the tags of `outer`, where they have none of their own.
    pub fn inherit(&mut self, mark: usize, outer: &Facts) {
        if outer.stamps.is_empty()
            && [&outer.level, &outer.file, &outer.configuration, &outer.rig].iter().all(|fact| fact.is_none())
        {
            return;
        }
        let file = outer.file.as_ref().map(|file| self.source_file(file));
        let mut last: Option<(Arc<Facts>, Arc<Facts>)> = None;
        for result in self.cases_since(mark).flat_map(Case::results_mut) {
            let known = last.take().filter(|(before, _)| Arc::ptr_eq(before, &result.facts));
            let (before, after) = known.unwrap_or_else(|| {
                let own = &result.facts;
                let mut facts = Facts { stamps: outer.stamps.clone(), ..Facts::clone(own) };
                own.stamps.iter().for_each(|(key, value)| facts.stamp(key, value));
                facts.level = facts.level.or_else(|| outer.level.clone());
                facts.file = facts.file.or_else(|| file.clone());
                facts.configuration = facts.configuration.or_else(|| outer.configuration.clone());
                facts.rig = facts.rig.or_else(|| outer.rig.clone());
                (own.clone(), Arc::new(facts))
            });
            result.facts = after.clone();
            last = Some((before, after));
        }
    }

    pub fn declare_on_suite(&mut self, place: Place, ids: &[Text]) {
        self.batches[place.batch as usize].suite_tags.extend_from_slice(ids);
    }

    pub fn read_as(&mut self, format: &'static str) {
        self.file.format = format;
    }

    pub fn written_at(&mut self, time: Timestamp) {
        self.file.date = Some(self.file.date.map_or(time, |known| known.min(time)));
    }

    /// Takes in a time that the file states.
    pub fn ran_at(&mut self, time: Timestamp) {
        self.written_at(time);
        self.file.stated_date = Some(self.file.stated_date.map_or(time, |known| known.min(time)));
    }

    pub fn tested(&mut self, texts: Vec<(Text, Fingerprint)>) {
        self.file.tested_texts = Some(texts);
    }

    pub fn remark(&mut self, problem: &ReadError) {
        self.file.remarks.push(problem.describe(&self.file.path));
    }

    /// Takes in a time as the file spells it.
    pub fn dated(&mut self, written: &str) {
        match time::parse_in(written, self.reading.given.and_then(|given| given.utc_offset).unwrap_or(Offset::UTC)) {
            Some(time) if time.as_second() > time::YEAR_2000 => self.ran_at(time),
            None if !written.trim().is_empty() => drop(self.unknown_time.get_or_insert_with(|| written.into())),
            // Runners write nothing, or the start of the epoch, for tests that did not run.
            _ => {}
        }
    }

    pub fn check_dates(&self) -> Result<(), ReadError> {
        match self.unknown_time.as_ref().filter(|_| self.reading.feed.is_some_and(|feed| feed.needs_dates)) {
            Some(written) => Err(ReadError::new(format!(
                "its feed has a `max_age`, but `{written}` cannot be read as a time; write it like 2026-10-01T08:00:00Z"
            ))),
            None => Ok(()),
        }
    }

    /// The report of a file that cannot be trusted: one error, and none of the cases.
    pub fn unreadable(mut self, error: &ReadError) -> Report {
        (self.batches, self.by_target, self.cases) = Default::default();
        let place = match crate::formats::records::stem(self.file_name()).map(Text::from) {
            Some(stem) => self.own_place(label::RECORD, &stem),
            None => self.suite(""),
        };
        self.add(place, Observation::run_error("", UNREADABLE, &error.describe(&self.file.path)));
        self.finish()
    }

    /// Numbers namesakes in the order of these places, and not in that of the file.
    pub fn reorder(&mut self, places: impl Iterator<Item = Place>) {
        let numbers: HashMap<u32, u32> = places.map(|place| place.number).zip(self.places + 1..).collect();
        self.cases
            .iter_mut()
            .for_each(|(place, _)| place.number = numbers.get(&place.number).copied().unwrap_or(place.number));
    }

    /// Takes back the cases since `mark`.
    pub fn take_since(&mut self, mark: usize) -> Vec<Case> {
        self.cases.drain(mark..).map(|(_, case)| case).collect()
    }

    pub fn finish(mut self) -> Report {
        self.reading.given.into_iter().for_each(|given| self.inherit(0, &given.facts));
        if let Some(feed) = self.reading.feed {
            let (level, configuration, rig) = (feed.level.clone(), feed.configuration.clone(), feed.rig.clone());
            self.inherit(0, &Facts { level, configuration, rig, ..Facts::default() });
        }
        sort_by_name(&mut self.cases, |(place, case)| (place.batch, &case.path));
        let is_repeat = |pair: &[(Place, Case)]| pair[0].1.path == pair[1].1.path;
        if let [only] = &mut self.batches[..]
            && !self.cases.par_windows(2).with_min_len(10_000).any(is_repeat)
        {
            // Collecting like this uses the same memory again.
            only.cases = self.cases.into_iter().map(|(_, case)| case).collect();
            only.cases.shrink_to_fit();
            return Report { file: self.file, batches: self.batches };
        }
        for same_target in self.cases.chunk_by(|a, b| a.0.batch == b.0.batch) {
            self.batches[same_target[0].0.batch as usize].cases.reserve_exact(same_target.len());
        }
        let mut renumbered = Vec::new();
        let mut cases = self.cases.into_iter().peekable();
        while let Some((place, case)) = cases.next() {
            let batch = &mut self.batches[place.batch as usize];
            let mut same_path = Vec::new();
            while let Some(next) = cases.next_if(|(other, next)| other.batch == place.batch && next.path == case.path) {
                same_path.push(next);
            }
            if same_path.is_empty() {
                batch.cases.push(case);
                continue;
            }
            same_path.insert(0, (place, case));
            same_path.sort_by_key(|(place, _)| place.number);
            for (runs, ordinal) in same_path.chunk_by(|a, b| a.0 == b.0).zip(1..) {
                let mut case = fold_repeats(runs.iter().map(|(_, run)| run.clone()).collect(), runs[0].0.repeats);
                if ordinal > 1 {
                    case.number_as_namesake(ordinal);
                    renumbered.push(place.batch);
                }
                batch.cases.push(case);
            }
        }
        renumbered.dedup();
        renumbered.into_iter().for_each(|batch| restore_order(&mut self.batches[batch as usize].cases));
        Report { file: self.file, batches: self.batches }
    }
}

/// The runs of one test, in order, as one case.
fn fold_repeats(mut runs: Vec<Case>, repeats: Repeats) -> Case {
    runs.sort_by(|a, b| a.worst().facts.setting().cmp(&b.worst().facts.setting()));
    let mut duplicate = false;
    for same_setting in runs.chunk_by_mut(|a, b| a.worst().has_setting_of(b.worst())) {
        let Some((last, earlier)) = same_setting.split_last_mut() else { continue };
        duplicate |= !earlier.is_empty();
        let failed = |run: &Case| match repeats {
            Repeats::Duplicates => false,
            Repeats::Retries => run.status().is_failure(),
            Repeats::HiddenFailures => run.status() != Status::Skipped,
        };
        if last.status() == Status::Passed && earlier.iter().any(failed) {
            for result in earlier.iter_mut().flat_map(Case::results_mut) {
                (result.status, result.flaky, result.detail) = (Status::Passed, true, None);
            }
            // So that what the last run measured is what is kept.
            same_setting.rotate_right(1);
            same_setting[0].results_mut()[0].flaky = true;
        }
    }
    let mut folded = runs.remove(0);
    runs.into_iter().for_each(|run| folded.absorb(run));
    folded.duplicate = duplicate;
    folded
}

/// After numbering, `x [2]` may be out of order, or equal to a test that is really called that.
fn restore_order(cases: &mut Vec<Case>) {
    cases.sort_by(|a, b| natural(&a.path, &b.path));
    cases.dedup_by(|later, first| {
        later.path == first.path && {
            first.duplicate = true;
            first.absorb(later.clone());
            true
        }
    });
}
