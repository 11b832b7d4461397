//! `<stem>.rrtrace.jsonl`: the tags of Rust tests, which libtest's output has no place for.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use foldhash::HashMap;
use serde_json::Value;

use crate::collector::Collector;
use crate::error::ReadError;
use crate::lines::Lines;
use crate::observation::{Observation, Properties};

/// The properties of each test, by its name.
#[derive(Default)]
pub struct Traces(HashMap<String, Vec<(String, String)>>);

impl Traces {
    pub const SUFFIX: &str = ".rrtrace.jsonl";

    /// Those beside `report`, if there are any.
    pub fn beside(report: &Path, out: &mut Collector) -> Result<Self, ReadError> {
        let mut traces = Self::default();
        let name = report.file_name().unwrap_or_default().to_string_lossy();
        let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
        let mut paths = [stem, stem.trim_end_matches(".libtest")]
            .into_iter()
            .map(|stem| report.with_file_name([stem, Self::SUFFIX].concat()));
        let Some(path) = paths.find(|path| path.exists()) else { return Ok(traces) };
        let mut bad_lines = 0;
        Lines::read(File::open(&path)?, |line| {
            bad_lines += usize::from(!line.trim().is_empty() && traces.add(line).is_none())
        })?;
        if bad_lines > 0 {
            out.remark(&ReadError::new(format!("lines of its {} file that are no traces: {bad_lines}", Self::SUFFIX)));
        }
        Ok(traces)
    }

    fn add(&mut self, line: &str) -> Option<()> {
        let fields: BTreeMap<String, Value> = serde_json::from_str(line).ok()?;
        let properties = self.0.entry(fields.get("test")?.as_str()?.into()).or_default();
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        for (key, value) in &fields {
            match value {
                Value::Array(ids) => properties.extend(ids.iter().map(|id| (key.clone(), text(id)))),
                Value::Object(stamps) => {
                    properties.extend(stamps.iter().map(|(name, value)| (format!("{key}.{name}"), text(value))))
                }
                Value::Null => {}
                value => properties.push((key.clone(), text(value))),
            }
        }
        Some(())
    }

    pub(super) fn apply(&self, test: &str, case: &mut Observation, wanted: Properties) {
        self.0.get(test).into_iter().flatten().for_each(|(name, value)| case.set_property(name, value, wanted));
    }
}
