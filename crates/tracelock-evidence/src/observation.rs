//! One test as a file describes it, and the properties that mean the same in every format.

use std::borrow::Cow;

use tracelock_core::evidence::{Detail, Facts, Measurement, SkipReason, Status};
use tracelock_core::specification::PARTS;
use tracelock_core::{Text, key};

use crate::units;

/// The most that is kept of a failure's message.
pub const MESSAGE_SIZE: usize = 4096;

/// Which properties to read, beyond those that always are.
#[derive(Clone, Copy, Debug, Default)]
pub struct Properties<'a> {
    /// More names for the property that holds a test's ids.
    pub tags: &'a [Text],
    /// Given/When/Then and `test-spec`. They differ for each case, so they are kept only where they are used.
    pub descriptions: bool,
}

#[derive(Debug)]
pub struct Observation {
    pub path: Box<str>,
    pub status: Status,
    pub flaky: bool,
    pub line: u32,
    pub facts: Facts,
    pub detail: Option<Box<Detail>>,
    /// It is about the whole run.
    pub target_scope: bool,
    /// Ids from the name, which follow those from properties.
    name_tags: Vec<Text>,
}

impl Observation {
    /// A pass, until the reader learns otherwise.
    #[inline]
    pub fn new(classname: &str, name: &str) -> Self {
        let mut name_tags = Vec::new();
        let path = key::plain_path(classname, name).unwrap_or_else(|| {
            key::path(&without_colour(classname), &without_colour(name), |ids| name_tags.push(ids.into()))
        });
        let facts = Facts::default();
        Self {
            path,
            status: Status::Passed,
            flaky: false,
            line: 0,
            facts,
            detail: None,
            target_scope: false,
            name_tags,
        }
    }

    /// A failure outside any case.
    pub fn run_error(classname: &str, name: &str, message: &str) -> Self {
        let mut observation = Self { target_scope: true, ..Self::new(classname, name) };
        observation.worsen(Status::Error, message);
        observation
    }

    /// Records an outcome. The worst one stays, with the first message that it came with.
    pub fn worsen(&mut self, status: Status, message: &str) {
        let has_message = self.detail.as_ref().is_some_and(|detail| !detail.message.is_empty());
        if status > self.status || (status == self.status && !has_message) {
            self.status = status;
            let message = without_colour(&message[..message.floor_char_boundary(MESSAGE_SIZE)]);
            if has_message || !message.trim().is_empty() {
                self.detail.get_or_insert_default().message = message.trim().into();
            }
        }
    }

    pub fn skip(&mut self, reason: SkipReason, message: &str) {
        self.worsen(Status::Skipped, message);
        self.detail.get_or_insert_default().reason = Some(reason);
    }

