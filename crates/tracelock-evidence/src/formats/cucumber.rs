//! Cucumber's JSON report, from Cucumber.js, Ruby, the JVM and behave.

use std::fmt;

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use tracelock_core::Text;
use tracelock_core::evidence::{INCOMPLETE, SkipReason, Status};

use super::{Format, Input};
use crate::collector::Collector;
use crate::error::ReadError;
use crate::json;
use crate::observation::{MESSAGE_SIZE, Observation};
use crate::probe::Probe;

pub struct Cucumber;

impl Format for Cucumber {
    fn name(&self) -> &'static str {
        "cucumber"
    }

    fn suffixes(&self) -> &'static [&'static str] {
        &[".json"]
    }

    fn recognises(&self, probe: &Probe) -> bool {
        probe.starts_with('[')
            && !probe.has_key("testCase")
            && !probe.name.ends_with(".rr.json")
            && (probe.has_key("keyword") || (probe.has_key("elements") && probe.has_key("steps")))
    }

    fn read(&self, input: Input, out: &mut Collector) -> Result<(), ReadError> {
        let features: Vec<Feature> = json::parse(input.bytes, "a Cucumber JSON report")?;
        if features.iter().all(|feature| feature.elements.is_empty() && feature.status.is_none()) {
            return Err(ReadError::new("the report holds no scenario"));
        }
        features.into_iter().try_for_each(|feature| add_feature(out, feature))
    }
}

#[derive(Deserialize)]
struct Feature {
    #[serde(default)]
    name: Text,
    uri: Option<Text>,
    /// behave's `file:line`.
    location: Option<Text>,
    #[serde(default)]
    tags: Vec<Words>,
    #[serde(default)]
    elements: Vec<Element>,
    /// Only behave gives a feature or a scenario a status.
    status: Option<Text>,
}

#[derive(Deserialize)]
struct Element {
    r#type: Option<Text>,
    name: Text,
    #[serde(default)]
    line: u32,
    location: Option<Text>,
    #[serde(default)]
    tags: Vec<Words>,
    status: Option<Text>,
    start_timestamp: Option<Text>,
    #[serde(default)]
    before: Steps,
    #[serde(default)]
    steps: Steps,
    #[serde(default)]
    after: Steps,
}

#[derive(Deserialize)]
struct Step {
    /// Cucumber.js writes hooks as hidden steps.
    #[serde(default)]
    hidden: bool,
    result: Option<StepResult>,
    /// The JVM's hooks around a single step.
    #[serde(default)]
    before: Steps,
    #[serde(default)]
    after: Steps,
}

#[derive(Deserialize)]
struct StepResult {
    status: Word,
    error_message: Option<Words>,
}

/// How a step or a scenario ended. Later is worse.
#[derive(Clone, Copy, Default, Deserialize, PartialEq, PartialOrd)]
#[serde(rename_all = "snake_case")]
enum Word {
    #[default]
    Passed,
    Skipped,
    #[serde(
        alias = "untested",
        alias = "pending_warn",
        alias = "untested_pending",
        alias = "untested_undefined",
        alias = "unused"
    )]
    Unknown,
    Pending,
    Undefined,
    Ambiguous,
    Failed,
    #[serde(alias = "hook_error", alias = "cleanup_error")]
    Error,
}

/// A list of steps or hooks, folded as it is read.
#[derive(Clone, Default)]
struct Steps {
    worst: Word,
    message: Option<Box<str>>,
    has_own_step: bool,
}

impl Steps {
    fn worsen(&mut self, word: Word, message: Option<Box<str>>) {
        if word > self.worst {
            (self.worst, self.message) = (word, message);
        }
    }

    fn join(&mut self, other: Self) {
        self.worsen(other.worst, other.message);
    }
}

impl<'de> Deserialize<'de> for Steps {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut all = Self::default();
        for step in Option::<Vec<Step>>::deserialize(deserializer)?.unwrap_or_default() {
            all.has_own_step |= !step.hidden;
            all.join(step.before);
            match step.result {
                Some(result) => all.worsen(result.status, result.error_message.map(|words| words.0.into())),
                None => all.worsen(Word::Skipped, None),
            }
            all.join(step.after);
        }
        Ok(all)
    }
}

/// Text that comes as a string, as a list of lines, or as an object with a `name`.
struct Words(Text);

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Words(Text::default()))
    }
}

