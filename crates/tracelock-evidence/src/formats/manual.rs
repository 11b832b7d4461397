//! The sheet that `export --manual` writes, once a tester has filled it in. Each row is a record.

use std::collections::BTreeMap;
use std::io::Read;

use jiff::Timestamp;
use jiff::civil::Date;
use tracelock_core::evidence::{Provenance, Status};
use tracelock_core::model::Fingerprint;
use tracelock_core::{Text, label};
use tracelock_input::sheet::{self, Row, Sheet, squashed};
use tracelock_input::text;

use super::records::{BadVerdict, apply_verdict};
use super::{Format, Input};
use crate::collector::{Collector, Place, Repeats};
use crate::error::ReadError;
use crate::observation::Observation;
use crate::probe::Probe;
use crate::time;

const REQUIRED: [&str; 5] = ["test", "fingerprint", "verdict", "tester", "date"];

pub struct ManualSheet;

fn has(cells: &[String], name: &str) -> bool {
    cells.iter().any(|cell| squashed(cell) == name)
}

/// Any header with a few of the columns is taken for ours, so that a renamed one is an error and hides no failure.
fn score(cells: &[String]) -> usize {
    let found = REQUIRED.iter().filter(|name| has(cells, name)).count();
    if found + 1 >= REQUIRED.len() || (found > 1 && has(cells, "fingerprint")) { found } else { 0 }
}

/// Beside a sheet of ours, a tab that a tester has added takes less.
fn score_of_tab(cells: &[String]) -> usize {
    score(cells).max(usize::from(has(cells, "test") && (has(cells, "verdict") || has(cells, "result"))))
}

impl Format for ManualSheet {
    fn name(&self) -> &'static str {
        "manual-sheet"
    }

    /// Most spreadsheets that lie beside results are something else.
    fn suffixes(&self) -> &'static [&'static str] {
        &[".manual.xlsx", ".manual.csv"]
    }

    fn recognises(&self, probe: &Probe) -> bool {
        let has_header = |sheets: Vec<Sheet>| sheets.iter().any(|sheet| sheet.header(&score).is_some());
        let sheets = |bytes| sheet::read(bytes, &probe.name, &score);
        match () {
            // Excel keeps such a file beside a workbook that is open.
            _ if probe.name.starts_with("~$") => false,
            _ if probe.has_suffix_of(self) => true,
            // One that cannot be opened may have held a failure.
            _ if sheet::is_workbook(&probe.name) => {
                text::read_bytes(&probe.file.path, &probe.name).and_then(sheets).map_or(true, has_header)
            }
            _ if sheet::has_sheet_name(&probe.name) => probe
                .head
                .lines()
                .any(|line| score(&line.split([',', ';', '\t', '|']).map(String::from).collect::<Vec<_>>()) > 0),
            _ => false,
        }
    }

    fn read(&self, input: Input, out: &mut Collector) -> Result<(), ReadError> {
        let mut bytes = Vec::new();
        input.bytes.take(text::MAX_SIZE).read_to_end(&mut bytes)?;
        let name = out.file_name().rsplit_once('.').map_or(out.file_name(), |(stem, _)| stem);
        let name = Text::from(name.strip_suffix(".manual").unwrap_or(name));
        // Rows get sorted, so their order tells nothing of retries.
        let place = Place { repeats: Repeats::Duplicates, ..out.own_place(label::RECORD, &name) };
        let mut texts = BTreeMap::new();
        for sheet in sheet::read(bytes, &input.file.shown, &score)? {
            let Some(start) = sheet.header(&score_of_tab) else { continue };
            let header = &sheet.rows[start];
            let fail = |row: &Row, cause: String| match sheet.name.as_str() {
                "" => ReadError { cause, position: (row.number, 1) },
                name => ReadError::new(format!("row {} of `{name}`: {cause}", row.number)),
            };
            let names: Vec<_> = header.cells.iter().map(|cell| squashed(cell)).collect();
            if let Some(name) = REQUIRED.iter().find(|name| names.iter().filter(|it| it == name).count() != 1) {
                return Err(fail(header, format!("there must be exactly one column `{name}`; restore the header")));
            }
            for row in sheet.rows[start + 1..].iter().filter(|row| row.cells != header.cells) {
                if sheet.overflows(header, row) {
                    return Err(fail(row, "the row has more cells than the header; put its text in quotes".into()));
                }
                let cell = |name: &str| names.iter().position(|it| it == name).map_or("", |column| row.cell(column));
                // A heading or a signature line.
                if cell("verdict").is_empty() && cell("fingerprint").is_empty() {
                    continue;
                }
                let case = read_row(&cell, out, &mut texts).map_err(|cause| fail(row, cause))?;
                let says_failure = |it: &&String| matches!(it.to_lowercase().as_str(), "fail" | "failed");
                if let Some(word) = row.filled().find(says_failure).filter(|_| case.status == Status::Passed) {
                    return Err(fail(
                        row,
                        format!("{} passes, but another cell says `{word}`; keep one verdict", case.path),
                    ));
                }
                out.add(place, case);
            }
        }
        if out.mark() == 0 {
            return Err(ReadError::new("it has no row of a manual test; write one with `tracelock export --manual`"));
        }
        out.tested(texts.into_iter().collect());
        Ok(())
    }
}

