//! Decides from a file's name and first bytes what it is.

use std::borrow::Cow;

use quick_xml::events::Event;
use tracelock_core::text::listed;
use tracelock_input::files::{Found, Origin};
use tracelock_input::sheet;

use crate::error::ReadError;
use crate::formats::{self, FORMATS, Format};
use crate::location::Location;
use crate::rust::Traces;
use crate::{Reading, foreign, json};

pub const HEAD_SIZE: usize = 64 * 1024;

pub enum Recognition {
    Format(&'static dyn Format),
    /// It stands where results belong, and cannot be read as any.
    Refused(ReadError),
    PassedOver,
    Ignored,
}

pub struct Probe<'a> {
    pub file: &'a Found,
    location: &'a Location,
    /// The file's name, in lower case.
    pub name: String,
    pub head: Cow<'a, str>,
    /// The file goes on after the head.
    pub is_partial: bool,
    /// The name of the root element, if the file starts like XML.
    pub root: Option<String>,
}

fn lower_case_name(file: &Found) -> String {
    file.shown.rsplit('/').next().unwrap_or_default().to_lowercase()
}

fn has_result_suffix(name: &str) -> bool {
    let own = FORMATS.iter().flat_map(|format| format.suffixes());
    own.chain(foreign::SUFFIXES).any(|suffix| name.ends_with(suffix))
}

pub fn is_worth_opening(file: &Found, location: &Location) -> bool {
    let name = lower_case_name(file);
    // `._x.xml` is what macOS leaves beside `x.xml` in an archive.
    let is_clutter = name.starts_with("._")
        // Excel's lock on an open workbook.
        || name.starts_with("~$")
        || name.ends_with(".lobster")
        || name == "test.log"
        || (location.slot.target.is_some() && name.ends_with(".log"));
    match file.origin {
        _ if name.ends_with(Traces::SUFFIX) => false,
        Origin::Named => true,
        Origin::Glob => !is_clutter,
        Origin::Directory => !is_clutter && (has_result_suffix(&name) || sheet::has_sheet_name(&name)),
    }
}

impl<'a> Probe<'a> {
    pub fn new(file: &'a Found, location: &'a Location, bytes: &'a [u8]) -> Self {
        let (head, _) = tracelock_input::text::decode(bytes);
        Self {
            file,
            location,
            name: lower_case_name(file),
            root: root_element(&head),
            is_partial: bytes.len() == HEAD_SIZE,
            head,
        }
    }

    pub fn has_suffix_of(&self, format: &dyn Format) -> bool {
        format.suffixes().iter().any(|suffix| self.name.ends_with(suffix))
    }

    pub fn starts_with(&self, bracket: char) -> bool {
        self.head.trim_start().starts_with(bracket)
    }

    /// Whether some JSON object in the head has this key.
    pub fn has_key(&self, key: &str) -> bool {
        let quoted = ["\"", key, "\""].concat();
        self.head.match_indices(&quoted).any(|(at, _)| self.head[at + quoted.len()..].trim_start().starts_with(':'))
    }

    pub fn recognise(&self, reading: Reading) -> Recognition {
        let only = reading.formats;
        let refuse = |cause: String| Recognition::Refused(ReadError::new(cause));
        let is_allowed = |format: &dyn Format| only.is_empty() || only.iter().any(|only| only.name() == format.name());
        let format = match self.location.is_bazel_report {
            true => Some(formats::JUNIT),
            false => FORMATS.iter().copied().find(|format| format.recognises(self)),
        };
        let is_named = self.file.origin == Origin::Named;
        let forced = only.first().copied().filter(|_| is_named);
        let is_expected = (has_result_suffix(&self.name) || reading.is_asked_for) && !self.location.is_test_output;
        let foreign = foreign::name(self).filter(|_| format.is_none() || self.location.is_bazel_report);
        match (format, foreign) {
            (Some(format), _) if !is_allowed(format) && forced.is_none() => Recognition::PassedOver,
            _ if self.head.trim().is_empty() && (is_expected || format.is_some() || forced.is_some()) => {
                refuse("the file is empty".into())
            }
            (_, Some(what)) if !self.location.is_test_output => {
                refuse(format!("this is {what}, which tracelock does not read; have the runner write JUnit XML"))
            }
            (Some(format), _) if is_allowed(format) => Recognition::Format(format),
            _ => forced.map_or_else(|| self.unrecognised(is_expected, is_named), Recognition::Format),
        }
    }

    /// A file of no known format is harmless only if it is whole, and nobody took it for results.
    fn unrecognised(&self, is_expected: bool, is_named: bool) -> Recognition {
        if !is_expected {
            return if has_result_suffix(&self.name) { Recognition::PassedOver } else { Recognition::Ignored };
        }
        if self.name.ends_with(".xml") {
            let may_hold_tests =
                self.root.is_none() || self.head.contains("<testsuite") || self.head.contains("<testcase");
            let is_cut_robot =
                self.root.as_deref() == Some("robot") && !self.is_partial && !self.head.contains("</robot>");
            // The JUnit reader says where and why it is no JUnit.
            return if is_named || may_hold_tests || is_cut_robot {
                Recognition::Format(formats::JUNIT)
            } else {
                Recognition::PassedOver
            };
        }
        if !has_result_suffix(&self.name) {
            return unknown_format();
        }
        let values = serde_json::Deserializer::from_str(&self.head).into_iter::<serde::de::IgnoredAny>();
        let is_compiler_output = self.head.contains("{\"reason\":\"compiler-");
        match values.filter_map(Result::err).next().filter(|error| !(self.is_partial && error.is_eof())) {
            _ if is_compiler_output => Recognition::Format(formats::CARGO_JSON),
            Some(error) => Recognition::Refused(json::explain(&error, "JSON")),
            None if is_named => unknown_format(),
            None => Recognition::PassedOver,
        }
    }
}

fn unknown_format() -> Recognition {
    let names = listed(FORMATS.iter().map(|format| format.name()));
    Recognition::Refused(ReadError::new(format!("it holds no results in a known format ({names})")))
}

fn root_element(head: &str) -> Option<String> {
    let mut reader = quick_xml::Reader::from_str(Some(head.trim_start()).filter(|head| head.starts_with('<'))?);
    loop {
        match reader.read_event().ok()? {
            Event::Start(element) | Event::Empty(element) => return Some(element.local_name().into_inner().into()),
            Event::Eof => return None,
            _ => {}
        }
    }
}
