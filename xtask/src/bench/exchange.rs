//! First imports of 10,000 requirements, against Python libraries that only read the same files.

use std::fmt::Write;

use super::measure::Job;
use super::{Session, row};

const REQUIREMENTS: usize = 10_000;
const WORDS: [&str; 12] =
    ["pump", "alarm", "stop", "within", "dose", "sensor", "report", "limit", "door", "rate", "battery", "display"];
const REQIF: &str = "import sys; from reqif.parser import ReqIFParser; ReqIFParser.parse(sys.argv[1])";
const OPENPYXL: &str =
    "import sys, openpyxl; [list(sheet.values) for sheet in openpyxl.load_workbook(sys.argv[1], read_only=True)]";
/// Leaves what a customer's workbook has: one sheet, and none of the columns that an export works out.
const PLAIN_WORKBOOK: &str = "import csv, openpyxl; book = openpyxl.Workbook(); \
    [book.active.append(row) for row in csv.reader(open('source.csv'))]; book.save('source.xlsx')";

impl Session {
    pub(super) fn exchange(&self) -> anyhow::Result<()> {
        let directory = self.scratch.path().join("exchange");
        std::fs::create_dir_all(&directory)?;
        std::fs::write(directory.join("source.csv"), sheet(self.bench.seed)?)?;
        let python = |script: &str, file: &str| Job::new(&directory, "python3", ["-c", script, file]);
        python(PLAIN_WORKBOOK, "").run()?;
        self.tracelock(&directory, "import source.csv --out model").run()?;
        self.tracelock(&directory, "export --model model --out source.reqif").run()?;

        for (file, script, library, limit) in
            [("source.reqif", REQIF, "reqif", 0.05), ("source.xlsx", OPENPYXL, "openpyxl, read-only", 0.2)]
        {
            // Each round is a first import, and pays for clearing up the last.
            let line = format!("rm -rf fresh && exec \"$0\" import {file} --out fresh");
            let import = Job::new(&directory, "sh", ["-c".as_ref(), line.as_ref(), self.binary.as_os_str()]);
            let again = self.tracelock(&directory, &format!("import {file} --out model"));
            let [ours, again, theirs] = self.time([import, again, python(script, file)])?;
            row(&format!("`import {file}`, 10,000"), ours, library, theirs, Some(limit));
            row("The same again, with no change", again, library, theirs, None);
        }
        Ok(())
    }
}

fn sheet(seed: u64) -> Result<String, std::fmt::Error> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut text = String::from("ID,Title,Description,Parent,Status,Owner,Priority,Source,Author,Date\n");
    for number in 1..=REQUIREMENTS {
        let mut words = |count| (0..count).map(|_| WORDS[random.usize(..WORDS.len())]).collect::<Vec<_>>().join(" ");
        let (title, description, source) = (words(5), words(25), words(2));
        let parent = if number > 10 { format!("REQ-{}", number / 10) } else { String::new() };
        let (team, priority, day) = (random.u8(1..9), random.u8(1..4), random.u8(10..29));
        writeln!(
            text,
            "REQ-{number},{title},The device shall {description}.,{parent},Approved,team {team},P{priority},{source},\
             author {team},2026-01-{day}"
        )?;
    }
    Ok(text)
}
