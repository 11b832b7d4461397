//! Robot Framework's `output.xml`, versions 2 to 7.

use tracelock_core::Text;
use tracelock_core::evidence::{INCOMPLETE, SkipReason, Status};

use super::{Format, Input};
use crate::collector::{Collector, Place};
use crate::error::ReadError;
use crate::observation::{MESSAGE_SIZE, Observation};
use crate::probe::Probe;
use crate::xml::{Element, Fault, Xml};

/// How the names of the library keywords start that even a dry run can pass.
const RUN_WHEN_DRY: &[&str] = &[
    "Import Library",
    "Import Resource",
    "Set Library Search Order",
    "Set Tags",
    "Remove Tags",
    "Run Keyword",
    "Wait Until Keyword Succeeds",
    "Repeat Keyword",
];

pub struct Robot;

impl Format for Robot {
    fn name(&self) -> &'static str {
        "robot"
    }

    fn suffixes(&self) -> &'static [&'static str] {
        &[".xml"]
    }

    fn recognises(&self, probe: &Probe) -> bool {
        // Descriptions of robots have the same root.
        probe.root.as_deref() == Some("robot") && (probe.head.contains("<suite") || probe.head.contains(" generator="))
    }

    fn read(&self, input: Input, out: &mut Collector) -> Result<(), ReadError> {
        Xml::read(input, |xml, root| {
            if root.name() != "robot" {
                return Err(Fault(format!(
                    "this is not Robot Framework's output: its root element is <{}>",
                    root.name()
                )));
            }
            if root.attribute("rpa")?.as_deref() == Some("true") {
                return Err(Fault("this is the log of an RPA run, which holds tasks and no tests".into()));
            }
            root.attribute("generated")?.iter().for_each(|time| out.dated(&in_iso_form(time)));
            xml.children(
                |xml, child| if child.name() == "suite" { suite(xml, out, child, "").map(drop) } else { xml.skip() },
            )?;
            if out.mark() == 0 { Err(Fault("the report holds no test".into())) } else { Ok(()) }
        })
    }
}

/// ISO 8601 from version 7, `20210212 17:27:03.062` before.
fn in_iso_form(time: &str) -> String {
    match time.split_at_checked(8).filter(|(date, _)| date.bytes().all(|byte| byte.is_ascii_digit())) {
        Some((date, rest)) => format!("{}-{}-{}{rest}", &date[..4], &date[4..6], &date[6..]),
        None => time.into(),
    }
}

struct Ending {
    word: Text,
    message: String,
}

fn ending(xml: &mut Xml, status: &Element) -> Result<Ending, Fault> {
    let word = status.attribute("status")?.as_deref().unwrap_or_default().into();
    // The result before a rerun comes last in a message, however long that is.
    Ok(Ending { word, message: xml.text(16 * MESSAGE_SIZE)? })
}

/// Returns whether a test in it failed.
fn suite(xml: &mut Xml, out: &mut Collector, element: &Element, parent: &str) -> Result<bool, Fault> {
    let name = element.attribute("name")?.unwrap_or_default();
    let full_name = if parent.is_empty() { name.to_string() } else { format!("{parent}.{name}") };
    let source = element.attribute("source")?;
    let (mark, mut place, mut failed) = (out.mark(), None::<Place>, false);
    let (mut teardown, mut own) = (None, None);
    xml.children(|xml, child| {
        match child.name() {
            "suite" => failed |= suite(xml, out, child, &full_name)?,
            "test" => {
                let mut case = test(xml, child, &full_name)?;
                case.facts.file = source.as_deref().map(Into::into);
                failed |= case.status.is_failure();
                let suite = *place.get_or_insert_with(|| out.suite(&name));
                // Two tests of one name are two tests: a rerun replaces its test in the file.
                let place = out.beside(suite);
                out.add(place, case);
            }
            "kw" if child.attribute("type")?.is_some_and(|kind| kind.eq_ignore_ascii_case("teardown")) => {
                xml.children(|xml, part| {
                    if part.name() == "status" { ending(xml, part).map(|end| teardown = Some(end)) } else { xml.skip() }
                })?;
            }
            "status" => own = Some(ending(xml, child)?),
            _ => xml.skip()?,
        }
        Ok(())
    })?;

    // A suite's teardown runs after its tests have been written as passed.
    if let Some(Ending { word, message }) = teardown.filter(|end| matches!(end.word.as_str(), "FAIL" | "SKIP")) {
        let (status, what) = if word == "FAIL" { (Status::Failed, "failed") } else { (Status::Skipped, "was skipped") };
        let message = format!("the teardown of {full_name} {what}: {}", &message[..message.floor_char_boundary(300)]);
        out.cases_since(mark)
            .flat_map(|case| case.results_mut())
            .for_each(|result| result.revoke_pass(status, &message));
        failed |= status.is_failure();
    }
    if let Some(Ending { message, .. }) = own.filter(|end| end.word == "FAIL" && !failed && out.mark() > mark) {
        let message = format!("the suite {full_name} failed, but none of its tests shows it. {message}");
        out.places_since(mark)
            .into_iter()
            .for_each(|place| out.add(place, Observation::run_error("", INCOMPLETE, &message)));
        failed = true;
    }
    Ok(failed)
}

