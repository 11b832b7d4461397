//! Every code that the output may show, with what it means.

use crate::findings::RULES;
use crate::gaps::GapKind;
use crate::gate::ShortfallKind;
use crate::verdict::Verdict;

#[derive(Debug, serde::Serialize)]
pub struct Term {
    pub code: &'static str,
    pub aliases: Vec<&'static str>,
    /// One sentence.
    pub summary: String,
    /// Markdown.
    pub page: String,
}

/// Findings first. A code with several uses is listed once.
pub fn terms() -> Vec<Term> {
    let mut terms: Vec<Term> = RULES
        .iter()
        .map(|rule| Term {
            code: rule.name,
            aliases: rule.aliases().collect(),
            summary: rule.summary(),
            page: rule.page(),
        })
        .collect();
    let shortfalls =
        ShortfallKind::ALL.iter().map(|kind| (kind.name(), kind.meaning(), "As a reason why `gate` fails"));
    let gaps = GapKind::ALL.iter().map(|kind| (kind.name(), kind.meaning(), "As a gap in a report"));
    let verdicts = Verdict::ALL.iter().map(|verdict| (verdict.name(), verdict.meaning(), "As a verdict"));
    for (code, meaning, role) in shortfalls.chain(gaps).chain(verdicts) {
        let position = terms.iter().position(|term| term.code == code).unwrap_or_else(|| {
            terms.push(Term { code, aliases: Vec::new(), summary: meaning.into(), page: format!("# {code}\n") });
            terms.len() - 1
        });
        terms[position].page += &format!("\n## {role}\n{meaning}\n");
    }
    terms
}
