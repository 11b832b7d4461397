//! Session logs: what a person saw when going through a scenario by hand.

use tracelock_core::evidence::{SkipReason, Status};
use tracelock_core::suggest::one_of;
use tracelock_core::{Text, label};
use tracelock_input::tree::{self, Node};

use super::records::read_measurements;
use super::{Format, Input};
use crate::collector::Collector;
use crate::document::{self, Document};
use crate::error::ReadError;
use crate::observation::Observation;
use crate::probe::Probe;

const KEYS: &[&str] = &["testCase", "scenario", "steps", "result", "timestamp"];

pub struct SessionLog;

impl Format for SessionLog {
    fn name(&self) -> &'static str {
        "session-log"
    }

    fn suffixes(&self) -> &'static [&'static str] {
        &[".json"]
    }

    fn recognises(&self, probe: &Probe) -> bool {
        probe.starts_with('[')
            && probe.has_key("testCase")
            && probe.has_key("result")
            && !probe.has_key("verdict")
            && !probe.name.ends_with(".rr.json")
    }

    fn read(&self, input: Input, out: &mut Collector) -> Result<(), ReadError> {
        let place = out.own_place(label::RECORD, self.name());
        document::read(input, |document, root| {
            let records: Vec<Node> = root.items().into_iter().flatten().collect();
            if records.is_empty() {
                return Err(document.fail(root, "a session log is a list of one record or more"));
            }
            document.each_record(
                &records,
                |record, _| read_record(document, record),
                |(case, time)| {
                    time.iter().for_each(|time| out.dated(time));
                    out.add(place, case);
                },
            )
        })
    }
}

fn read_record(document: Document, record: Node) -> Result<(Observation, Option<Text>), ReadError> {
    let entries = document.mapping(record, "a record")?;
    document.check_for_slips(&entries, KEYS)?;
    let required = |key| document.required(record, &entries, key);
    let mut case = Observation::new(required("testCase")?, required("scenario")?);
    case.label([required("testCase")?]);
    case.facts.names_test = true;
    if tree::get(&entries, "steps").and_then(|steps| steps.items()?.next()).is_none() {
        return Err(document.fail(record, "a record has no `steps`; list what was done"));
    }
    match required("result")? {
        "pass" => {}
        "fail" => case.worsen(Status::Failed, ""),
        "unknown" => case.skip(SkipReason::Inconclusive, ""),
        other => {
            return Err(document
                .fail(record, format!("`{other}` is not a result; {}", one_of(other, ["pass", "fail", "unknown"]))));
        }
    }
    read_measurements(document, &entries, &mut case)?;
    Ok((case, document.text(&entries, "timestamp")?.map(Text::from)))
}
