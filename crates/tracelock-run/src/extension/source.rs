//! An extension as a source of units.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use super::{Extension, expected};
use crate::protocol::{Message, Reply, Request, Selection, Unit};

/// The locations and texts that a selector hits, or why it is invalid.
type Selected = Result<Vec<(String, String)>, String>;

impl Extension {
    /// One process answers all selectors. `load` is the host's resource loader, which takes an object like `source`.
    pub fn select(
        &self,
        source: &Value,
        selectors: &[&str],
        live: bool,
        load: &dyn Fn(&Value) -> Result<Vec<u8>, String>,
    ) -> Result<Vec<Selected>, String> {
        let request = Request::Select {
            source: source.clone(),
            selectors: selectors.iter().map(|&selector| selector.into()).collect(),
            directory: self.directory.to_string_lossy().into(),
            live,
        };
        self.ask(request, self.timeout, |talk| {
            // A short extension just crashes on a failed load, and the cause should not be lost.
            let mut failed_load: Option<String> = None;
            loop {
                let message = talk.receive().map_err(|why| match failed_load.take() {
                    Some(cause) if !why.contains(&cause) => format!("{cause}; then {why}"),
                    _ => why,
                });
                match message? {
                    Message::Load { source: changes } => {
                        let loaded = load(&varied(source, changes));
                        failed_load = loaded.as_ref().err().cloned();
                        talk.send(match loaded {
                            Ok(bytes) => Reply::Resource { path: talk.scratch.write("resource", &bytes)? },
                            Err(message) => Reply::Error { message },
                        })?;
                    }
                    Message::Selections { selections } => return checked(selections, selectors.len()),
                    _ => return Err(expected("`load` or `selections`")),
                }
            }
        })
    }
}

fn varied(source: &Value, changes: Map<String, Value>) -> Value {
    let mut fields = source.as_object().cloned().unwrap_or_default();
    fields.extend(changes);
    // The source's pin is for its own document. With it, every page would be read from the first page's snapshot.
    if fields.get("uri") != source.get("uri") {
        for key in ["sha256", "snapshot"] {
            fields.get_mut(key).filter(|value| Some(&**value) == source.get(key)).map(Value::take);
        }
    }
    fields.into()
}

fn checked(selections: Vec<Selection>, selectors: usize) -> Result<Vec<Selected>, String> {
    if selections.len() != selectors {
        return Err(format!("it gave {} selections for {selectors} selectors", selections.len()));
    }
    let mut texts = HashMap::new();
    for selection in &selections {
        let Selection::Found { units } = selection else { continue };
        for Unit { location, text } in units {
            if location.trim().is_empty() {
                return Err("it gave a unit without a location".into());
            }
            if texts.insert(location, text).is_some_and(|other| other != text) {
                return Err(format!("it gave two texts for the location `{location}`"));
            }
        }
    }
    let pairs = |selection| match selection {
        Selection::Invalid { error } => Err(error),
        Selection::Found { units } => {
            // Pages may overlap, and a unit counts once.
            let mut seen = HashSet::new();
            let distinct = units.into_iter().filter(|unit: &Unit| seen.insert(unit.location.clone()));
            Ok(distinct.map(|unit| (unit.location, unit.text)).collect())
        }
    };
    Ok(selections.into_iter().map(pairs).collect())
}
