//! The lines that cargo prints around its test binaries.

use tracelock_core::Text;

use super::{Binary, binary_in_file_name, binary_in_nextest_id};

/// No binary's name has a dash, so this ending cannot be mistaken for one.
pub(super) const DOCTESTS: &str = "-doctests";

/// Follows which binary is running, and whether cargo and its binaries tell the same story.
#[derive(Default)]
pub struct Cargo {
    pub binaries: Vec<Binary>,
    /// The name of the binary that was last announced, and that of its executable.
    current: Option<(Text, Option<Text>)>,
    /// How many binaries there were when the current one was announced.
    announced_at: usize,
    /// The line after which more should have come, if nothing has.
    unanswered: Option<String>,
}

impl Cargo {
    /// The binary that `line` announces, and its executable.
    pub fn announcement(line: &str) -> Option<(Text, Option<Text>)> {
        let line = line.trim();
        if let Some(library) = line.strip_prefix("Doc-tests ").filter(|name| !name.contains(' ')) {
            return Some((binary_in_nextest_id(library) + DOCTESTS, None));
        }
        let command = line.strip_prefix("Running ")?;
        let path = match command.strip_prefix('`') {
            Some(verbose) => verbose.split([' ', '`']).find(|word| !word.contains('='))?,
            None => command.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (")).map_or(command, |(_, path)| path),
        };
        let file = path.rsplit(['/', '\\']).next()?.split('.').next()?;
        Some((binary_in_file_name(file)?, Some(file.into())))
    }

    /// Takes in a line that is not part of a binary's results.
    pub fn line(&mut self, line: &str, number: u64) {
        let line = line.trim();
        if line.is_empty() {
            return;
        }
        let starts = ["Running ", "Doc-tests ", "running ", "{"];
        let may_be_cut = starts.iter().any(|start| start.starts_with(line) || line.starts_with(start));
        self.unanswered =
            may_be_cut.then(|| format!("the file is cut off after line {number}, where more tests begin"));
        if let Some(binary) = Self::announcement(line) {
            (self.current, self.announced_at) = (Some(binary), self.binaries.len());
        } else if ["error: test failed", "error: doctest failed", "error: could not compile"]
            .iter()
            .any(|start| line.starts_with(start))
        {
            let shown = |binary: &Binary| {
                binary.broke_off.is_some() || binary.tests.iter().any(|test| test.status.is_none_or(|s| s.is_failure()))
            };
            if !self.binaries[self.announced_at..].iter().any(shown)
                && (self.current.is_some() || !self.binaries.is_empty())
            {
                self.add(Binary {
                    broke_off: Some(format!("line {number} says `{line}`, but no test shows why")),
                    ..Binary::default()
                });
            }
        }
    }

    /// Takes in a line that is whole and says nothing about tests.
    pub fn other_record(&mut self) {
        self.unanswered = None;
    }

    pub fn add(&mut self, binary: Binary) {
        self.unanswered = None;
        let (name, file) = self.current.clone().unzip();
        self.binaries.push(Binary { name, file: file.flatten(), ..binary });
    }

    pub fn finish(mut self) -> Vec<Binary> {
        if let Some(why) = self.unanswered.take().filter(|_| !self.binaries.is_empty()) {
            self.add(Binary { broke_off: Some(why), ..Binary::default() });
        }
        self.binaries
    }
}
