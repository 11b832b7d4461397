//! Decides from a file's name and first bytes what it is.

use std::borrow::Cow;

use quick_xml::events::Event;
use tracelock_input::files::{Found, Origin};

use crate::formats::{self, FORMATS, Format};
use crate::location::Location;

pub const HEAD_SIZE: usize = 64 * 1024;

/// The XML roots of test reports that are not read, so that they are named and never passed over.
const FOREIGN_ROOTS: &[(&str, &str)] = &[
    ("test-run", "an NUnit 3 report"),
    ("test-results", "an NUnit 2 report"),
    ("assemblies", "an xUnit.net report"),
    ("assembly", "an xUnit.net report"),
    ("TestRun", "a TRX report"),
    ("testng-results", "TestNG's own report"),
    ("Catch", "Catch2's own report"),
    ("Catch2TestRun", "Catch2's own report"),
    ("doctest", "doctest's own report"),
    ("TestLog", "a Boost.Test log"),
    ("CUNIT_TEST_RUN_REPORT", "a CUnit report"),
    ("html", "an HTML page"),
];

pub enum Recognition {
    Format(&'static dyn Format),
    /// It stands where results belong, and cannot be read as any.
    Refused(String),
    PassedOver,
    Ignored,
}

pub struct Probe<'a> {
    pub file: &'a Found,
    location: &'a Location,
    /// The file's name, in lower case.
    pub name: String,
    pub head: Cow<'a, str>,
    /// The name of the root element, if the file starts like XML.
    pub root: Option<String>,
}

fn lower_case_name(file: &Found) -> String {
    file.shown.rsplit('/').next().unwrap_or_default().to_lowercase()
}

fn has_result_suffix(name: &str) -> bool {
    FORMATS.iter().flat_map(|format| format.suffixes()).any(|suffix| name.ends_with(suffix))
}

pub fn is_worth_opening(file: &Found, location: &Location) -> bool {
    let name = lower_case_name(file);
    // `._x.xml` is what macOS leaves beside `x.xml` in an archive.
    let is_clutter =
        name.starts_with("._") || name == "test.log" || (location.target.is_some() && name.ends_with(".log"));
    match file.origin {
        Origin::Named => true,
        Origin::Glob => !is_clutter,
        Origin::Directory => !is_clutter && has_result_suffix(&name),
    }
}

impl<'a> Probe<'a> {
    pub fn new(file: &'a Found, location: &'a Location, bytes: &'a [u8]) -> Self {
        let (head, _) = tracelock_input::text::decode(bytes);
        Self { file, location, name: lower_case_name(file), root: root_element(&head), head }
    }

    pub fn has_suffix_of(&self, format: &dyn Format) -> bool {
        format.suffixes().iter().any(|suffix| self.name.ends_with(suffix))
    }

    pub fn recognise(&self, only: &[&'static dyn Format]) -> Recognition {
        let is_allowed = |format: &dyn Format| only.is_empty() || only.iter().any(|only| only.name() == format.name());
        let format = match self.location.is_bazel_report {
            true => Some(formats::JUNIT),
            false => FORMATS.iter().copied().find(|format| format.recognises(self)),
        };
        let forced = only.first().copied().filter(|_| self.file.origin == Origin::Named);
        let is_expected = has_result_suffix(&self.name) && !self.location.is_test_output;
        match (format, self.foreign_format()) {
            (Some(format), _) if !is_allowed(format) && forced.is_none() => Recognition::PassedOver,
            _ if self.head.trim().is_empty() && (is_expected || format.is_some() || forced.is_some()) => {
                Recognition::Refused("the file is empty".into())
            }
            (_, Some(what)) if is_expected || self.file.origin == Origin::Named => Recognition::Refused(format!(
                "this is {what}, which tracelock does not read; have the runner write JUnit XML"
            )),
            (Some(format), _) if is_allowed(format) => Recognition::Format(format),
            _ => match forced {
                Some(format) => Recognition::Format(format),
                None => self.unrecognised(is_expected),
            },
        }
    }

    fn foreign_format(&self) -> Option<&'static str> {
        let root = self.root.as_deref()?;
        // Maven's assembly descriptors and .NET manifests share xUnit.net's older root.
        let is_lookalike = root == "assembly" && !self.head.contains("<test ");
        FOREIGN_ROOTS.iter().find(|(name, _)| *name == root && !is_lookalike).map(|(_, what)| *what)
    }

    fn unrecognised(&self, is_expected: bool) -> Recognition {
        let is_named = self.file.origin == Origin::Named;
        let may_hold_tests = self.root.is_none() || self.head.contains("<testsuite") || self.head.contains("<testcase");
        match self.name.ends_with(".xml") {
            // The JUnit reader says where and why it is no JUnit.
            true if is_expected && (is_named || may_hold_tests) => Recognition::Format(formats::JUNIT),
            _ if has_result_suffix(&self.name) => Recognition::PassedOver,
            _ => Recognition::Ignored,
        }
    }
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
