//! What the JUnit reader does not tell: it folds repeats, rewrites names and tolerates a DOCTYPE.
//!
//! An outline can refuse a report or worsen its verdict, and it gives the count. It never makes a pass by itself.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::Status;

/// Deeper than any real report; it bounds what each entry copies.
const DEPTH_LIMIT: usize = 64;

/// A `testcase` element.
pub struct Entry {
    pub name: String,
    /// The names of the suites and cases around it.
    pub within: Vec<String>,
    pub timestamp: String,
    /// What its children say.
    pub status: Status,
    pub is_pending: bool,
}

pub struct Outline {
    pub entries: Vec<Entry>,
    pub comments: Vec<String>,
    /// The worst `failure`, `error` or `skipped` element that belongs to no case.
    pub outside_cases: Status,
}

/// An element whose end is yet to come.
struct Open {
    name: String,
    /// The innermost case that it is, or lies in.
    case: Option<usize>,
}

impl Outline {
    pub fn of(xml: &str) -> Result<Self, String> {
        let mut outline = Self { entries: Vec::new(), comments: Vec::new(), outside_cases: Status::Passed };
        let (mut reader, mut open) = (Reader::from_str(xml), Vec::new());
        reader.config_mut().expand_empty_elements = true;
        loop {
            match reader.read_event().map_err(|error| error.to_string())? {
                Event::Start(_) if open.len() == DEPTH_LIMIT => return Err("it is nested too deeply".into()),
                Event::Start(element) => open.push(outline.enter(&element, &open)?),
                Event::End(_) => drop(open.pop()),
                Event::DocType(_) => return Err("it has a DOCTYPE".into()),
                Event::Comment(comment) if open.len() == 1 => outline.comments.push(comment.trim().into()),
                Event::Eof if open.is_empty() => return Ok(outline),
                Event::Eof => return Err("it is cut off".into()),
                _ => {}
            }
        }
    }

    fn enter(&mut self, element: &BytesStart, open: &[Open]) -> Result<Open, String> {
        let attribute = |key: &str| {
            let found = element.try_get_attribute(key).ok().flatten();
            found
                .and_then(|it| Some(it.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned()))
                .unwrap_or_default()
        };
        let mut case = open.last().and_then(|parent| parent.case);
        match element.local_name().into_inner() {
            "testsuites" | "testsuite" => {}
            root if open.is_empty() => return Err(format!("its root is <{root}>, not <testsuites> or <testsuite>")),
            "testcase" => {
                case = Some(self.entries.len());
                self.entries.push(Entry {
                    name: attribute("name"),
                    within: open.iter().map(|outer| outer.name.clone()).collect(),
                    timestamp: attribute("timestamp"),
                    status: Status::Passed,
                    is_pending: attribute("status") == "pending",
                });
            }
            tag @ ("failure" | "error" | "skipped") => {
                let entry = case.and_then(|index| self.entries.get_mut(index));
                let is_skip = tag == "skipped" || (tag == "error" && entry.as_ref().is_some_and(|it| it.is_pending));
                let worst = entry.map_or(&mut self.outside_cases, |entry| &mut entry.status);
                *worst = (*worst).max(if is_skip { Status::Skipped } else { Status::Failed });
            }
            _ => {}
        }
        Ok(Open { name: attribute("name"), case })
    }
}
