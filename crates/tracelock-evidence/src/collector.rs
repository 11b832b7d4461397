//! Gathers what a reader observes into a report: assigns targets, folds repeats and numbers namesakes.

use std::sync::Arc;

use foldhash::HashMap;
use jiff::Timestamp;
use rayon::prelude::*;
use tracelock_core::evidence::{Batch, Case, Facts, Report, ReportFile, Status, TestResult, UNREADABLE};
use tracelock_core::order::natural;
use tracelock_core::{Text, label};
use tracelock_input::files::Found;

use crate::Reading;
use crate::error::ReadError;
use crate::location::Location;
use crate::observation::{Observation, source_file};

/// One suite, binary or scenario of a file. Repeats of a name within it are runs of one test;
/// the same name in another place is another test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    batch: u32,
    number: u32,
    /// A test that is reported again has failed, whatever the file says.
    pub repeats_hide_failures: bool,
}

pub struct Collector<'a> {
    file: ReportFile,
    location: &'a Location,
    reading: Reading<'a>,
    batches: Vec<Batch>,
    by_target: HashMap<Text, u32>,
    cases: Vec<(Place, Case)>,
    places: u32,
    /// The last facts as they were observed, and as they were stored.
    last_facts: (Facts, Arc<Facts>),
}

impl<'a> Collector<'a> {
    pub fn new(file: &Found, location: &'a Location, reading: Reading<'a>) -> Self {
        Self {
            file: ReportFile { path: file.shown.clone(), slot: location.slot.clone(), ..ReportFile::default() },
            location,
            reading,
            batches: Vec::new(),
            by_target: HashMap::default(),
            cases: Vec::new(),
            places: 0,
            last_facts: Default::default(),
        }
    }

    pub fn file_name(&self) -> &str {
        self.file.path.rsplit('/').next().unwrap_or_default()
    }

    /// A new place in the suite called `name`. Without a name the file stands in.
    pub fn suite(&mut self, name: &str) -> Place {
        let file = self.file_name();
        let name = if name.trim().is_empty() { file.rsplit_once('.').map_or(file, |(stem, _)| stem) } else { name };
        self.place(self.location.target.clone().unwrap_or_else(|| label::pseudo(label::SUITE, name)))
    }

    /// A new place in `target`, which has thereby run.
    pub fn place(&mut self, target: Text) -> Place {
        let batch = *self.by_target.entry(target).or_insert_with_key(|target| {
            self.batches.push(Batch { target: target.clone(), ..Batch::default() });
            self.batches.len() as u32 - 1
        });
        self.places += 1;
        Place { batch, number: self.places, repeats_hide_failures: false }
    }