    /// Sets the tags that may or may not be ids.
    pub fn label<'t>(&mut self, tags: impl IntoIterator<Item = &'t str>) {
        let bare = |tag: &'t str| {
            let tag = tag.trim().trim_start_matches('@');
            tag.split_at_checked("extref:".len())
                .filter(|(start, _)| start.eq_ignore_ascii_case("extref:"))
                .map_or(tag, |(_, rest)| rest)
        };
        self.facts.labels = tags.into_iter().map(|tag| tracelock_core::text::nfc(bare(tag)).into()).collect();
    }

    pub fn set_property(&mut self, name: &str, value: &str, wanted: Properties) {
        let value = value.trim();
        match name {
            "requirement" | "requirements" | "lobster-tracing" => self.facts.declare(value),
            "lobster-tracing-line" => self.line = value.parse().unwrap_or(self.line),
            _ if wanted.tags.iter().any(|tag| tag == name) => self.facts.declare(value),
            "level" if !value.is_empty() => self.facts.level = Some(Text::from(value).to_lowercase()),
            "rr.file" | "lobster-tracing-file" if !value.is_empty() => self.facts.file = Some(value.into()),
            "rr.synthetic" if value.eq_ignore_ascii_case("true") => self.path = key::WHOLE_TARGET.into(),
            "rr.scope" => self.target_scope = value.eq_ignore_ascii_case("target"),
            _ if let Some(key) = name.strip_prefix("artifact.") => self.facts.stamp(key, value),
            _ if let Some(name) = name.strip_prefix("measurement.") => self.read_measurement(name, value),
            _ if wanted.descriptions && !value.is_empty() => self.describe(name, value),
            _ => {}
        }
    }

    /// A hook only writes a value and its limits down, so here a pass is held to them.
    fn read_measurement(&mut self, name: &str, text: &str) {
        let (value, limits) = units::value_and_limits(text);
        for limit in limits.iter().copied().map(Some).chain(limits.is_empty().then_some(None)) {
            match units::measure(name, value, limit) {
                Ok(measurement) => self.add_measurement(measurement, Status::Failed),
                Err(why) => self.worsen(Status::Error, &why),
            }
        }
    }

    /// If it breaks its limit, the case is `beyond_limit` at best.
    pub fn add_measurement(&mut self, measurement: Measurement, beyond_limit: Status) {
        if let Measurement { name, value, limit: Some(limit), within_limit: Some(false), .. } = &measurement {
            self.worsen(beyond_limit, &format!("{name} is {value}, not {limit}"));
        }
        let measurements = &mut self.detail.get_or_insert_default().measurements;
        measurements.reserve_exact(1);
        measurements.push(measurement);
    }

    fn describe(&mut self, name: &str, value: &str) {
        if let Some(part) = PARTS.iter().position(|part| name.eq_ignore_ascii_case(part)) {
            let lines =
                || value.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ").into();
            self.facts.stated.get_or_insert_default().behaviour[part] =
                if value.contains('\n') { lines() } else { value.into() };
        } else if name.eq_ignore_ascii_case("test-spec") {
            self.facts.stated.get_or_insert_default().specification = value.into();
        }
    }

    /// Call once all properties are set.
    pub fn declare_name_tags(&mut self) {
        self.name_tags.drain(..).for_each(|ids| self.facts.declare(&ids));
    }
}

pub fn without_colour(text: &str) -> Cow<'_, str> {
    match memchr::memchr(0x1b, text.as_bytes()) {
        None => Cow::Borrowed(text),
        Some(_) => Cow::Owned(anstream::adapter::strip_str(text).to_string()),
    }
}

/// A test's source file as the workspace knows it, whatever sandbox the test ran in.
pub fn source_file(written: &str, workspace: &str) -> Text {
    let written = written.replace('\\', "/");
    let mut parts: Vec<&str> = Vec::new();
    for part in written.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match parts.last() {
            Some(last) if part == ".." && *last != ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let below_bazel = (0..parts.len()).rev().find_map(|at| match parts[at..] {
        [runfiles, _, _, ..] if runfiles.ends_with(".runfiles") => Some(at + 2),
        ["bazel-out", _, "bin", _, ..] => Some(at + 3),
        _ => None,
    });
    let root = if written.starts_with('/') && below_bazel.is_none() { "/" } else { "" };
    let path = [root, &parts[below_bazel.unwrap_or(0)..].join("/")].concat();
    let in_workspace = path.strip_prefix(workspace).and_then(|rest| rest.strip_prefix('/'));
    in_workspace.filter(|_| !workspace.is_empty()).unwrap_or(&path).into()
}

#[cfg(test)]
mod tests {
    use super::source_file;

    #[test]
    fn sandboxes_leave_no_trace_in_a_source_path() {
        for written in [
            "./tests//a.py",
            "tests/x/../a.py",
            r"tests\a.py",
            "/o/bazel-out/k8/bin/t.runfiles/_main/tests/a.py",
            "bazel-out/k8/bin/tests/a.py",
            "/src/app/tests/a.py",
        ] {
            assert_eq!(source_file(written, "/src/app"), "tests/a.py", "{written}");
        }
        assert_eq!(source_file("/src/apple/a.py", "/src/app"), "/src/apple/a.py");
    }
}
