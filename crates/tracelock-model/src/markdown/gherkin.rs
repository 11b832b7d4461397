//! The scenarios of a Gherkin block.
//!
//! Gherkin is told apart line by line, and only titles and examples matter here. English blocks are read that way,
//! which also takes the fragments and free-form steps that specifications hold. Other languages go to the library.

use tracelock_core::selector::Scenario;
use tracelock_core::text::nfc;

#[derive(Default)]
pub(super) struct Block {
    pub has_feature: bool,
    pub scenarios: Vec<Parsed>,
}

pub(super) struct Parsed {
    /// From the start of the block.
    pub offset: usize,
    pub scenario: Scenario,
    pub lacks_examples: bool,
}

impl Parsed {
    fn new(offset: usize, title: &str, is_outline: bool) -> Self {
        Self {
            offset,
            scenario: Scenario { title: nfc(title.trim()).into(), rows: Vec::new() },
            lacks_examples: is_outline,
        }
    }

    fn add_row(&mut self, header: &[String], row: &[String]) {
        if self.scenario.title.contains('<') {
            let fill = |title: String, (name, value): (&String, &String)| title.replace(&format!("<{name}>"), value);
            let title = header.iter().zip(row).fold(self.scenario.title.to_string(), fill);
            self.scenario.rows.push(nfc(&title).into());
        }
    }
}

/// `block` starts with its opening fence. The error says why it cannot be parsed.
pub(super) fn parse(block: &str) -> Result<Block, String> {
    let lines = block.split_inclusive('\n').scan(0, |start, line| {
        // A block may stand in a quotation.
        let content = line.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        *start += line.len();
        Some((*start - content.len(), content.trim_end()))
    });
    let mut lines = lines.skip(1).filter(|(_, line)| !line.is_empty()).peekable();
    let language = lines
        .peek()
        .and_then(|(_, line)| line.strip_prefix('#')?.trim().strip_prefix("language")?.trim().strip_prefix(':'));
    match language.map(str::trim).filter(|language| *language != "en") {
        None => Ok(in_english(lines)),
        Some(language) => in_language(language, lines.skip(1).collect()),
    }
}

fn in_english<'b>(lines: impl Iterator<Item = (usize, &'b str)>) -> Block {
    let mut block = Block::default();
    // The header of the examples is `Some` and empty between `Examples:` and its first row.
    let (mut doc_string, mut header) = (None, None::<Vec<String>>);
    for (offset, line) in lines {
        if let Some(fence) = doc_string {
            doc_string = Some(fence).filter(|fence| !line.starts_with(fence));
            continue;
        }
        let is_open = |fence: &&str| line.strip_prefix(fence).is_some_and(|rest| !rest.ends_with(fence));
        doc_string = ["\"\"\"", "```"].into_iter().find(is_open);
        match (line.split_once(':'), &mut header, block.scenarios.last_mut()) {
            (Some(("Feature" | "Business Need" | "Ability", _)), ..) => block.has_feature = true,
            (Some((keyword @ ("Scenario" | "Example" | "Scenario Outline" | "Scenario Template"), title)), ..) => {
                block.scenarios.push(Parsed::new(offset, title, keyword.contains(' ')));
                header = None;
            }
            (Some(("Rule" | "Background", _)), ..) => header = None,
            (Some(("Examples" | "Scenarios", _)), _, Some(last)) => {
                (last.lacks_examples, header) = (false, Some(Vec::new()))
            }
            (_, Some(header), Some(last)) if line.starts_with('|') => match header.is_empty() {
                true => *header = cells(line),
                false => last.add_row(header, &cells(line)),
            },
            _ => {}
        }
    }
    block
}

fn cells(row: &str) -> Vec<String> {
    let (mut cells, mut cell, mut chars) = (Vec::new(), String::new(), row.chars().skip(1));
    while let Some(c) = chars.next() {
        match c {
            '|' => cells.push(std::mem::take(&mut cell).trim().into()),
            '\\' => match chars.next() {
                Some('n') => cell.push('\n'),
                Some(escaped @ ('|' | '\\')) => cell.push(escaped),
                other => cell.extend(['\\'].into_iter().chain(other)),
            },
            _ => cell.push(c),
        }
    }
    cells
}

fn in_language(language: &str, mut lines: Vec<(usize, &str)>) -> Result<Block, String> {
    let environment =
        gherkin::GherkinEnv::new(language).map_err(|_| format!("`{language}` is not a language of Gherkin"))?;
    lines.pop_if(|(_, line)| line.starts_with(['`', '~']));
    let text: String = lines.iter().flat_map(|(_, line)| [line, "\n"]).collect();
    let feature = gherkin::Feature::parse(text, environment).map_err(|error| error.to_string())?;
    let scenarios = feature.scenarios.iter().chain(feature.rules.iter().flat_map(|rule| &rule.scenarios));
    let parsed = scenarios.map(|scenario| {
        let offset = lines.get(scenario.position.line.saturating_sub(1)).map_or(0, |(offset, _)| *offset);
        let mut parsed = Parsed::new(offset, &scenario.name, false);
        for (header, rows) in scenario.examples.iter().filter_map(|it| it.table.as_ref()?.rows.split_first()) {
            rows.iter().for_each(|row| parsed.add_row(header, row));
        }
        parsed
    });
    Ok(Block { has_feature: true, scenarios: parsed.collect() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn english_is_read_as_the_library_reads_it() {
        let block = r#"```gherkin
            @fast
            Feature: Doses
              # Scenario: in a comment
              Background:
                Given a pump
              Scenario: Plain: with a colon
                Given a log
                  """
                  Scenario: in a doc string
                  """
                And a table
                  | Scenario: in a table |
              Rule: Limits
                Example: Short
                  Then it stops
                Scenario Outline: Stops at <rate> <unit>
                  When it runs at <rate>
                  Examples: Slow
                    | rate | unit  |
                    | 1    | a \| b |
                  Examples:
                    | rate | unit |
                    | 9    | mL   |
            ```"#;
        let scenarios = |block: &str| -> Vec<_> {
            parse(block).unwrap().scenarios.into_iter().map(|parsed| parsed.scenario).collect()
        };
        let own = scenarios(block);
        assert_eq!(
            own.iter().map(|it| &*it.title).collect::<Vec<_>>(),
            ["Plain: with a colon", "Short", "Stops at <rate> <unit>"]
        );
        assert_eq!(own[2].rows, ["Stops at 1 a | b".into(), "Stops at 9 mL".into()]);
        let lines = block.lines().skip(1).map(|line| (0, line.trim())).collect();
        let theirs: Vec<_> = in_language("en", lines).unwrap().scenarios.into_iter().map(|it| it.scenario).collect();
        assert_eq!(own, theirs);
    }
}
