//! The scenarios of a Gherkin block.
//!
//! Gherkin is told apart line by line, and only titles and examples matter here. English blocks are read that way,
//! which also takes the fragments and free-form steps that specifications hold. Other languages go to the library.

use tracelock_core::selector::Scenario;
use tracelock_core::text::nfc;
use tracelock_core::{Text, suggest};

#[derive(Default)]
pub(super) struct Block {
    pub has_feature: bool,
    pub scenarios: Vec<Parsed>,
}

pub(super) struct Parsed {
    /// From the start of the block.
    pub offset: usize,
    pub title: Text,
    /// The title of each row of its examples.
    rows: Vec<Text>,
    pub lacks_examples: bool,
}

/// Where in the block, and why, it cannot be parsed.
pub(super) type Fault = (usize, String);

/// A language other than English, and its word for `Feature` once a block has shown that.
#[derive(Default)]
pub(super) struct Language(Option<(String, Option<String>)>);

impl Parsed {
    fn new(offset: usize, title: &str, is_outline: bool) -> Self {
        Self { offset, title: nfc(title.trim()).into(), rows: Vec::new(), lacks_examples: is_outline }
    }

    fn add_row(&mut self, header: &[String], row: &[String]) {
        let fill = |title: String, (name, value): (&String, &String)| title.replace(&format!("<{name}>"), value);
        self.rows.push(nfc(&header.iter().zip(row).fold(self.title.to_string(), fill)).into());
    }

    /// One for each row, or itself.
    pub fn scenarios(&self) -> impl Iterator<Item = Scenario> {
        let rows = self.rows.iter().zip(1..).map(|(name, number)| Scenario::new(name, Some((&self.title, number))));
        rows.chain(self.rows.is_empty().then(|| Scenario::new(&self.title, None)))
    }
}

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.split_inclusive('\n').scan(0, |start, line| {
        // A block may stand in a quotation.
        let content = line.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        *start += line.len();
        Some((*start - content.len(), content.trim_end()))
    });
    lines.filter(|(_, line)| !line.is_empty())
}

/// `block` has its fences. It is in the `language` of the block before it, unless it names one.
pub(super) fn parse(block: &str, language: &mut Language) -> Result<Block, Fault> {
    let mut lines: Vec<_> = lines(block).skip(1).collect();
    lines.pop_if(|(_, line)| line.len() >= 3 && line.bytes().all(|byte| matches!(byte, b'`' | b'~')));
    let mut comments = lines.iter().map_while(|(_, line)| line.strip_prefix('#'));
    if let Some(name) = comments.find_map(|comment| comment.trim().strip_prefix("language")?.trim().strip_prefix(':'))
        && language.0.as_ref().is_none_or(|(known, _)| known != name.trim())
    {
        language.0 = (name.trim() != "en").then(|| (name.trim().into(), None));
    }
    match &mut language.0 {
        None => in_english(lines.into_iter(), true),
        Some((name, feature_word)) => in_language(name, feature_word, lines),
    }
}

/// The scenarios in text that is no `gherkin` block, as when the fence of a doc string has ended one early.
pub(super) fn strays(text: &str) -> Vec<Parsed> {
    let block = text.contains("Scenario").then(|| in_english(lines(text), false));
    block.and_then(Result::ok).unwrap_or_default().scenarios
}

/// Whether `keyword` opens a scenario, and if so, whether an outline. A slip must not make a scenario vanish.
fn opens_scenario(keyword: &str, is_fenced: bool) -> Option<bool> {
    let slip = || {
        suggest::within(&keyword.trim().to_lowercase(), ["scenario", "scenario outline"], 1).map(|it| it.contains(' '))
    };
    match keyword {
        "Scenario" | "Scenario Outline" => Some(keyword.contains(' ')),
        "Example" | "Scenario Template" if is_fenced => Some(keyword.contains(' ')),
        _ if is_fenced && keyword.starts_with(['S', 's']) && keyword != "Scenarios" => slip(),
        _ => None,
    }
}

