//! New selectors in Markdown: in a quote's comment, its link, or both.

use super::{Edits, Splice};
use crate::definitions::{markdown, rewrite};

pub(super) fn splices(text: &str, path: &str, edits: &Edits) -> Vec<Splice> {
    let (_, layout) = markdown::read_with_layout(text, path);
    let mut splices = Vec::new();
    for citation in layout.citations {
        let Some(&selector) = edits.get(&citation.offset) else { continue };
        let new_anchor = citation.anchor.as_ref().and(layout.source.anchor(selector));
        if let Some(range) = citation.anchor {
            let old = text.get(range.clone()).unwrap_or_default().trim_start_matches('#');
            // An anchor that never was the selector, such as a section's, is the author's and stays.
            let is_stale = citation.comment.is_none() || layout.source.selector(old) == Some(citation.selector);
            if new_anchor.is_some() || is_stale {
                splices.push((range, new_anchor.unwrap_or_default().to_owned()));
            }
        }
        match citation.comment {
            Some(range) => splices.push((range, selector.to_owned())),
            None if new_anchor.is_some() => {}
            None => {
                let line = format!("> <!-- selector: {selector} -->{}", rewrite::line_ending(text));
                splices.push((citation.quote.start..citation.quote.start, line));
            }
        }
    }
    splices
}
