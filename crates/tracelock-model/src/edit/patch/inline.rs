//! Flow collections whose members share lines.

use std::ops::Range;

use super::pairing::{Pairing, Step};
use super::{Context, Outcome, Patch};
use crate::edit::layout::Node;
use crate::edit::problem;

impl Patch<'_> {
    pub(super) fn inline(&mut self, node: &Node, pairing: &Pairing, context: Context) -> Outcome {
        let (text, members) = (self.text, &node.members);
        let context = Context { column: None, ..context };
        // Each lies before the member of its index, and one more before the closing bracket.
        let starts = std::iter::once(node.start + 1).chain(members.iter().map(|member| member.value.end));
        let ends = members.iter().map(|member| member.start).chain([node.end - 1]);
        let mut gaps: Vec<Range<usize>> = starts.zip(ends).map(|(start, end)| start..end).collect();
        let separator = self.separator(&gaps[..members.len()]);

        self.copy_to(node.start + 1);
        for (position, step) in pairing.steps.iter().enumerate() {
            match *step {
                _ if position == 0 => self.copy(std::mem::take(&mut gaps[0])),
                Step::Keep { slot, .. } if slot > 0 => self.copy(std::mem::take(&mut gaps[slot])),
                _ => self.out.push_str(&separator),
            }
            match *step {
                Step::Keep { index, old, new, .. } => self.keep(&members[index], old, new, context)?,
                Step::Insert { key, new } => self.insert(key, new, members, context),
            }
        }
        if !pairing.steps.is_empty() {
            self.copy(gaps.pop().unwrap_or_default());
        }
        self.at = node.end - 1;
        gaps.into_iter().find_map(|gap| Some(gap.start + text[gap].find('#')?)).map_or(Ok(()), |at| {
            let fix = "move it above the brackets, or give each item and each bracket a line of its own";
            Err(problem(at, "the edit would lose this comment, which is inside brackets", fix))
        })
    }

    /// If each member after the first starts a line, so does a new one.
    fn separator(&self, gaps: &[Range<usize>]) -> String {
        let mut between = gaps.iter().skip(usize::from(gaps.len() > 1)).map(|gap| &self.text[gap.clone()]);
        let last = between.clone().next_back().and_then(|gap| gap.rsplit_once('\n'));
        match last.filter(|_| between.all(|gap| gap.contains('\n'))) {
            Some((_, margin)) => format!(",{}{}", self.ending, margin.replace(',', " ")),
            None => format!(",{}", self.layout.style.space),
        }
    }
}
