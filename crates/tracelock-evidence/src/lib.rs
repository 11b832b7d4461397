//! Reads result files into core types.
//!
//! Reading never fails: a file that cannot be read whole becomes a target-scope error, and gives no case.

mod bazel;
mod collector;
mod document;
mod error;
mod foreign;
pub mod formats;
mod json;
mod lines;
mod location;
mod observation;
mod probe;
pub mod rust;
pub mod store;
mod time;
pub mod units;
mod xml;

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

pub use bazel::BuildEvents;
use collector::Collector;
use error::ReadError;
use formats::{Format, Input};
use location::Location;
pub use location::is_attempt;
pub use observation::Properties;
use probe::{Probe, Recognition};
pub use time::parse as parse_time;
use tracelock_core::Text;
use tracelock_core::evidence::{Facts, Report};
use tracelock_input::files::Found;

/// How a file is to be read.
#[derive(Clone, Copy, Default)]
pub struct Reading<'a> {
    /// If any are given, a named file is read as one of them, and other files are read only if they are.
    pub formats: &'a [&'static dyn Format],
    /// The directory, with `/`, that test sources are named relative to.
    pub workspace: &'a str,
    pub feed: Option<&'a FeedDefaults>,
    /// A glob spells out the file's suffix, as `*.txt` does, so it is meant to hold results.
    pub is_asked_for: bool,
    pub given: Option<&'a Given>,
    pub properties: Properties<'a>,
    /// Stands in for the times on the disk, by each file's shown path. One that is not listed has none.
    pub dates: Option<&'a BTreeMap<String, jiff::Timestamp>>,
}

impl Reading<'_> {
    fn date(&self, file: &Found, metadata: Option<&Metadata>) -> Option<jiff::Timestamp> {
        match self.dates {
            Some(dates) => dates.get(&file.shown).copied(),
            None => metadata?.modified().ok()?.try_into().ok(),
        }
    }
}

/// The files that are read with the result file at `path`, whether or not they exist.
pub fn companions(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let of_bazel = bazel::files_beside(path).into_iter().filter(|_| path.ends_with("test.xml"));
    let of_rust =
        rust::Traces::paths_beside(path).into_iter().filter(|_| path.extension().is_none_or(|it| it != "xml"));
    of_bazel.chain(of_rust).collect::<Vec<_>>().into_iter()
}

/// What the user says of results that do not say otherwise. It goes before what their feed says.
#[derive(Debug, Default)]
pub struct Given {
    pub facts: Facts,
    /// The zone of times that have none.
    pub utc_offset: Option<jiff::tz::Offset>,
}

/// The feed that a file lies in, and what it says of results that do not say otherwise.
#[derive(Clone, Debug, Default)]
pub struct FeedDefaults {
    pub name: Text,
    pub level: Option<Text>,
    pub configuration: Option<Text>,
    pub rig: Option<Text>,
    /// It has a `max_age`, so a time that cannot be read must not be passed over.
    pub needs_dates: bool,
}

pub enum Outcome {
    Read(Box<Report>),
    /// The file is in a syntax that results come in, but holds none.
    PassedOver,
    /// The file is of no concern, like a log or a picture.
    Ignored,
}

pub fn read(file: &Found, reading: Reading) -> Outcome {
    let location = Location::of(file);
    if !probe::is_worth_opening(file, &location) {
        return Outcome::Ignored;
    }
    let mut collector = Collector::new(file, &location, reading);
    match read_into(&mut collector, file, &location, reading) {
        Ok(Some(other)) => other,
        Ok(None) => {
            let mut report = collector.finish();
            if location.is_bazel_report && location.slot.attempt.is_none() {
                bazel::apply_files_beside(&file.path, &mut report);
            }
            Outcome::Read(Box::new(report))
        }
        Err(error) => Outcome::Read(Box::new(collector.unreadable(&error))),
    }
}

/// As [`read`], for a file that an extension has turned into `records`, or has failed on.
pub fn read_converted(file: &Found, reading: Reading, records: Result<String, String>) -> Outcome {
    let location = Location::of(file);
    let mut out = Collector::new(file, &location, reading);
    reading.date(file, file.path.metadata().ok().as_ref()).into_iter().for_each(|time| out.written_at(time));
    out.read_as(formats::records::Records.name());
    let read = records.map_err(ReadError::new).and_then(|records| formats::records::read_converted(records, &mut out));
    Outcome::Read(Box::new(match read.and_then(|()| out.check_dates()) {
        Ok(()) => out.finish(),
        Err(error) => out.unreadable(&error),
    }))
}

/// `None` if the file was read.
fn read_into(
    out: &mut Collector,
    file: &Found,
    location: &Location,
    reading: Reading,
) -> Result<Option<Outcome>, ReadError> {
    let handle = File::open(&file.path)?;
    let metadata = handle.metadata()?;
    out.expect_bytes(metadata.len());
    if let Some(modified) = reading.date(file, Some(&metadata)) {
        out.written_at(modified);
    }
    let mut bytes = BufReader::with_capacity(probe::HEAD_SIZE, handle);
    let format = match Probe::new(file, location, bytes.fill_buf()?).recognise(reading) {
        Recognition::Format(format) => format,
        Recognition::Refused(error) => return Err(error),
        Recognition::PassedOver => return Ok(Some(Outcome::PassedOver)),
        Recognition::Ignored => return Ok(Some(Outcome::Ignored)),
    };
    out.read_as(format.name());
    format.read(Input { file, bytes }, out)?;
    out.check_dates().map(|()| None)
}
