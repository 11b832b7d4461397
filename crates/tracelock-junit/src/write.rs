//! Cases and suites as XML.

use std::fmt::{Display, Formatter, Result};

use tracelock_core::evidence::Status;

use crate::escape::{Content, Value};

pub(crate) const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;

/// The attributes in which a suite sums up its cases.
pub(crate) const COUNTS: [&str; 5] = ["tests", "failures", "errors", "skipped", "time"];

/// A name and its value.
pub type Property = (String, String);

#[derive(Clone, Debug)]
pub struct Case {
    pub classname: String,
    pub name: String,
    pub status: Status,
    pub text: String,
    /// What says most about a failure, if that is not the start of `text`.
    pub headline: Option<String>,
    pub seconds: f64,
    /// The test's file and line.
    pub source: Option<(String, u32)>,
    pub properties: Vec<Property>,
}

pub struct Suite {
    pub name: String,
    pub cases: Vec<Case>,
}

impl Case {
    pub fn new(classname: &str, name: &str, status: Status, text: &str) -> Self {
        let (classname, name, text) = (classname.into(), name.into(), text.into());
        Self { classname, name, status, text, headline: None, seconds: 0.0, source: None, properties: Vec::new() }
    }

    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.properties.push((name.into(), value.into()));
        self
    }

    /// Adds those of `defaults` that it has no value for.
    pub fn with_defaults(mut self, defaults: &[Property]) -> Self {
        for default in defaults {
            if self.properties.iter().all(|(name, _)| *name != default.0) {
                self.properties.push(default.clone());
            }
        }
        self
    }

    /// What it adds to each of [`COUNTS`].
    pub(crate) fn counts(&self) -> [f64; 5] {
        let is = |status| f64::from(self.status == status);
        [1.0, is(Status::Failed), is(Status::Error), is(Status::Skipped), self.seconds]
    }
}

/// The value of one of a suite's counting attributes.
pub(crate) fn count(name: &str, total: f64) -> String {
    // Adding zero turns the -0 of an empty sum into 0.
    format!("{:.*}", if name == "time" { 3 } else { 0 }, total + 0.0)
}

pub(crate) fn property_elements(properties: &[Property]) -> String {
    let element = |(name, value): &Property| format!(r#"<property name="{}" value="{}"/>"#, Value(name), Value(value));
    properties.iter().map(element).collect()
}

impl Display for Case {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let (classname, name, text) = (Value(&self.classname), Value(&self.name), Content(&self.text));
        write!(out, r#"<testcase classname="{classname}" name="{name}" time="{:.3}""#, self.seconds)?;
        if let Some((file, line)) = &self.source {
            write!(out, r#" file="{}" line="{line}""#, Value(file))?;
        }
        write!(out, ">")?;
        if !self.properties.is_empty() {
            write!(out, "<properties>{}</properties>", property_elements(&self.properties))?;
        }
        let first_line = self.headline.as_ref().unwrap_or(&self.text).trim().lines().next();
        let message = Value(first_line.unwrap_or(self.status.name()));
        match self.status {
            Status::Passed if self.text.is_empty() => Ok(()),
            Status::Passed => write!(out, "<system-out>{text}</system-out>"),
            Status::Skipped => write!(out, r#"<skipped message="{}"/>"#, Value(&self.text)),
            Status::Failed => write!(out, r#"<failure message="{message}">{text}</failure>"#),
            Status::Error => write!(out, r#"<error message="{message}">{text}</error>"#),
        }?;
        write!(out, "</testcase>")
    }
}

impl Display for Suite {
    fn fmt(&self, out: &mut Formatter) -> Result {
        write!(out, r#"<testsuite name="{}""#, Value(&self.name))?;
        for (index, name) in COUNTS.into_iter().enumerate() {
            let total = self.cases.iter().map(|case| case.counts()[index]).sum();
            write!(out, r#" {name}="{}""#, count(name, total))?;
        }
        writeln!(out, ">")?;
        self.cases.iter().try_for_each(|case| writeln!(out, "    {case}"))?;
        write!(out, "  </testsuite>")
    }
}

/// A whole document.
pub fn report(suites: &[Suite]) -> String {
    let suites: String = suites.iter().map(|suite| format!("  {suite}\n")).collect();
    format!("{DECLARATION}\n<testsuites>\n{suites}</testsuites>\n")
}
