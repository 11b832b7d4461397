//! A diff as a comment on a pull request: the worst first, and short enough for a host to take.

use std::borrow::Cow;
use std::io::{self, Write};

use tracelock_core::text::first_line;
use tracelock_history::Change;
use tracelock_report::markdown::{escape, table};

use super::text::sides;
use super::{Diff, FactChange};

/// GitHub takes 65,536 characters in a comment, and there are six tables.
const TABLE_LENGTH: usize = 8000;
const CELL_LENGTH: usize = 400;

pub fn write(out: &mut dyn Write, diff: &Diff) -> io::Result<()> {
    writeln!(out, "# What this change does to the evidence\n")?;
    let mark = if diff.lowered.is_empty() { "" } else { "**" };
    writeln!(out, "{mark}{}.{mark}\n", diff.summary())?;
    writeln!(out, "- From {}\n- To {}", escape(&diff.old.describe()), escape(&diff.new.describe()))?;

    let rows = diff
        .lowered
        .iter()
        .map(|it| [it.entity.clone().unwrap_or("all".into()), it.kind.to_string(), it.message.clone()]);
    capped(out, "Lowered bar", ["For", "Kind", "What"], rows.collect())?;
    let mut verdicts: Vec<_> = diff.verdicts.iter().collect();
    verdicts.sort_by_key(|it| (!it.lowered, it.old.is_none() || it.new.is_none(), it.improved));
    let rows = verdicts.into_iter().map(|it| {
        let moved = it.describe().replace("->", "→") + if it.lowered { ", by a lowered bar" } else { "" };
        [it.id.clone(), it.title.clone(), moved, it.reasons.join("; ").replace(" -> ", " → ")]
    });
    capped(out, "Verdicts", ["Id", "Title", "Verdict", "Why"], rows.collect())?;
    let rows = diff.entities.iter().flat_map(|it| match it.change {
        Change::Added => vec![[it.id.clone(), format!("new {}", it.kind), String::new(), it.title.clone()]],
        Change::Removed => vec![[it.id.clone(), format!("removed {}", it.kind), it.title.clone(), String::new()]],
        Change::Modified => {
            let fields = it.fields.iter().map(|(name, change)| (name.clone(), sides(change)));
            fields.map(|(name, [old, new])| [it.id.clone(), name, old, new]).collect()
        }
    });
    capped(out, "Model", ["Id", "Change", "Before", "After"], rows.collect())?;
    let facts = |changes: &[FactChange]| {
        let row = |it: &FactChange| {
            [Some(&it.name), it.old.as_ref(), it.new.as_ref()].map(|it| it.cloned().unwrap_or_default())
        };
        changes.iter().map(row).collect()
    };
    capped(out, "Policy", ["Setting", "Before", "After"], facts(&diff.policy))?;
    let rows = diff.cases.iter().map(|it| [it.case.clone(), it.describe().replace(" -> ", " → ")]);
    capped(out, "Cases", ["Case", "Owner"], rows.collect())?;
    capped(out, "Locks", ["Line", "Before", "After"], facts(&diff.locks))
}

fn capped<const N: usize>(
    out: &mut dyn Write,
    heading: &str,
    columns: [&str; N],
    rows: Vec<[String; N]>,
) -> io::Result<()> {
    let short = |cell: &String| match first_line(cell, CELL_LENGTH) {
        start if start.len() < cell.trim().len() => Cow::from(format!("{start} …")),
        _ => cell.clone().into(),
    };
    let mut length = 0;
    let fitting = rows.iter().map(|row| row.each_ref().map(short)).take_while(|row| {
        length += row.iter().map(|cell| escape(cell).len() + 3).sum::<usize>();
        length <= TABLE_LENGTH
    });
    let shown: Vec<_> = fitting.collect();
    let more = rows.len() - shown.len();
    table(out, &format!("{heading} ({})", rows.len()), columns, shown.into_iter())?;
    if more > 0 { writeln!(out, "\n… and {more} more; `tracelock diff` shows all.") } else { Ok(()) }
}
