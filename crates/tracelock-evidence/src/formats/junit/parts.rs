//! The small parts of a suite or a case.

use std::borrow::Cow;

use tracelock_core::evidence::Status;

use crate::observation::{MESSAGE_SIZE, Observation, Properties};
use crate::xml::{Element, Fault, Xml};

pub fn properties(xml: &mut Xml, owner: &mut Observation, wanted: Properties) -> Result<(), Fault> {
    xml.children(|xml, child| property(xml, child, owner, wanted))
}

pub fn property(xml: &mut Xml, element: &Element, owner: &mut Observation, wanted: Properties) -> Result<(), Fault> {
    let (mut name, mut value) = (Cow::Borrowed(""), None);
    element.attributes(|key, text| match key {
        "name" => name = text,
        "value" => value = Some(text),
        _ => {}
    })?;
    let value = match value {
        Some(value) => xml.skip().map(|()| value)?,
        None => xml.text(MESSAGE_SIZE)?.into(),
    };
    owner.set_property(name.trim(), &value, wanted);
    Ok(())
}

pub fn message(xml: &mut Xml, element: &Element) -> Result<String, Fault> {
    match element.attribute("message")?.filter(|message| !message.trim().is_empty()) {
        Some(message) => xml.skip().map(|()| with_cause_in_front(&message)),
        None => xml.text(MESSAGE_SIZE),
    }
}

/// The classname that a test gives its subtests.
pub fn chain(classname: &str, name: &str) -> String {
    let name = Observation::new("", name).path;
    if classname.trim().is_empty() { name.into() } else { format!("{} > {name}", classname.trim()) }
}

/// What a `status` or `result` attribute says by itself. A word that is not known is no pass.
pub fn status_named(word: &str) -> Status {
    let is = |words: &[&str]| words.iter().any(|known| word.trim().eq_ignore_ascii_case(known));
    if is(&["run", "completed", "", "passed", "pass", "ok", "success", "successful"]) {
        Status::Passed
    } else if is(&["fail", "failed", "failure"]) {
        Status::Failed
    } else if is(&["error", "errored", "timeout", "crashed", "aborted"]) {
        Status::Error
    } else {
        Status::Skipped
    }
}

/// googletest's first line is only the place, and the first line is what gets shown.
fn with_cause_in_front(message: &str) -> String {
    let is_place =
        |line: &str| !line.contains(' ') && line.rsplit_once(':').is_some_and(|(_, it)| it.parse::<u32>().is_ok());
    match message.split_once('\n').filter(|(first, _)| is_place(first)) {
        Some((place, rest)) => format!("{place}: {}", rest.split_whitespace().collect::<Vec<_>>().join(" ")),
        None => message.into(),
    }
}
