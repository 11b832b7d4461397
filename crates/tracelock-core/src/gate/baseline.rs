//! A baseline: the shortfalls that a team has accepted for now, one on each line. It may only shrink.

use foldhash::HashMap;

use super::{Gate, Shortfall, ShortfallKind, Subject};
use crate::findings::{low_coverage, suspect};
use crate::source::SourceFile;
use crate::text::{nfc, tab_separated};

#[derive(Debug, Default)]
pub struct Baseline {
    pub source: SourceFile,
}

impl Baseline {
    /// Each line that is neither blank nor a comment, and its offset.
    pub fn lines(&self) -> impl Iterator<Item = (u32, &str)> {
        let text = self.source.text.as_str();
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        lines.map(move |line| ((line.as_ptr().addr() - text.as_ptr().addr()) as u32, line))
    }

    /// Where a line does not have its three fields.
    pub fn malformed(&self) -> Option<u32> {
        self.lines().find(|(_, line)| line.split('\t').count() != 3).map(|(offset, _)| offset)
    }
}

impl ShortfallKind {
    /// The others mean that the gate could not look, and a line for one would accept whatever lies behind it.
    pub fn may_be_in_baseline(self) -> bool {
        !matches!(self, Self::NothingInScope | Self::EmptyLane | Self::Unreadable | Self::Outdated)
    }
}

impl<'a> Gate<'a> {
    /// The requirement, the kind and the case. Nothing in it changes with a place or a failure's message.
    pub fn baseline_line(&self, shortfall: &Shortfall) -> String {
        let explanation = self.explain(shortfall);
        let kind = match shortfall.code().filter(|code| *code != shortfall.kind.name()) {
            Some(code) => format!("{}:{code}", shortfall.kind),
            None => shortfall.kind.name().into(),
        };
        let case = match shortfall.subject {
            Subject::Feed(feed, _) => Some(feed.name.to_string()),
            Subject::Target(target) => Some(target.label.to_string()),
            // Without the figure or the text, one line would accept every later loss too.
            Subject::Finding(finding) if *finding.rule == low_coverage::RULE => Some(finding.message.clone()),
            Subject::Finding(finding) if *finding.rule == suspect::RULE => {
                let model = self.assessment.model;
                let entity = finding.entities.first().and_then(|id| model.find(id));
                entity.map(|id| model.fingerprint(&model[id]).to_string())
            }
            Subject::Finding(finding) => explanation.case.or(finding.target.as_deref().map(Into::into)),
            _ => explanation.case,
        };
        let line = tab_separated(&[&explanation.entities.join(","), &kind, case.unwrap_or_default().trim()]);
        // It would be read as a comment.
        if line.starts_with('#') { format!("\\{line}") } else { line }
    }

    /// The lines that would accept all shortfalls that can be, in the order of their bytes.
    pub fn baseline_lines(&self) -> Vec<String> {
        use rayon::prelude::*;
        let listed = self.shortfalls.par_iter().chain(&self.accepted).filter(|it| it.kind.may_be_in_baseline());
        let mut lines: Vec<_> = listed.map(|shortfall| self.baseline_line(shortfall)).collect();
        lines.sort_unstable();
        lines
    }

    /// Accepts one shortfall for each line. A line that is left over becomes a shortfall.
    pub fn hold_against(&mut self, baseline: &'a Baseline) {
        let mut unused: HashMap<_, Vec<_>> = HashMap::default();
        baseline.lines().for_each(|(offset, line)| unused.entry(nfc(line)).or_default().push((offset, line)));
        for shortfall in std::mem::take(&mut self.shortfalls) {
            let line = shortfall.kind.may_be_in_baseline().then(|| self.baseline_line(&shortfall));
            match line.and_then(|line| unused.get_mut(&*nfc(&line))?.pop()) {
                Some(_) => self.accepted.push(shortfall),
                None => self.shortfalls.push(shortfall),
            }
        }
        let mut unused: Vec<_> = unused.into_values().flatten().collect();
        unused.sort_unstable();
        for (offset, line) in unused {
            self.add(ShortfallKind::Outdated, Subject::Line(baseline, offset, line));
        }
    }
}