impl<'de> Visitor<'de> for Words {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text")
    }

    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(Self(text[..text.floor_char_boundary(MESSAGE_SIZE)].into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut lines: A) -> Result<Self, A::Error> {
        while let Some(line) = lines.next_element::<Self>()? {
            if self.0.len() < MESSAGE_SIZE {
                self.0.extend([line.0.as_str(), "\n"]);
            }
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self, A::Error> {
        #[derive(Deserialize)]
        struct Tag {
            name: Text,
        }
        Tag::deserialize(serde::de::value::MapAccessDeserializer::new(map)).map(|tag| Self(tag.name))
    }
}

fn word(status: &str) -> Result<Word, ReadError> {
    let word = Word::deserialize(serde::de::value::StrDeserializer::<serde::de::value::Error>::new(status));
    word.map_err(|_| ReadError::new(format!("`{status}` is not a status that Cucumber or behave is known to write")))
}

fn file_and_line(location: &str) -> (&str, u32) {
    location.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?))).unwrap_or((location, 0))
}

fn add_feature(out: &mut Collector, feature: Feature) -> Result<(), ReadError> {
    let file = feature.uri.as_deref().or(feature.location.as_deref().map(|location| file_and_line(location).0));
    let file = file.ok_or_else(|| ReadError::new("this is not a Cucumber JSON report: a feature has no `uri`"))?;
    let file = ["classpath:", "file://", "file:"].iter().find_map(|scheme| file.strip_prefix(scheme)).unwrap_or(file);
    let file = out.source_file(file);
    let suite = out.suite(if feature.name.trim().is_empty() { &file } else { &feature.name });

    let (mut scenarios, mut background) = (Vec::with_capacity(feature.elements.len()), Steps::default());
    for mut element in feature.elements {
        let is_background = element.r#type.as_deref() == Some("background");
        let mut outcome = if is_background { Steps::default() } else { background.clone() };
        let has_steps = element.steps.has_own_step;
        [&mut element.before, &mut element.steps, &mut element.after]
            .into_iter()
            .for_each(|steps| outcome.join(std::mem::take(steps)));
        if is_background {
            // behave lists the background once, without results, and repeats its steps in each scenario.
            background = if feature.status.is_some() { Steps::default() } else { outcome };
            continue;
        }
        if let Some(status) = element.status.as_deref().map(word).transpose()? {
            outcome.worst = if status == Word::Passed { outcome.worst } else { status };
        }
        let line = element.location.as_deref().map_or(element.line, |location| file_and_line(location).1);
        scenarios.push((line, element, outcome, has_steps));
    }
    // Rows and namesakes are numbered as the file has them, whatever order they ran in.
    scenarios.sort_by_key(|(line, ..)| *line);

    let (mut places, mut any_failed) = (HashMap::default(), false);
    for (line, element, outcome, has_steps) in scenarios {
        let mut case = Observation::new(&file, &element.name);
        (case.facts.file, case.line) = (Some(file.clone()), line);
        case.facts.is_per_row = true;
        case.label(feature.tags.iter().chain(&element.tags).map(|tag| tag.0.as_str()));
        let message = outcome.message.as_deref().unwrap_or_default();
        match outcome.worst {
            Word::Passed if has_steps => {}
            Word::Passed => case.skip(SkipReason::NotRun, "it has no steps"),
            Word::Skipped | Word::Unknown => case.worsen(Status::Skipped, message),
            Word::Pending => case.skip(SkipReason::NotRun, "a step is pending"),
            Word::Undefined => case.skip(SkipReason::NotRun, "a step is undefined"),
            Word::Ambiguous | Word::Failed => case.worsen(Status::Failed, message),
            Word::Error => case.worsen(Status::Error, message),
        }
        any_failed |= case.status.is_failure();
        element.start_timestamp.iter().for_each(|time| out.dated(time));
        // The same line again is a retry.
        let place =
            if line == 0 { out.beside(suite) } else { *places.entry(line).or_insert_with(|| out.beside(suite)) };
        out.add(place, case);
    }
    if !any_failed && feature.status.as_deref().map(word).transpose()?.is_some_and(|status| status >= Word::Failed) {
        out.add(
            suite,
            Observation::run_error("", INCOMPLETE, "the feature failed outside its scenarios, probably in a hook"),
        );
    }
    Ok(())
}