    pub fn add(&mut self, place: Place, mut observation: Observation) {
        observation.declare_name_tags();
        let Observation { path, status, flaky, line, facts, detail, target_scope, .. } = observation;
        if facts != self.last_facts.0 {
            let file = facts.file.as_ref().map(|file| source_file(file, self.reading.workspace));
            self.last_facts.1 = Arc::new(Facts { file, ..facts.clone() });
            self.last_facts.0 = facts;
        }
        let case =
            Case::new(path, TestResult { flaky, line, detail, ..TestResult::new(status, self.last_facts.1.clone()) });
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

    /// Gives the cases since `mark` the level, stamps and file of `outer`, where they have none of their own.
    pub fn inherit(&mut self, mark: usize, outer: &Facts) {
        if outer.level.is_none() && outer.stamps.is_empty() && outer.file.is_none() {
            return;
        }
        let file = outer.file.as_ref().map(|file| source_file(file, self.reading.workspace));
        let mut last: Option<(Arc<Facts>, Arc<Facts>)> = None;
        for result in self.cases_since(mark).flat_map(Case::results_mut) {
            let known = last.take().filter(|(before, _)| Arc::ptr_eq(before, &result.facts));
            let (before, after) = known.unwrap_or_else(|| {
                let own = &result.facts;
                let mut facts = Facts { stamps: outer.stamps.clone(), ..Facts::clone(own) };
                own.stamps.iter().for_each(|(key, value)| facts.stamp(key, value));
                facts.level = facts.level.or_else(|| outer.level.clone());
                facts.file = facts.file.or_else(|| file.clone());
                (own.clone(), Arc::new(facts))
            });
            result.facts = after.clone();
            last = Some((before, after));
        }
    }

    pub fn declare_on_suite(&mut self, place: Place, ids: &[Text]) {
        self.batches[place.batch as usize].suite_tags.extend_from_slice(ids);
    }

    pub fn ran_at(&mut self, time: Timestamp) {
        self.file.date = Some(self.file.date.map_or(time, |known| known.min(time)));
    }

    pub fn remark(&mut self, problem: &ReadError) {
        self.file.remarks.push(problem.describe(&self.file.path));
    }

    /// The report of a file that cannot be trusted: one error, and none of the cases.
    pub fn unreadable(mut self, error: &ReadError) -> Report {
        (self.batches, self.by_target, self.cases) = Default::default();
        let place = match crate::formats::records::default_target(self.file_name()) {
            Some(target) => self.place(target),
            None => self.suite(""),
        };
        self.add(place, Observation::run_error("", UNREADABLE, &error.describe(&self.file.path)));
        self.finish()
    }

    pub fn finish(mut self) -> Report {
        self.cases.par_sort_by(|(p, a), (q, b)| {
            p.batch.cmp(&q.batch).then_with(|| natural(&a.path, &b.path)).then(p.number.cmp(&q.number))
        });
        for same_target in self.cases.chunk_by(|a, b| a.0.batch == b.0.batch) {
            self.batches[same_target[0].0.batch as usize].cases.reserve_exact(same_target.len());
        }
        let mut renumbered = Vec::new();
        let mut namesakes = 1;
        let mut cases = self.cases.into_iter().peekable();
        while let Some((place, mut case)) = cases.next() {
            let mut repeats = Vec::new();
            while let Some((_, repeat)) = cases.next_if(|(other, next)| *other == place && next.path == case.path) {
                repeats.push(repeat);
            }
            if !repeats.is_empty() {
                case = fold_repeats(case, repeats, place);
            }
            let has_namesake =
                cases.peek().is_some_and(|(other, next)| other.batch == place.batch && next.path == case.path);
            if namesakes > 1 {
                case.number_as_namesake(namesakes);
                renumbered.push(place.batch);
            }
            namesakes = if has_namesake { namesakes + 1 } else { 1 };
            self.batches[place.batch as usize].cases.push(case);
        }
        renumbered.dedup();
        renumbered.into_iter().for_each(|batch| restore_order(&mut self.batches[batch as usize].cases));
        Report { file: self.file, batches: self.batches }
    }
}

/// A test that failed and, in the same place, passed in the end is flaky. Otherwise its worst run decides.
fn fold_repeats(first: Case, mut later: Vec<Case>, place: Place) -> Case {
    let last = later.last().map_or(Status::Passed, Case::status);
    later.insert(0, first);
    let (mut folded, mut runs) = (later.remove(later.len() - 1), later);
    let is_retry = |run: &Case| run.worst().has_setting_of(folded.worst());
    let failed =
        |run: &Case| run.status().is_failure() || (place.repeats_hide_failures && run.status() == Status::Passed);
    let recovered = last == Status::Passed && runs.iter().any(|run| is_retry(run) && failed(run));
    let repeated = runs.iter().any(is_retry);
    if recovered {
        let retries: Vec<Case> = runs.extract_if(.., |run| is_retry(run)).collect();
        let result = &mut folded.results_mut()[0];
        retries.iter().for_each(|retry| result.absorb_facts(retry.worst()));
        result.flaky = true;
    }
    let mut runs = runs.into_iter().chain([folded]);
    folded = runs.next().expect("the last run is there");
    runs.for_each(|run| folded.absorb(run));
    folded.duplicate |= repeated;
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
