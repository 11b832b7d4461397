//! Markdown with one blank line between blocks, one badge a line, tight `-` bullets, and a link below each quote.
//! The text within a block is copied.

use super::{lines, yaml};
use crate::definitions::markdown::{self, Citation, Element};

pub(super) fn format(text: &str, path: &str) -> Option<String> {
    let (_, layout) = markdown::read_with_layout(text, path);
    let mut blocks = vec![format!("---\n{}---", yaml::format(text.get(layout.front_matter)?)?)];
    let (mut citations, mut done) = (layout.citations.iter(), layout.body_start);
    let mut follows_badges = false;
    for block in &layout.blocks {
        // The definitions of reference links are no blocks to the parser.
        let between = trimmed(text.get(done..block.range.start).unwrap_or_default());
        follows_badges &= between.is_empty();
        blocks.extend(Some(between).filter(|between| !between.is_empty()));
        done = block.range.end;
        let images = block.images();
        if let Some(images) = &images {
            let mut badges = Vec::from_iter(blocks.pop_if(|_| follows_badges));
            for &image in images {
                badges.push(inline(text, std::slice::from_ref(image))?);
            }
            blocks.push(badges.join("\n"));
        } else if block.is_heading() {
            blocks.push(format!("# {}", inline(text, &block.children)?).trim_end().into());
        } else if block.is_list() {
            let mut list = String::new();
            bullets(text, block, 0, &mut list)?;
            blocks.push(list.trim_end().into());
            // A list's range takes in the definitions that follow it.
            done = content_end(block);
        } else if block.is_quote() {
            let citation = citations.next()?;
            blocks.push(quote(text, citation)?);
            blocks.extend(match citation.link.clone() {
                Some(link) if link.start < done => Some(trimmed(text.get(link)?)),
                Some(_) => None,
                None => layout.source.link(path, &citation.selector).map(|url| format!("[Source]({url})")),
            });
        } else {
            blocks.push(trimmed(text.get(block.range.clone())?));
        }
        follows_badges = images.is_some();
    }
    blocks.push(trimmed(text.get(done..)?));
    blocks.retain(|block| !block.is_empty());
    Some(blocks.join("\n\n") + "\n")
}

/// Without the space around each line, except where a line would then start a block.
fn trimmed(text: &str) -> String {
    let lines = text.trim_ascii().lines().map(|line| match line.trim_ascii_start().starts_with(char::is_alphabetic) {
        true => line.trim_ascii(),
        false => line.trim_ascii_end(),
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn inline(text: &str, inlines: &[Element]) -> Option<String> {
    let Some((first, last)) = inlines.first().zip(inlines.last()) else { return Some(String::new()) };
    // The range of an escaped mark leaves out its backslash.
    let start = first.range.start - usize::from(text.get(..first.range.start)?.ends_with('\\'));
    Some(trimmed(text.get(start..last.range.end)?))
}

fn bullets(text: &str, list: &Element, indent: usize, out: &mut String) -> Option<()> {
    for bullet in &list.children {
        let (line, nested) = bullet.bullet();
        let written = inline(text, line)?;
        let mut rest = written.lines();
        lines::write(out, indent, format!("- {}", rest.next().unwrap_or_default()).trim_ascii_end());
        rest.for_each(|line| lines::write(out, indent + 2, line.trim_ascii_start()));
        if let Some(nested) = nested {
            // A bare `-` right below text would underline it as a heading.
            if !line.is_empty() && nested.children.first().is_some_and(|first| first.bullet().0.is_empty()) {
                out.push('\n');
            }
            bullets(text, nested, indent + 2, out)?;
        }
    }
    Some(())
}

fn content_end(list: &Element) -> usize {
    let Some(bullet) = list.children.last() else { return list.range.end };
    match bullet.bullet() {
        (_, Some(nested)) => content_end(nested),
        (line, None) => line.last().unwrap_or(bullet).range.end,
    }
}

/// The quote without its link.
fn quote(text: &str, citation: &Citation) -> Option<String> {
    let end = citation.link.as_ref().map_or(usize::MAX, |link| link.start).min(citation.quote.end);
    let mut lines = Vec::new();
    for line in text.get(citation.quote.start..end)?.lines() {
        let line = line.trim_ascii().strip_prefix('>').unwrap_or(line);
        lines.push(format!("> {}", line.strip_prefix(' ').unwrap_or(line)).trim_ascii_end().to_owned());
    }
    while lines.pop_if(|line| line == ">").is_some() {}
    Some(lines.join("\n"))
}