fn in_english<'b>(lines: impl Iterator<Item = (usize, &'b str)>, is_fenced: bool) -> Result<Block, Fault> {
    let mut block = Block::default();
    // The header of the examples is `Some` and empty between `Examples:` and its first row.
    let (mut doc_string, mut header) = (None, None::<Vec<String>>);
    for (offset, line) in lines {
        if let Some((_, fence)) = doc_string {
            doc_string = doc_string.filter(|_| !line.starts_with(fence));
            continue;
        }
        let is_open = |fence: &&str| is_fenced && line.strip_prefix(fence).is_some_and(|rest| !rest.ends_with(fence));
        doc_string = ["\"\"\"", "```"].into_iter().find(is_open).map(|fence| (offset, fence));
        let (keyword, title) = line.split_once(':').unwrap_or_default();
        if let Some(is_outline) = opens_scenario(keyword, is_fenced) {
            block.scenarios.push(Parsed::new(offset, title, is_outline && is_fenced));
            header = None;
            continue;
        }
        match (keyword, &mut header, block.scenarios.last_mut()) {
            ("Feature" | "Business Need" | "Ability", ..) => block.has_feature = true,
            ("Rule" | "Background", ..) => header = None,
            ("Examples" | "Scenarios", _, Some(last)) => (last.lacks_examples, header) = (false, Some(Vec::new())),
            (_, Some(header), Some(last)) if line.starts_with('|') => match header.is_empty() {
                true => *header = cells(line),
                false => last.add_row(header, &cells(line)),
            },
            _ => {}
        }
    }
    doc_string.map_or(Ok(block), |(offset, _)| Err((offset, "this doc string never ends".into())))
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

fn in_language(language: &str, feature_word: &mut Option<String>, lines: Vec<(usize, &str)>) -> Result<Block, Fault> {
    let environment =
        gherkin::GherkinEnv::new(language).map_err(|_| (0, format!("`{language}` is not a language of Gherkin")))?;
    // The library takes whole features only, and a later block may just go on with the first.
    let opening = feature_word.as_ref().map(|word| format!("{word}:"));
    let mut lines: Vec<_> = lines.into_iter().filter(|(_, line)| !line.starts_with('#')).collect();
    if let Some(opening) = opening.as_ref().filter(|opening| lines.iter().all(|(_, line)| !line.starts_with(*opening)))
    {
        lines.insert(0, (0, opening));
    }
    let offset_of = |line: usize| lines.get(line.saturating_sub(1)).map_or(0, |(offset, _)| *offset);
    let text: String = lines.iter().flat_map(|(_, line)| [line, "\n"]).collect();
    let feature = gherkin::Feature::parse(text, environment).map_err(|error| {
        let line = error.to_string().split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok());
        (line.map_or(0, offset_of), format!("in the language `{language}`, this line cannot stand here"))
    })?;
    *feature_word = Some(feature.keyword.clone());
    let scenarios = feature.scenarios.iter().chain(feature.rules.iter().flat_map(|rule| &rule.scenarios));
    let parsed = scenarios.map(|scenario| {
        let mut parsed = Parsed::new(offset_of(scenario.position.line), &scenario.name, false);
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
        let titles = |block: Block| -> Vec<_> { block.scenarios.into_iter().map(|it| (it.title, it.rows)).collect() };
        let own = titles(parse(block, &mut Language::default()).unwrap());
        assert_eq!(
            own.iter().map(|it| &*it.0).collect::<Vec<_>>(),
            ["Plain: with a colon", "Short", "Stops at <rate> <unit>"]
        );
        assert_eq!(own[2].1, ["Stops at 1 a | b", "Stops at 9 mL"]);
        let lines = lines(block).filter(|(_, line)| !line.starts_with('`')).collect();
        assert_eq!(own, titles(in_language("en", &mut None, lines).unwrap()));
    }
}
