//! A test case and its results.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Measurement, Provenance, ReportId, TargetId};
use crate::key::WHOLE_TARGET;
use crate::specification::Stated;
use crate::{Text, named_enum};

named_enum! {
    /// How a test ended. Later is worse.
    pub enum Status {
        Passed = "passed",
        Skipped = "skipped",
        Failed = "failed",
        Error = "error",
    }
}

impl Status {
    pub fn is_failure(self) -> bool {
        self >= Self::Failed
    }
}

named_enum! {
    /// Why a result is neither a pass nor a failure, where the evidence says more than "skipped".
    pub enum SkipReason {
        Waived = "waived",
        NotRun = "not-run",
        Inconclusive = "inconclusive",
        Blocked = "blocked",
    }
}

/// One fact about the build under test, such as `firmware` = `1.4`.
pub type Stamp = (Text, Text);

/// What a result says about its test. Neighbouring results usually say the same, and share one copy.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    /// The ids that the test declares, as written. Attribution resolves them.
    pub tags: SmallVec<[Text; 1]>,
    /// The tags that were written as `id@version`.
    pub versions: Vec<(Text, Text)>,
    pub stated: Option<Box<Stated>>,
    /// Tags that may be anything, as in Cucumber. Those that are ids become `tags` once the model is known.
    pub labels: Box<[Text]>,
    /// Its runner reports each row of a scenario outline by itself.
    pub is_per_row: bool,
    /// It is a record, and its label is what it gave as its `testCase`.
    pub names_test: bool,
    pub level: Option<Text>,
    /// The test's source file.
    pub file: Option<Text>,
    pub stamps: Vec<Stamp>,
    pub configuration: Option<Text>,
    pub rig: Option<Text>,
    /// The serial number of the device under test.
    pub unit: Option<Text>,
}

pub(crate) fn add_new<T: PartialEq + Clone>(list: &mut (impl Extend<T> + AsRef<[T]>), items: &[T]) {
    for item in items {
        if !list.as_ref().contains(item) {
            list.extend([item.clone()]);
        }
    }
}

impl Facts {
    /// Declares the ids in a tag or property value.
    pub fn declare(&mut self, list: &str) {
        let mut add = |mut id: Text| {
            if let Some((name, version)) =
                id.split_once('@').filter(|(name, version)| !name.is_empty() && !version.is_empty())
            {
                add_new(&mut self.versions, &[(name.into(), version.into())]);
                id = name.into();
            }
            if !self.tags.contains(&id) {
                self.tags.push(id);
            }
        };
        let is_one_id = !list.is_empty() && list.bytes().all(|byte| byte.is_ascii_graphic() && byte != b',');
        if is_one_id { add(list.into()) } else { crate::key::ids(list).for_each(add) }
    }

    /// Sets the stamp `key`, replacing an earlier value.
    pub fn stamp(&mut self, key: &str, value: &str) {
        self.stamps.retain(|(known, _)| known != key);
        self.stamps.push((key.into(), value.into()));
    }

    /// What keeps results of one case apart.
    pub fn setting(&self) -> [&Option<Text>; 3] {
        [&self.configuration, &self.rig, &self.unit]
    }

    /// Adds what is true of the test wherever it runs.
    fn absorb_identity(&mut self, other: &Self) {
        add_new(&mut self.tags, &other.tags);
        add_new(&mut self.versions, &other.versions);
        self.stated = self.stated.take().or_else(|| other.stated.clone());
        self.file = self.file.take().or_else(|| other.file.clone());
    }
}

/// What few results have.
#[derive(Clone, Debug, Default)]
pub struct Detail {
    pub message: String,
    pub reason: Option<SkipReason>,
    pub measurements: Vec<Measurement>,
    pub provenance: Option<Box<Provenance>>,
    /// The case was skipped here, and this is the result of the one with that key, in another feed.
    pub yielded_to: Option<String>,
}

/// The outcome of a case in one configuration on one rig.
#[derive(Clone, Debug)]
pub struct TestResult {
    pub status: Status,
    /// It passed, but only after it had failed.
    pub flaky: bool,
    /// The file that holds the deciding outcome.
    pub report: ReportId,
    /// The test's line in [`Facts::file`], or 0.
    pub line: u32,
    pub facts: Arc<Facts>,
    pub detail: Option<Box<Detail>>,
}

impl TestResult {
    pub fn new(status: Status, facts: Arc<Facts>) -> Self {
        Self { status, flaky: false, report: ReportId::default(), line: 0, facts, detail: None }
    }

    /// Takes back a pass that the rest of its file shows to be none.
    pub fn revoke_pass(&mut self, status: Status, why: &str) {
        if self.status == Status::Passed {
            *self = Self { status, ..self.clone() }.with_message(why);
        }
    }

