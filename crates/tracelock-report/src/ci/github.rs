//! GitHub Actions' workflow commands.

use std::io::{self, Write};

use foldhash::HashMap;
use tracelock_core::findings::Severity;

use super::Remark;
use crate::terminal::safe;

/// On one line, so that nothing in it can start a command of its own.
fn data(text: &str) -> String {
    text.lines().map(|line| safe(line).replace('%', "%25")).collect::<Vec<_>>().join("%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// Writes at most `limit` remarks of each code, and says how many more there are.
pub fn write(out: &mut dyn Write, remarks: &[Remark], limit: usize) -> io::Result<()> {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    for remark in remarks {
        if *counts.entry(remark.code).and_modify(|count| *count += 1).or_insert(1) > limit {
            continue;
        }
        let level = if remark.severity == Severity::Info { "notice" } else { remark.severity.name() };
        write!(out, "::{level} ")?;
        if let Some(place) = &remark.place {
            write!(out, "file={},", property(&place.file))?;
            for (name, number) in [("line", place.line), ("col", place.column)].iter().take_while(|it| it.1 > 0) {
                write!(out, "{name}={number},")?;
            }
        }
        writeln!(out, "title=tracelock {}::{}", property(remark.code), data(&remark.text()))?;
    }
    crate::findings::write_left_out(out, counts, limit)
}
