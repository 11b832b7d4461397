//! A diff for the terminal, and the words that its other forms share.

use std::io::{self, Write};

use tracelock_core::text::{counted, listed};
use tracelock_history::{Change, EntityChange, FieldChange, Value};
use tracelock_report::terminal::{BAD, BOLD, DIM, GOOD, WARN, safe};

use super::{CaseChange, Diff, Move, Origin};

impl Origin {
    pub(super) fn describe(&self) -> String {
        let counts =
            format!("{}: {}, {}", self.name, counted(self.requirements, "requirement"), counted(self.cases, "case"));
        [counts].into_iter().chain(self.remarks.clone()).collect::<Vec<_>>().join("; ")
    }
}

impl Move {
    pub fn describe(&self) -> String {
        let [old, new] = [&self.old, &self.new].map(|it| it.as_deref().unwrap_or("none"));
        format!("{old} -> {new}")
    }
}

impl CaseChange {
    pub(super) fn describe(&self) -> String {
        let owners = |ids: &Vec<String>| if ids.is_empty() { "nobody".into() } else { listed(ids) };
        match (self.old.as_ref().map(owners), self.new.as_ref().map(owners)) {
            (Some(old), Some(new)) => format!("{old} -> {new}"),
            (None, new) => format!("entered, for {}", new.unwrap_or_default()),
            (Some(old), None) => format!("left, and was for {old}"),
        }
    }
}

impl Diff {
    /// `2 entities, 1 verdict and 3 cases changed; the bar is lowered in 1 place`.
    pub fn summary(&self) -> String {
        let of = |change| self.entities.iter().filter(|it| it.change == change).count();
        let others = [
            (self.verdicts.len(), "verdict"),
            (self.cases.len(), "case"),
            (self.locks.len(), "lock line"),
            (self.policy.len(), "setting"),
        ];
        let others = listed(others.into_iter().filter(|it| it.0 > 0).map(|(count, noun)| counted(count, noun)));
        let parts = [
            Some(format!(
                "In the model {} added, {} removed, {} modified",
                of(Change::Added),
                of(Change::Removed),
                of(Change::Modified)
            )),
            (!others.is_empty()).then(|| format!("{others} changed")),
            Some(match self.lowered.len() {
                0 => "the bar is not lowered".into(),
                count => format!("the bar is lowered in {}", counted(count, "place")),
            }),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}

/// Before and after. Of a list, only the items that one side lacks.
pub(super) fn sides(FieldChange { old, new }: &FieldChange) -> [String; 2] {
    let side = |own: &Option<Value>, other: &Option<Value>| match (own, other) {
        (None, _) => "none".into(),
        (Some(Value::Text(text)), _) => tracelock_core::model::words(text),
        (Some(Value::List(items)), Some(Value::List(others))) => {
            let others: foldhash::HashSet<_> = others.iter().collect();
            let differing: Vec<_> = items.iter().filter(|item| !others.contains(item)).map(String::as_str).collect();
            let kept = (differing.len() < items.len()).then_some("…");
            format!("[{}]", kept.into_iter().chain(differing).collect::<Vec<_>>().join(", "))
        }
        (Some(Value::List(items)), _) => format!("[{}]", items.join(", ")),
    };
    [side(old, new), side(new, old)]
}

/// With `in_full`, the fields of an entity that was added are shown too.
pub fn write_entity(out: &mut dyn Write, entity: &EntityChange, in_full: bool) -> io::Result<()> {
    let (style, sign) = match entity.change {
        Change::Added => (GOOD, '+'),
        Change::Removed => (BAD, '-'),
        Change::Modified => (WARN, '~'),
    };
    let title = format!("({}) {}", entity.kind, safe(&entity.title));
    writeln!(out, "{style}{sign} {}{style:#} {}", safe(&entity.id), title.trim_end())?;
    let is_shown = entity.change == Change::Modified || (in_full && entity.change == Change::Added);
    for (name, change) in entity.fields.iter().filter(|_| is_shown) {
        let [old, new] = sides(change);
        writeln!(out, "    {}: {} -> {}", safe(name), safe(&old), safe(&new))?;
    }
    Ok(())
}

/// The changed entities come first, and what matters most comes last, where a terminal leaves it in view.
pub fn write(out: &mut dyn Write, diff: &Diff) -> io::Result<()> {
    diff.entities.iter().try_for_each(|entity| write_entity(out, entity, false))?;
    let mut gap = if diff.entities.is_empty() { "" } else { "\n" };
    let mut section = |style, heading: &str, lines: Vec<(String, &[String])>| {
        if !lines.is_empty() {
            writeln!(out, "{}{style}{heading}{style:#} ({})", std::mem::replace(&mut gap, "\n"), lines.len())?;
        }
        lines.iter().try_for_each(|(line, details)| {
            writeln!(out, "  {}", safe(line))?;
            details.iter().try_for_each(|detail| writeln!(out, "    {DIM}{}{DIM:#}", safe(detail)))
        })
    };
    let plain = |line: String| (line, &[][..]);
    section(BOLD, "cases", diff.cases.iter().map(|it| plain(format!("{}: {}", it.case, it.describe()))).collect())?;
    section(BOLD, "locks", diff.locks.iter().map(|it| plain(it.describe())).collect())?;
    section(BOLD, "policy", diff.policy.iter().map(|it| plain(it.describe())).collect())?;
    let line =
        |it: &Move| format!("{}: {}{}", it.id, it.describe(), if it.lowered { ", by a lowered bar" } else { "" });
    section(BOLD, "verdicts", diff.verdicts.iter().map(|it| (line(it), &it.reasons[..])).collect())?;
    let lowered = diff.lowered.iter().map(|it| {
        plain(format!(
            "[{}] {}{}",
            it.kind,
            it.entity.as_ref().map(|id| format!("{id}: ")).unwrap_or_default(),
            it.message
        ))
    });
    section(BAD, "lowered bar", lowered.collect())
}

/// What was read, and how much has changed.
pub fn write_counts(out: &mut dyn Write, diff: &Diff) -> io::Result<()> {
    [&diff.old, &diff.new].iter().try_for_each(|origin| writeln!(out, "{}", safe(&origin.describe())))?;
    writeln!(out, "{}", diff.summary())
}
