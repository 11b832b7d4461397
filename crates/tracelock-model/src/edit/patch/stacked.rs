//! Collections whose members have lines of their own: block style, and flow style as JSON is usually laid out.

use std::ops::Range;

use super::pairing::{Pairing, Step};
use super::{Context, Outcome, Patch};
use crate::edit::layout::{Form, Member, Node};
use crate::edit::lines;

/// The lines that a member takes with it, and those before them, which stay.
struct Chunk {
    /// Blank lines, and the comments that one sets apart.
    gap: Range<usize>,
    /// The comments directly above.
    lead: Range<usize>,
    end: usize,
}

impl Patch<'_> {
    /// Whether each member of a flow collection has its lines to itself, with its comma.
    pub(super) fn is_stacked(&self, node: &Node) -> bool {
        let has_own_lines = |member: &Member| {
            let is_last = || lines::next_token(self.text, member.value.end) + 1 == node.end;
            lines::is_first_on_line(self.text, member.start) && (self.after_comma(member).is_some() || is_last())
        };
        lines::is_first_on_line(self.text, node.end - 1) && node.members.iter().all(has_own_lines)
    }

    fn after_comma(&self, member: &Member) -> Option<usize> {
        let at = member.value.end + lines::indent(&self.text[member.value.end..]);
        self.text[at..].starts_with(',').then_some(at + 1)
    }

    fn chunks(&self, node: &Node, mut at: usize, column: usize) -> Vec<Chunk> {
        let chunk = |member: &Member| {
            let lead = lines::with_comments_above(self.text, at, member.start)..lines::start(self.text, member.start);
            let gap = at.min(lead.start)..lead.start;
            at = lines::with_comments_below(self.text, member.value.end, column);
            Chunk { gap, lead, end: at }
        };
        node.members.iter().map(chunk).collect()
    }

    pub(super) fn stacked(&mut self, parent: &Member, pairing: &Pairing, context: Context) -> Outcome {
        let (text, node) = (self.text, &parent.value);
        let (Some(first), Some(last)) = (node.members.first(), node.members.last()) else { return Ok(()) };
        let column = lines::column(text, first.start);
        let context = Context { column: Some(column), ..context };
        let is_after_dash = !lines::is_first_on_line(text, first.start);
        let start = match node.form {
            Form::Flow => lines::after(text, node.start),
            _ if is_after_dash => first.start,
            // The comments at the top of a document are not about its first key.
            _ if context.is_root => lines::start(text, first.start),
            _ => lines::after(text, self.after_properties(parent)),
        };
        self.copy_to(start);
        // The dash passes to whichever member comes first.
        let mut dash = is_after_dash.then(|| self.out.split_off(lines::start(&self.out, self.out.len())));
        let margin = String::from(self.layout.style.fill).repeat(column);
        let chunks = self.chunks(node, start, column);
        let is_spaced = chunks.len() > 1 && chunks.last().is_some_and(|chunk| !chunk.gap.is_empty());
        let ends_in_comma = context.is_in_flow && self.after_comma(last).is_some();

        let mut next_gap = 0;
        for (position, step) in pairing.steps.iter().enumerate() {
            let gaps_end = match step {
                Step::Keep { slot, .. } => slot + 1,
                Step::Insert { .. } => next_gap.max(1),
            };
            match &chunks[next_gap..gaps_end] {
                [] => self.write(if is_spaced { "\n" } else { "" }),
                passed => self.gaps(passed, position == 0),
            }
            next_gap = gaps_end;
            let needs_comma = context.is_in_flow && (ends_in_comma || position + 1 < pairing.steps.len());
            match *step {
                Step::Keep { index, old, new, .. } => {
                    let (member, chunk) = (&node.members[index], &chunks[index]);
                    self.copy(chunk.lead.clone());
                    let own_margin = if context.is_in_flow { &text[chunk.lead.end..member.start] } else { &margin };
                    self.write(dash.take().as_deref().unwrap_or(own_margin));
                    self.open_block = None;
                    self.keep(member, old, new, context)?;
                    match (self.after_comma(member).filter(|_| context.is_in_flow), needs_comma) {
                        (Some(after), false) => self.at = after,
                        (None, true) => self.write(","),
                        _ => {}
                    }
                    self.copy_to(chunk.end);
                }
                Step::Insert { key, new } => {
                    self.write(dash.take().as_deref().unwrap_or(&margin));
                    self.insert(key, new, &node.members, context);
                    if context.is_in_flow {
                        self.write(if needs_comma { ",\n" } else { "\n" });
                    }
                }
            }
        }
        self.gaps_with_comments(&chunks[next_gap..]);
        self.at = chunks.last().map_or(start, |chunk| chunk.end);
        Ok(())
    }

    /// Where members have gone, one gap stands for several, unless they hold comments.
    fn gaps(&mut self, passed: &[Chunk], is_first: bool) {
        if !self.gaps_with_comments(passed) {
            let candidates = if is_first { &passed[..1] } else { passed };
            self.copy(candidates.iter().map(|chunk| chunk.gap.clone()).max_by_key(Range::len).unwrap_or_default());
        }
    }

    /// Copies those, and says whether there are any.
    fn gaps_with_comments(&mut self, chunks: &[Chunk]) -> bool {
        let text = self.text;
        let gaps = chunks.iter().map(|chunk| chunk.gap.clone()).filter(|gap| text[gap.clone()].contains('#'));
        gaps.map(|gap| self.copy(gap)).count() > 0
    }
}