    pub fn with_message(mut self, message: &str) -> Self {
        if !message.is_empty() {
            self.detail.get_or_insert_default().message = message.into();
        }
        self
    }

    pub fn message(&self) -> &str {
        self.detail.as_ref().map_or("", |detail| &detail.message)
    }

    pub fn reason(&self) -> Option<SkipReason> {
        self.detail.as_ref()?.reason
    }

    pub fn measurements(&self) -> &[Measurement] {
        self.detail.as_ref().map_or(&[], |detail| &detail.measurements)
    }

    pub fn yielded_to(&self) -> Option<&str> {
        self.detail.as_ref()?.yielded_to.as_deref()
    }

    pub fn is_flaky_pass(&self) -> bool {
        self.flaky && self.status == Status::Passed
    }

    /// Orders results from best to worst.
    pub fn badness(&self) -> impl Ord + use<> {
        (self.status, self.reason(), self.flaky)
    }

    /// Whether both results are of one configuration, rig and device.
    pub fn has_setting_of(&self, other: &Self) -> bool {
        self.facts.setting() == other.facts.setting()
    }

    /// Takes over what another run of the same test said about it, but not how that run ended.
    pub fn absorb_facts(&mut self, other: &Self) {
        if self.facts != other.facts {
            let facts = Arc::make_mut(&mut self.facts);
            facts.absorb_identity(&other.facts);
            facts.level = facts.level.take().or_else(|| other.facts.level.clone());
            add_new(&mut facts.stamps, &other.facts.stamps);
        }
    }

    /// Folds in another run of the same test. The worse outcome stays.
    pub fn absorb(&mut self, other: Self) {
        self.absorb_facts(&other);
        let flaky = self.flaky || other.flaky;
        if other.badness() > self.badness() {
            (self.status, self.report, self.detail) = (other.status, other.report, other.detail);
        } else if let Some(more) =
            other.detail.filter(|more| other.status == self.status && !more.measurements.is_empty())
        {
            self.detail.get_or_insert_default().measurements.extend(more.measurements);
        }
        self.flaky = flaky;
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub target: TargetId,
    pub path: Box<str>,
    /// The length of the ` [2]` that tells this case from an earlier one of its name.
    namesake_suffix: u8,
    /// The same key was reported twice where once was expected.
    pub duplicate: bool,
    /// One per configuration and rig, worst first; never empty.
    results: SmallVec<[TestResult; 1]>,
}

impl Case {
    pub fn new(path: Box<str>, result: TestResult) -> Self {
        Self { target: TargetId::default(), path, namesake_suffix: 0, duplicate: false, results: [result].into() }
    }

    /// Makes this the `ordinal`th test of its name.
    pub fn number_as_namesake(&mut self, ordinal: usize) {
        let suffix = format!(" [{ordinal}]");
        self.namesake_suffix = suffix.len() as u8;
        self.path = [&self.path, suffix.as_str()].concat().into();
    }

    /// The path without the number of a namesake.
    pub fn name(&self) -> &str {
        &self.path[..self.path.len() - usize::from(self.namesake_suffix)]
    }

    pub fn results(&self) -> &[TestResult] {
        &self.results
    }

    pub fn results_mut(&mut self) -> &mut [TestResult] {
        &mut self.results
    }

    /// Drops the results that are not `wanted`. If it says that none is left, the case must be dropped too.
    pub fn keep_results(&mut self, wanted: impl Fn(&TestResult) -> bool) -> bool {
        self.results.retain(|result| wanted(result));
        !self.results.is_empty()
    }

    pub fn worst(&self) -> &TestResult {
        &self.results[0]
    }

    pub fn status(&self) -> Status {
        self.worst().status
    }

    pub fn tags(&self) -> &[Text] {
        &self.worst().facts.tags
    }

    pub fn file(&self) -> Option<&str> {
        self.worst().facts.file.as_deref()
    }

    pub fn is_synthetic(&self) -> bool {
        *self.path == *WHOLE_TARGET
    }

    /// Folds in the results of the same key from elsewhere. Configurations and rigs stay apart.
    pub fn absorb(&mut self, other: Self) {
        self.duplicate |= other.duplicate;
        for result in other.results {
            match self.results.iter_mut().find(|known| known.has_setting_of(&result)) {
                Some(known) => known.absorb(result),
                None => self.results.push(result),
            }
        }
        self.put_worst_first();
    }

    /// The first result also has to say what the test is, for all of them.
    pub fn put_worst_first(&mut self) {
        if self.results.len() > 1 {
            self.results.sort_by_key(|result| std::cmp::Reverse(result.badness()));
            let (worst, others) = self.results.split_at_mut(1);
            let facts = Arc::make_mut(&mut worst[0].facts);
            others.iter().for_each(|other| facts.absorb_identity(&other.facts));
        }
    }
}