/// `texts` gets what each pass was of. An id that two rows disagree on gets a fingerprint that no text has.
fn read_row<'r>(
    cell: &dyn Fn(&str) -> &'r str,
    out: &mut Collector,
    texts: &mut BTreeMap<Text, Fingerprint>,
) -> Result<Observation, String> {
    let (test, requirement) = (cell("test"), cell("requirement"));
    let mut case = Observation::new("", if test.is_empty() { requirement } else { test });
    match (test, requirement) {
        ("", "") => return Err("the row names neither a test nor a requirement; restore it".into()),
        ("", _) => case.set_property("requirement", requirement, out.properties()),
        _ => {
            case.label([test]);
            case.facts.names_test = true;
        }
    }
    let filled = |name| Some(cell(name)).filter(|text| !text.is_empty());
    let verdict = filled("verdict").unwrap_or("not-run").replace(' ', "-");
    apply_verdict(&mut case, &verdict, cell("comment"), filled("comment")).map_err(|problem| match problem {
        BadVerdict::Unknown(problem) => problem,
        BadVerdict::WaivedWithoutReason => "the test is waived without a reason; give one under `Comment`".into(),
    })?;

    // L1 to L5 are the test case's own, and the model says what they provide.
    if !matches!(cell("level").as_bytes(), [b'L' | b'l', b'1'..=b'5']) {
        case.set_property("level", cell("level"), out.properties());
    }
    for stamp in cell("build").split([',', ';', '\n']).filter(|stamp| !stamp.trim().is_empty()) {
        let pair = stamp.split_once('=').map(|(key, value)| (key.trim(), value.trim()));
        let (key, value) = pair
            .filter(|(key, value)| !key.is_empty() && !value.is_empty())
            .ok_or_else(|| format!("the build `{stamp}` is not KEY=VALUE; write it like version=1.4.0"))?;
        case.facts.stamp(key, value);
    }
    (case.facts.rig, case.facts.configuration) =
        (filled("rig").map(Into::into), filled("configuration").map(Into::into));
    if let Some(tester) = filled("tester") {
        let provenance = Provenance { operator: Some(tester.into()), ..Provenance::default() };
        case.detail.get_or_insert_default().provenance = Some(Box::new(provenance));
    }
    if let Some(date) = filled("date") {
        out.dated(&day(date)?);
    }
    if case.status == Status::Passed {
        if matches!(squashed(cell("tester")).trim_start_matches('#'), "" | "na" | "tbd") || cell("date").is_empty() {
            return Err(format!("{} passes without a tester or a date; fill in both", case.path));
        }
        let damaged = || format!("the fingerprint of {} is missing or damaged; export the sheet again", case.path);
        for (id, fingerprint) in fingerprints(cell("fingerprint")).ok_or_else(damaged)? {
            let known = texts.entry(id).or_insert(fingerprint);
            *known = if *known == fingerprint { fingerprint } else { Fingerprint::default() };
        }
    }
    Ok(case)
}

/// `written` in the form that records have. A spreadsheet may save a date in its own locale's way.
fn day(written: &str) -> Result<String, String> {
    let local = ["%d.%m.%Y", "%Y/%m/%d", "%d %b %Y"].iter().find_map(|form| Date::strptime(form, written).ok());
    let text = local.map_or(written.into(), |date| date.to_string());
    match time::parse(&text).filter(|time| time.as_second() > time::YEAR_2000) {
        None => Err(format!("`{written}` is not a date that can be read one way only; write it like 2026-10-01")),
        Some(time) if time.duration_since(Timestamp::now()).as_hours() > 24 => {
            Err(format!("`{written}` is in the future; correct it"))
        }
        Some(_) => Ok(text),
    }
}

/// `TC-1=…, REQ-1=…`
fn fingerprints(cell: &str) -> Option<Vec<(Text, Fingerprint)>> {
    let pair = |text: &str| {
        let (id, digits) = text.trim().rsplit_once('=')?;
        Some((id.into(), Fingerprint::parse(digits)?))
    };
    cell.split(',').map(pair).collect()
}
