//! What the locks and the baseline of two versions of a project hold.

use tracelock_core::key;
use tracelock_core::text::listed;
use tracelock_project::Loaded;

use super::side::Facts;

pub const BASELINE: &str = "baseline ";

/// Without the targets that are the same in `other`, since a lock is large and little of it changes.
pub fn facts(own: &Loaded, other: &Loaded) -> Facts {
    let mut facts = Facts::new();
    if let Some(lock) = own.lock() {
        let theirs =
            |label: &str| other.lock().and_then(|it| it.content.target(label)).map_or(&[][..], |it| &it.entries);
        for target in &lock.content.targets {
            let (entries, others) = (&target.entries, theirs(&target.label));
            let is_same = entries.len() == others.len()
                && entries.iter().zip(others).all(|(a, b)| (&a.path, &a.owners) == (&b.path, &b.owners));
            let changed = entries.iter().filter(|_| !is_same);
            facts.extend(changed.map(|it| (key::join(&target.label, &it.path), listed(&it.owners))));
        }
        let texts = lock.content.texts.iter().flatten();
        facts.extend(texts.map(|text| (format!("text of {}", text.id), text.fingerprint.to_string()[..8].into())));
    }
    for covered in own.options.components.iter().flat_map(|component| &component.locked) {
        facts.insert(format!("covered text of {}", covered.id), format!("{} {}", covered.version, covered.description));
        facts.extend(covered.tests.iter().map(|test| (format!("{} for {}", test.uid, covered.id), "locked".into())));
    }
    for (_, line) in own.options.baseline.iter().flat_map(|baseline| baseline.lines()) {
        facts.insert(format!("{BASELINE}{}", line.replace('\t', " ")), "accepted".into());
    }
    facts
}
