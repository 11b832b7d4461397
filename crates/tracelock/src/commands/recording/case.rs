use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};
use tracelock_core::evidence::{Stamp, Status};
use tracelock_run::record::{self, Property};

use super::{given, report_path, seconds};
use crate::args::stamp;

/// Add the result of one check to a JUnit report; safe to call in parallel
#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 the case was recorded, whatever its status; 2 it was not.")]
pub struct Case {
    /// The name of the case
    #[arg(long, value_parser = NonEmptyStringValueParser::new())]
    name: String,

    /// How it ended
    #[arg(long, default_value = "passed")]
    #[arg(value_parser = PossibleValuesParser::new(Status::NAMES).try_map(|name| Status::from_name(&name).ok_or("no status")))]
    status: Status,

    /// The one requirement that it verifies
    #[arg(long, value_name = "ID", value_parser = id)]
    requirement: Vec<String>,

    /// The level that it verifies at
    #[arg(long)]
    level: Option<String>,

    /// A stamp of the build under test, beside those in $TRACELOCK_BUILD; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = stamp)]
    artifact: Vec<Stamp>,

    /// A value with any limits, such as 'latency=4.2 ms < 5 ms'; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = measurement)]
    measurement: Vec<Property>,

    /// Why it failed or was skipped
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    message: Option<String>,

    /// How long it took
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    duration: Option<Duration>,

    /// The part of its key before the name [default: the suite]
    #[arg(long, value_name = "NAME")]
    classname: Option<String>,

    /// The suite to add it to [default: the name in $TEST_TARGET, else rr]
    #[arg(long, value_name = "NAME")]
    suite: Option<String>,

    /// Its source file
    #[arg(long, value_name = "PATH")]
    file: Option<String>,

    /// The report to add it to [default: $XML_OUTPUT_FILE]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

fn id(text: &str) -> Result<String, &'static str> {
    match text.is_empty() || text.contains(|c: char| c == ',' || c.is_whitespace()) {
        true => Err("[RR-E104] write one id, with no comma or white space"),
        false => Ok(text.into()),
    }
}

/// The value is recorded whatever it is, so that a sensor that gave none makes an error and not an absent case.
fn measurement(text: &str) -> Result<Property, &'static str> {
    // In `4 ms <= 5 ms` the name was forgotten, and the limit would be taken for the value.
    let named = text.split_once('=').filter(|(name, _)| !name.trim().is_empty() && !name.contains(['<', '>', '!']));
    let (name, value) = named.ok_or("write NAME=VALUE and any limits, such as 'latency=4.2 ms < 5 ms'")?;
    Ok((format!("measurement.{}", name.trim()), value.trim().into()))
}

impl Case {
    pub fn run(self) -> Result<(), String> {
        if self.requirement.iter().any(|id| *id != self.requirement[0]) {
            let ids = self.requirement.join(", ");
            return Err(format!("[RR-E101] a case verifies one requirement, not {ids}; record a case for each"));
        }
        let out =
            report_path(self.out).ok_or("there is no report to add to; give --out FILE, or set XML_OUTPUT_FILE")?;
        let suite = given(self.suite)
            .or_else(|| record::suite_of_label(&std::env::var("TEST_TARGET").ok()?).map(Into::into))
            .unwrap_or_else(|| "rr".into());
        let own_stamps = self.artifact.into_iter().map(|(key, value)| (format!("artifact.{key}"), value.into()));
        let stamps: BTreeMap<_, _> = record::stamps_of_build()?.into_iter().chain(own_stamps).collect();
        let property = |name: &str, value| given(value).map(|value| (name.to_owned(), value));
        let properties = (property("requirement", self.requirement.into_iter().next()).into_iter())
            .chain(property("level", self.level))
            .chain(stamps)
            .chain(property("rr.file", self.file))
            .chain(self.measurement);
        let classname = given(self.classname).unwrap_or_else(|| suite.clone());
        let case = record::Case {
            seconds: self.duration.unwrap_or_default().as_secs_f64(),
            properties: properties.collect(),
            ..record::Case::new(&classname, &self.name, self.status, &self.message.unwrap_or_default())
        };
        record::append(&out, &suite, case)
    }
}
