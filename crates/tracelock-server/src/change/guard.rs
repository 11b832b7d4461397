//! Refuses a change that makes the project worse, by the findings that the command line has.

use foldhash::HashMap;
use tracelock_core::Text;
use tracelock_core::attribute::Attribution;
use tracelock_core::findings::{self, Finding, Severity};
use tracelock_core::text::{counted, listed};
use tracelock_project::Loaded;

use super::Drafted;
use crate::refusal::{Conflict, Refusal};
use crate::snapshot::Snapshot;

/// What is wrong only until the next entity is made. If it refused a save, none could be the first.
pub fn is_unfinished_work(finding: &Finding) -> bool {
    use findings::{mitigation_unimplemented, need_unsatisfied, requirement_orphan, risk_unmitigated};
    [&need_unsatisfied::RULE, &risk_unmitigated::RULE, &mitigation_unimplemented::RULE, &requirement_orphan::RULE]
        .contains(&finding.rule)
}

fn refuses(finding: &Finding) -> bool {
    let lacks_reason =
        [&findings::whole_target_reference::RULE, &findings::bare_target_reference::RULE].contains(&finding.rule);
    lacks_reason || (finding.is_error() && !is_unfinished_work(finding))
}

/// Returns what is worth a notice. What was wrong before stands in no change's way.
pub(super) fn judge(
    before: &Snapshot,
    after: &Loaded,
    attribution: &Attribution,
    drafted: &Drafted,
) -> Result<Vec<Conflict>, Refusal> {
    let introduced = introduced(&before.loaded().findings, &after.findings, drafted);
    let (refusing, noticed): (Vec<_>, Vec<_>) = introduced.partition(|finding| refuses(finding));
    let mut conflicts: Vec<Conflict> = refusing.into_iter().map(Into::into).collect();
    let earlier = &before.assessment().attribution;
    for (decided, code) in attribution.quarantined() {
        let was = earlier
            .evidence
            .find(attribution.evidence.label(decided.case), &decided.case.path)
            .map(|id| earlier.decision(id));
        if let Some(was) = was.filter(|it| it.quarantine.is_none()) {
            let ((why, fix), case) =
                (attribution.explain_quarantine(decided.id), attribution.evidence.key(decided.case));
            conflicts.push(Conflict {
                fix: Some(fix.into()),
                entities: attribution.ids(decided.decision.holders()),
                owner: earlier.ids(was.owners()).into_iter().next(),
                case: Some(case.clone()),
                ..Conflict::new(code.name(), format!("{case} would count for nobody: {why}"))
            });
        }
    }
    if let Some((id, _)) =
        drafted.expected.as_ref().filter(|(id, _)| conflicts.is_empty() && after.model.find(id).is_none())
    {
        conflicts
            .push(Conflict::new("not-in-model", format!("{id} would not be part of the model; choose a file that is")));
    }
    match conflicts.len() {
        0 => Ok(noticed.into_iter().map(Into::into).chain(taken_from_tags(earlier, attribution)).collect()),
        count => Err(Refusal::conflict("refused", format!("the change would bring {}", counted(count, "new problem")))
            .because(conflicts)),
    }
}

/// A message may hold line numbers, which any edit moves, so findings are told apart by what they are about.
fn introduced<'f>(before: &[Finding], after: &'f [Finding], drafted: &Drafted) -> impl Iterator<Item = &'f Finding> {
    let subject = |finding: &Finding| {
        let as_before = |id: &Text| {
            drafted.expected.iter().find_map(|(new, old)| old.clone().filter(|_| new == id)).unwrap_or(id.clone())
        };
        let mut entities: Vec<_> = finding.entities.iter().map(as_before).collect();
        entities.sort();
        (finding.rule.name, entities, finding.case.clone())
    };
    let mut known: HashMap<_, usize> = HashMap::default();
    before.iter().for_each(|finding| *known.entry(subject(finding)).or_default() += 1);
    let is_new = move |finding: &&Finding| {
        known.get_mut(&subject(finding)).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
    };
    after.iter().filter(|finding| finding.severity != Severity::Info).filter(is_new)
}

fn taken_from_tags(before: &Attribution, after: &Attribution) -> Option<Conflict> {
    let by_claim = after.cases_where(|decision| decision.is_owned() && decision.stakes[0].claim.is_some());
    let taken = by_claim.filter(|it| {
        !it.case.tags().is_empty() && !it.case.tags().contains(&after.model[it.decision.stakes[0].entity].id)
    });
    let was_by_tag = |target, path| {
        before
            .evidence
            .find(target, path)
            .is_some_and(|id| before.decision(id).stakes.iter().any(|it| it.claim.is_none()))
    };
    let keys = listed(
        taken
            .filter(|it| was_by_tag(after.evidence.label(it.case), &it.case.path))
            .map(|it| after.evidence.key(it.case)),
    );
    (!keys.is_empty()).then(|| {
        Conflict::new("takes-from-tag", format!("a claim now overrules the tag of {keys}; correct the tag too"))
    })
}
