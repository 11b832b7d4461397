//! What locking changes.

use std::io::{self, Write};

use tracelock_core::key;
use tracelock_core::lock::{Change, Kept};
use tracelock_core::text::listed;

use super::{BAD, GOOD, WARN, safe};

/// One line each: `+` added, `-` removed, `~` changed, `!` no longer there but kept. At most `limit` of each sign.
pub fn write_changes(out: &mut dyn Write, changes: &[Change], kept: &[Kept], limit: usize) -> io::Result<()> {
    let mut counts = [('+', GOOD, 0), ('-', BAD, 0), ('~', WARN, 0), ('!', WARN, 0)];
    let mut line = |sign: usize, text: &dyn Fn() -> String| {
        let (sign, style, count) = &mut counts[sign];
        *count += 1;
        if *count > limit { Ok(()) } else { writeln!(out, "{style}{sign}{style:#} {}", safe(&text())) }
    };
    for change in changes {
        match change {
            Change::Case { key, before, after } if before.is_empty() => {
                line(0, &|| format!("{key}: {}", listed(after)))
            }
            Change::Case { key, before, after } if after.is_empty() => {
                line(1, &|| format!("{key}: {}", listed(before)))
            }
            Change::Case { key, before, after } => {
                line(2, &|| format!("{key}: {} -> {}", listed(before), listed(after)))
            }
            Change::Text { id, before, after } => {
                line(if !before { 0 } else { 1 + usize::from(*after) }, &|| format!("the text of {id}"))
            }
        }?;
    }
    for Kept { target, entry, target_ran } in kept {
        let why = if *target_ran { "no longer in its set" } else { "no longer claimed, and its target did not run" };
        line(3, &|| format!("{}: {} (kept; {why})", key::join(target, &entry.path), listed(&entry.owners)))?;
    }
    let more = counts.iter().filter(|(_, _, count)| *count > limit);
    more.into_iter().try_for_each(|(sign, _, count)| writeln!(out, "{sign} … and {} more", count - limit))
}
