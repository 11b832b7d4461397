//! The lines of a stored run. Files that were written with these types must keep opening.

use std::borrow::Cow;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tracelock_core::Text;
use tracelock_core::evidence::{Artefact, Measurement, Provenance, SkipReason, Stamp, Status, Stored};
use tracelock_core::specification::Behaviour;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// One line of a file in `.tracelock/results`. A file is a `run`, its reports and an `end`. A `report` is followed by
/// its texts and targets, and a `target` by its results.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(title = "tracelock/results/v1")]
pub enum Line<'a> {
    Run(Box<Header>),
    /// A case that failed in an earlier run on the same build.
    Failure(Failure),
    Report(Box<ReportLine>),
    /// An id, and the fingerprint of its text when the report was ingested.
    Text(#[serde(borrow)] Cow<'a, str>, #[serde(borrow)] Cow<'a, str>),
    Target(TargetLine),
    /// What the results that follow say about their tests.
    Facts(Box<FactsLine>),
    #[serde(borrow)]
    Result(ResultLine<'a>),
    /// The hash of all lines before it, each ended by a line feed.
    End(String),
    /// The only line of a run that was replaced or removed.
    Gone(String),
}

/// A new run replaces the one with its key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Key {
    /// The name that it was given, or else the path of its report.
    pub feed: String,
    /// The rig.
    pub environment: Option<String>,
    pub configuration: Option<String>,
}

impl Key {
    pub fn setting(&self) -> [Option<&str>; 2] {
        [self.environment.as_deref(), self.configuration.as_deref()]
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.feed)?;
        self.environment.iter().try_for_each(|rig| write!(f, " on {rig}"))?;
        self.configuration.iter().try_for_each(|configuration| write!(f, " in {configuration}"))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Header {
    pub schema: String,
    pub key: Key,
    /// The earliest time in its reports or, if one has none, the time of that file.
    #[schemars(with = "String")]
    pub ran_at: Timestamp,
    /// All its reports have a time in them.
    pub dated: bool,
    #[schemars(with = "String")]
    pub ingested_at: Timestamp,
    /// It was ingested with `--rerun`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rerun: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub operator: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub artefacts: Vec<Artefact>,
    /// The reports of the runs that it replaced, latest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replaced: Vec<Seen>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Seen {
    /// The hash of the report's bytes.
    pub digest: String,
    /// A hash of the texts that it was bound to.
    pub texts: String,
}

impl Seen {
    pub fn of(stored: &Stored) -> Self {
        let texts: String = stored.texts.iter().map(|(id, fingerprint)| format!("{id} {fingerprint}\n")).collect();
        Self { digest: stored.digest.clone(), texts: blake3::hash(texts.as_bytes()).to_hex()[..32].into() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    pub path: String,
    #[schemars(with = "Vec<(String, String)>")]
    pub build: Vec<Stamp>,
}

/// Declares a line whose fields are left out while they are empty.
macro_rules! sparse {
    ($(pub struct $name:ident $(<$life:lifetime>)? { $($(#[$always_meta:meta])* $always:ident: $always_type:ty,)* ; $($(#[$meta:meta])* $field:ident: $type:ty,)* })+) => {$(
        #[derive(Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name $(<$life>)? {
            $($(#[$always_meta])* pub $always: $always_type,)*
            $($(#[$meta])* #[serde(default, skip_serializing_if = "is_default")] pub $field: $type,)*
        }
    )+};
}

sparse! {
    pub struct ReportLine {
        path: String,
        format: String,
        /// The hash of its bytes.
        digest: String,
        /// Files with the same job are attempts at the same thing.
        job: String,
        ;
        #[schemars(with = "Option<String>")]
        date: Option<Timestamp>,
        /// The named feed that it is of.
        feed: Option<String>,
        bazel_target: Option<String>,
        attempt: Option<u32>,
        directory: String,
        run: Option<(u32, u32)>,
        shard: Option<(u32, u32)>,
    }

    pub struct TargetLine {
        label: String,
        ;
        #[schemars(with = "Vec<String>")]
        suite_tags: Vec<Text>,
    }

    pub struct FactsLine {
        ;
        #[schemars(with = "Vec<String>")]
        tags: Vec<Text>,
        /// The tags that were written as `id@version`.
        #[schemars(with = "Vec<(String, String)>")]
        versions: Vec<(Text, Text)>,
        /// Given, When and Then.
        #[schemars(with = "[String; 3]")]
        behaviour: Behaviour,
        #[schemars(with = "String")]
        test_spec: Text,
        /// Its runner reports each row of a scenario outline by itself.
        per_row: bool,
        /// Tags that may or may not be ids.
        #[schemars(with = "Vec<String>")]
        labels: Vec<Text>,
        /// The label is the `testCase` of a record.
        names_test: bool,
        level: Option<String>,
        file: Option<String>,
        #[schemars(with = "Vec<(String, String)>")]
        build: Vec<Stamp>,
        configuration: Option<String>,
        environment: Option<String>,
        unit: Option<String>,
    }

    pub struct ResultLine<'a> {
        status: Status,
        /// The path of its case, less the number of a namesake.
        #[serde(borrow)]
        name: Cow<'a, str>,
        ;
        /// Which test of its name it is, from 2.
        namesake: Option<usize>,
        /// It is about the whole run of its target.
        target_scope: bool,
        duplicate: bool,
        flaky: bool,
        line: u32,
        reason: Option<SkipReason>,
        message: Cow<'a, str>,
        measurements: Cow<'a, [Measurement]>,
        provenance: Option<Box<Provenance>>,
    }
}
