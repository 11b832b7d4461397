//! What a reader makes of one result file.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::Case;
use crate::Text;
use crate::model::Fingerprint;

/// The path of the target-scope error that stands for a file that could not be read.
pub const UNREADABLE: &str = "<unreadable>";
/// The path of the target-scope error that says that a run broke off.
pub const INCOMPLETE: &str = "<incomplete>";

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub file: ReportFile,
    /// At most one per target.
    pub batches: Vec<Batch>,
}

impl Report {
    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.batches.iter().flat_map(|batch| &batch.cases)
    }

    /// Each pair of configuration and rig that its results name; never none.
    pub fn settings(&self) -> Vec<[Option<Text>; 2]> {
        let results = self.cases().flat_map(Case::results);
        let settings: BTreeSet<_> = results.map(|result| [&result.facts.configuration, &result.facts.rig]).collect();
        let none = settings.is_empty().then_some([None, None]);
        settings.into_iter().map(|setting| setting.map(Option::clone)).chain(none).collect()
    }
}

#[derive(Clone, Debug, Default)]
pub struct ReportFile {
    pub path: String,
    pub slot: Slot,
    /// When the tests ran: the earlier of the time in the file and the time of the file.
    pub date: Option<Timestamp>,
    /// The earliest time in the file itself.
    pub stated_date: Option<Timestamp>,
    /// The name of its format; empty if it has none.
    pub format: &'static str,
    pub stored: Option<Stored>,
    /// The texts that the file itself says were tested, as a manual test sheet does.
    pub tested_texts: Option<Vec<(Text, Fingerprint)>>,
    /// The name of the feed that it belongs to.
    pub feed: Option<Text>,
    /// It holds no results of its own, but what Bazel says about others.
    pub is_about_others: bool,
    /// A later attempt or run has taken its place.
    pub superseded: bool,
    /// It is older than its feed allows, so its passes are stale.
    pub expired: bool,
    /// What the reader passed over in the file.
    pub remarks: Vec<String>,
}

impl ReportFile {
    /// The texts that its passes hold for, if it is known which those are.
    pub fn bound_texts(&self) -> Option<&[(Text, Fingerprint)]> {
        self.stored.as_ref().map(|stored| &stored.texts[..]).or(self.tested_texts.as_deref())
    }
}

/// What the results store knows about a report.
#[derive(Clone, Debug, Default)]
pub struct Stored {
    pub ingested_at: Timestamp,
    /// The hash of the file's bytes.
    pub digest: String,
    /// The tests and entities that its results were for, with their texts at the time.
    pub texts: Vec<(Text, Fingerprint)>,
}

/// Which execution of a test job a file belongs to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Slot {
    /// The target of a file in a Bazel testlogs tree.
    pub target: Option<Text>,
    /// Files with the same job are attempts at the same thing.
    pub job: String,
    /// `None` for a final report.
    pub attempt: Option<u32>,
    /// The directory that all shards and runs of the job lie in.
    pub directory: String,
    /// Which run, and of how many.
    pub run: Option<(u32, u32)>,
    pub shard: Option<(u32, u32)>,
}

/// The results of one target in one file.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub target: Text,
    /// In natural order, each path once.
    pub cases: Vec<Case>,
    /// Results about the whole run, such as its exit status.
    pub scoped: Vec<Case>,
    /// Ids that were declared on a suite, and so reach no case.
    pub suite_tags: Vec<Text>,
}
