//! A run in the results store: the reports of one feed, rig and configuration, as they were read.

mod decode;
mod encode;
pub mod wire;

pub use decode::{Damage, decode};
use tracelock_core::evidence::{Case, Report, Stamp, TestResult};
use wire::{Failure, Seen};
pub use wire::{Header, Key};

pub const SCHEMA: &str = "tracelock/results/v1";
/// All that is left in the file of a run that was replaced or removed. It is the same on every branch.
pub const GONE: &str = "{\"gone\":\"tracelock/results/v1\"}\n";
/// How many replaced reports a run knows again.
const REMEMBERED: usize = 100;

#[derive(Clone, Debug)]
pub struct Run {
    pub header: Header,
    /// Each is marked as stored.
    pub reports: Vec<Report>,
    /// What failed in earlier runs on one of this run's builds, in order.
    pub failures: Vec<Failure>,
}

/// Whether two results say that they are of one build, and nothing to the contrary.
fn is_one_build(a: &[Stamp], b: &[Stamp]) -> bool {
    a.iter().any(|stamp| b.contains(stamp)) && !tracelock_core::members::is_stale(a, b)
}

impl Run {
    pub fn results(&self) -> impl Iterator<Item = (&Case, &TestResult)> {
        let cases = self.reports.iter().flat_map(Report::cases);
        cases.flat_map(|case| case.results().iter().map(move |result| (case, result)))
    }

    /// Orders runs from first to last.
    pub fn lateness(&self) -> impl Ord + use<> {
        (self.header.ran_at, self.header.ingested_at)
    }

    /// Takes the place of `earlier`. A pass of what failed there on the same build becomes flaky.
    pub fn succeed(&mut self, earlier: &Self) {
        let is_same_bytes = |seen: &Seen| self.seen().any(|own| own.digest == seen.digest);
        let mut seen = self.header.replaced.clone();
        for report in earlier.seen().chain(earlier.header.replaced.iter().cloned()).filter(|it| !is_same_bytes(it)) {
            if seen.len() < REMEMBERED && !seen.contains(&report) {
                seen.push(report);
            }
        }
        self.header.replaced = seen;
        if earlier.header.key.setting() != self.header.key.setting() {
            return;
        }

        let mut builds: Vec<_> = self.results().map(|(_, result)| result.facts.stamps.as_slice()).collect();
        builds.dedup();
        builds.sort_unstable();
        builds.dedup();
        let kept: Vec<_> = earlier
            .all_failures()
            .filter(|failure| builds.iter().any(|own| is_one_build(own, &failure.build)))
            .collect();
        self.failures.extend(kept);
        self.failures.sort_unstable();
        self.failures.dedup();
    }

    /// Its own, and those that it has taken over.
    fn all_failures(&self) -> impl Iterator<Item = Failure> {
        let failed = self.results().filter(|(_, result)| result.status.is_failure() || result.flaky);
        let failed =
            failed.map(|(case, result)| Failure { path: case.path.to_string(), build: result.facts.stamps.clone() });
        failed.chain(self.failures.iter().cloned())
    }

    /// Does to a report that is not stored what [`Self::succeed`] does to a run.
    pub fn mark_flaky_in(&self, later: &mut Report) {
        let mut failures: Vec<_> = self.all_failures().collect();
        failures.sort_unstable();
        later.batches.iter_mut().flat_map(|batch| &mut batch.cases).for_each(|case| mark_flaky(case, &failures));
    }

    /// What tells each of its reports when it is ingested again.
    pub fn seen(&self) -> impl Iterator<Item = Seen> {
        self.reports.iter().filter_map(|report| report.file.stored.as_ref()).map(Seen::of)
    }

    /// Whether the case failed before it passed, in this run or in an earlier one on the same build.
    pub fn is_flaky(&self, case: &Case, result: &TestResult) -> bool {
        result.flaky || has_failed(&self.failures, &case.path, &result.facts.stamps)
    }

    /// The reports, with all that the run as a whole says of their results.
    pub fn into_reports(self) -> Vec<Report> {
        let Self { header, mut reports, failures } = self;
        let has_provenance = header.operator.is_some() || !header.artefacts.is_empty();
        let batches = reports.iter_mut().flat_map(|report| &mut report.batches);
        for case in batches.flat_map(|batch| &mut batch.cases).filter(|_| has_provenance || !failures.is_empty()) {
            mark_flaky(case, &failures);
            for result in case.results_mut().iter_mut().filter(|_| has_provenance) {
                let provenance = result.detail.get_or_insert_default().provenance.get_or_insert_default();
                provenance.operator = provenance.operator.take().or_else(|| header.operator.clone());
                provenance.artefacts.extend_from_slice(&header.artefacts);
            }
        }
        reports
    }
}

fn mark_flaky(case: &mut Case, failures: &[Failure]) {
    let path = case.path.clone();
    case.results_mut().iter_mut().for_each(|result| result.flaky |= has_failed(failures, &path, &result.facts.stamps));
    case.put_worst_first();
}

fn has_failed(sorted: &[Failure], path: &str, build: &[Stamp]) -> bool {
    let later = sorted[sorted.partition_point(|failure| *failure.path < *path)..].iter();
    later.take_while(|failure| failure.path == path).any(|failure| is_one_build(&failure.build, build))
}

/// The hash of lines, whatever ends them.
fn checksum(text: &str) -> String {
    let plain = if text.contains('\r') { text.replace("\r\n", "\n").into() } else { std::borrow::Cow::Borrowed(text) };
    format!("blake3:{}", blake3::hash(plain.as_bytes()))
}