fn test(xml: &mut Xml, element: &Element, suite: &str) -> Result<Observation, Fault> {
    let (mut name, mut line) = (None, 0);
    element.attributes(|key, value| match key {
        "name" => name = Some(value),
        "line" => line = value.parse().unwrap_or(0),
        _ => {}
    })?;
    let name = name.ok_or_else(|| Fault("a <test> has no name".into()))?;
    let (mut tags, mut end, mut sign) = (Vec::new(), None, Sign::None);
    xml.children(|xml, child| {
        match child.name() {
            "tag" => tags.push(xml.text(MESSAGE_SIZE)?),
            "tags" => xml.children(|xml, _| xml.text(MESSAGE_SIZE).map(|tag| tags.push(tag)))?,
            "status" => end = Some(ending(xml, child)?),
            _ if sign == Sign::None => sign = sign_of(xml, child)?,
            _ => xml.skip()?,
        }
        Ok(())
    })?;

    let Ending { word, message } = end.ok_or_else(|| Fault(format!("the test \"{name}\" has no status")))?;
    let mut case = Observation::new(suite, &name);
    case.line = line;
    case.label(tags.iter().map(String::as_str));
    match word.as_str() {
        "PASS" if sign == Sign::Dry => {
            return Err(Fault(format!(
                "this is a dry run: \"{name}\" passed although its keywords did not run; run without --dryrun"
            )));
        }
        "PASS" => case.flaky = failed_before_rerun(&message),
        "FAIL" => case.worsen(Status::Failed, latest_message(&message)),
        "SKIP" => case.worsen(Status::Skipped, latest_message(&message)),
        _ => case.skip(SkipReason::NotRun, &message),
    }
    Ok(case)
}

/// What a step says about whether keywords were executed. A dry run has no marker, but it passes tests whose
/// library keywords are NOT RUN, where a real run only leaves keywords out after a failure or a jump.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    None,
    Real,
    Dry,
    /// RETURN, which leaves out the rest of its keyword.
    Return,
    /// BREAK or CONTINUE, which leave out the rest of their loop.
    LoopJump,
}

fn sign_of(xml: &mut Xml, step: &Element) -> Result<Sign, Fault> {
    let kind = step.name();
    if !matches!(
        kind,
        "kw" | "for" | "iter" | "if" | "branch" | "try" | "while" | "group" | "return" | "break" | "continue"
    ) {
        return xml.skip().map(|()| Sign::None);
    }
    let (mut inner, mut has_steps, mut word) = (Sign::None, false, Text::default());
    xml.children(|xml, child| {
        match child.name() {
            "status" => word = child.attribute("status")?.as_deref().unwrap_or_default().into(),
            "arg" | "arguments" | "doc" | "msg" | "var" | "assign" | "tag" | "tags" | "timeout" => {}
            _ if inner == Sign::None => return sign_of(xml, child).map(|sign| (inner, has_steps) = (sign, true)),
            _ => {}
        }
        xml.skip()
    })?;
    let is_library_keyword = kind == "kw" && !has_steps;
    Ok(match (word.as_str(), kind, inner) {
        ("NOT RUN" | "NOT_RUN", ..) => {
            if is_library_keyword {
                Sign::Dry
            } else {
                Sign::None
            }
        }
        ("PASS", ..) if is_library_keyword => {
            let name = step.attribute("name")?.unwrap_or_default();
            let name = name.trim_start_matches("BuiltIn.");
            if RUN_WHEN_DRY.iter().any(|start| name.starts_with(start)) { Sign::None } else { Sign::Real }
        }
        ("PASS", "return", _) => Sign::Return,
        ("PASS", "break" | "continue", _) => Sign::LoopJump,
        ("PASS", "kw", Sign::Return) | ("PASS", "for" | "while", Sign::LoopJump) => Sign::None,
        ("PASS", ..) => inner,
        _ => Sign::Real,
    })
}

/// `rebot --merge` keeps only the last result, and tells of the earlier ones in its message.
fn failed_before_rerun(message: &str) -> bool {
    let earlier = || message.split("Old status:").skip(1);
    !message.is_empty()
        && message.contains("re-executed")
        && earlier().filter_map(|rest| rest.split("Old message").next()).any(|status| status.contains("FAIL"))
}

fn latest_message(message: &str) -> &str {
    let merged = message.split_once("New message:</span> ").filter(|_| message.starts_with("*HTML*"));
    merged.map_or(message, |(_, rest)| rest.split("<br><hr>").next().unwrap_or(rest))
}
