//! The sections and fields that a specification must have, and may have.

use tracelock_core::specification::{Specification, Step};

use super::Problems;
use super::blocks::{Block, Content};

/// A section or a field.
#[derive(Clone, Copy)]
struct Part<'a> {
    offset: usize,
    name: &'a str,
    /// With the titles and blocks of its subsections.
    body: &'a [Block],
}

pub(super) fn specification(blocks: &[Block], problems: &mut Problems) -> Specification {
    check_title_levels(blocks, problems);
    let documents = subsections(blocks, "text stands before the title", problems);
    let Some(&document) = documents.first() else {
        problems.add(0, "the file has no title", "start it with a line of text, underlined with `=`");
        return Specification::default();
    };
    for other in &documents[1..] {
        let fix = "keep one specification in a file, and underline its sections unlike its title";
        problems.add(other.offset, format!("`{}` is a second title of the file", other.name), fix);
    }

    let sections = subsections(document.body, "text stands between the title and the first section", problems);
    let fix = "the sections are `Test Goal`, `Test Focus` and `Test Steps`";
    let [goal, focus, steps] = by_name(&sections, ["Test Goal", "Test Focus", "Test Steps"], "section", fix, problems);
    if steps.is_none() {
        problems.add(document.offset, "the section `Test Steps` is missing", "add it, with a subsection for each step");
    }
    Specification {
        title: document.name.to_owned(),
        goal: required_text(goal, "the section `Test Goal`", document, problems),
        focus: focus.map(|focus| text(focus, problems)).unwrap_or_default(),
        steps: steps.map(|steps| self::steps(steps, problems)).unwrap_or_default(),
    }
}

fn steps(section: Part, problems: &mut Problems) -> Vec<Step> {
    let steps = subsections(section.body, "text stands in `Test Steps` outside a step", problems);
    if steps.is_empty() {
        problems.add(section.offset, "`Test Steps` has no step", "add a subsection with `:Action:` and `:Expected:`");
    }
    steps.into_iter().map(|section| step(section, problems)).collect()
}

fn step(section: Part, problems: &mut Problems) -> Step {
    let mut fields = Vec::new();
    for block in section.body {
        match &block.content {
            Content::Fields(list) => {
                if !fields.is_empty() {
                    problems.add(block.offset, "the step has a second field list", "remove what separates the two");
                }
                fields.extend(list.iter().map(|it| Part { offset: it.offset, name: &it.name, body: &it.body }));
            }
            Content::Refused => {}
            _ => problems.add(block.offset, "a step holds more than its fields", "move this into one of the fields"),
        }
    }
    let fix = "the fields are `:Precondition:`, `:Action:` and `:Expected:`";
    let [precondition, action, expected] =
        by_name(&fields, ["Precondition", "Action", "Expected"], "field", fix, problems);
    Step {
        title: section.name.to_owned(),
        precondition: precondition.map(|field| text(field, problems)).unwrap_or_default(),
        action: required_text(action, "the field `:Action:`", section, problems),
        expected: required_text(expected, "the field `:Expected:`", section, problems),
    }
}

/// A style gets its level when it first appears, and no title may skip a level.
fn check_title_levels(blocks: &[Block], problems: &mut Problems) {
    let (mut styles, mut deepest_allowed) = (Vec::new(), 0);
    for block in blocks {
        let Content::Title { style, .. } = block.content else { continue };
        let level = styles.iter().position(|&known| known == style).unwrap_or(styles.len());
        if level > deepest_allowed {
            problems.add(block.offset, "the title skips a level", "underline it like the other titles of its level");
        } else if level == styles.len() {
            styles.push(style);
        }
        deepest_allowed = level + 1;
    }
}

/// Splits at the titles in the style of the first. Anything before that one is reported as `stray`.
fn subsections<'a>(blocks: &'a [Block], stray: &str, problems: &mut Problems) -> Vec<Part<'a>> {
    let style = |block: &Block| if let Content::Title { style, .. } = block.content { Some(style) } else { None };
    let (before, rest) = blocks.split_at(blocks.iter().position(|it| style(it).is_some()).unwrap_or(blocks.len()));
    if let Some(block) = before.iter().find(|block| !matches!(block.content, Content::Refused)) {
        problems.add(block.offset, stray, "move it into the goal, the focus or a field, or make it a comment");
    }
    let level = rest.first().and_then(style);
    let section = |blocks: &'a [Block]| match blocks {
        [Block { offset, content: Content::Title { text, .. } }, body @ ..] => {
            Some(Part { offset: *offset, name: text, body })
        }
        _ => None,
    };
    rest.chunk_by(|_, next| style(next) != level).filter_map(section).collect()
}

fn by_name<'a>(
    parts: &[Part<'a>],
    names: [&str; 3],
    kind: &str,
    fix: &'static str,
    problems: &mut Problems,
) -> [Option<Part<'a>>; 3] {
    let mut found = [None; 3];
    for &part in parts {
        match names.iter().position(|name| name.eq_ignore_ascii_case(part.name)) {
            Some(index) if found[index].is_none() => found[index] = Some(part),
            Some(_) => problems.add(part.offset, format!("the {kind} `{}` is repeated", part.name), "merge the two"),
            None => problems.add(part.offset, format!("the {kind} `{}` is unknown", part.name), fix),
        }
    }
    found
}

fn required_text(part: Option<Part>, what: &str, parent: Part, problems: &mut Problems) -> String {
    let Some(part) = part else {
        problems.add(parent.offset, format!("{what} is missing"), "add it below this title");
        return String::new();
    };
    let text = text(part, problems);
    if text.is_empty() {
        problems.add(part.offset, format!("{what} is empty"), "write its text");
    }
    text
}

/// The text that goes into the lock.
fn text(part: Part, problems: &mut Problems) -> String {
    let mut texts = Vec::new();
    for block in part.body {
        if let Content::Title { .. } = block.content {
            let fix = "make it plain text or, if it is a section, underline it like the other sections";
            problems.add(block.offset, format!("`{}` has a subsection", part.name), fix);
        }
        texts.push(match &block.content {
            Content::List { items, is_numbered } => {
                let marker = |number: usize| if *is_numbered { format!("{number}.") } else { "-".to_owned() };
                let lines = items.iter().zip(1..).map(|(item, number)| super::one_line([&marker(number), item]));
                lines.collect::<Vec<_>>().join("\n")
            }
            _ => block.flattened(),
        });
    }
    texts.retain(|text| !text.is_empty());
    texts.join("\n\n")
}
