use super::Finding;
use crate::Assessment;
use crate::members::{Member, State};
use crate::model::{Claim, EntityId, Kind, Lens, TestStatus};
use crate::selector::Matcher;
use rayon::prelude::*;

rule! {
    /// ## What it does
    /// Reports, in `validate`, each function of an active test case that failed, was flaky, was skipped or has no
    /// result, and each scenario that failed or was flaky. It needs results.
    ///
    /// ## Why it matters
    /// The link is there, but the proof is not.
    ///
    /// ## Example
    /// `validate --deny W010` fails on any of them, and if there are no results at all.
    "test-not-passing" = "W010", Results, Default(Warning), results: check
}

fn check(assessment: &Assessment, found: &mut Vec<Finding>) {
    let model = assessment.model;
    let active = model.par_entities().filter(|(id, test)| {
        test.kind == Kind::Test && model.lens.shows(*id) && test.test_status() == TestStatus::Active
    });
    found.par_extend(active.flat_map_iter(|(id, test)| {
        troubles(assessment, id, &model.lens, true).into_iter().map(move |(claim, trouble)| {
            RULE.raise(trouble, "make it pass, and ingest or pass its results").on(model, test, claim.span)
        })
    }));
}

/// For each claim of `test` that has not passed, what is wrong with its worst member.
pub(super) fn troubles<'a>(
    assessment: &Assessment<'a>,
    test: EntityId,
    lens: &Lens,
    with_skips: bool,
) -> Vec<(Claim<'a>, String)> {
    let model = assessment.model;
    let trouble = |member: &Member| {
        let is_function = matches!(model.claim(member.claim?).matcher, Matcher::Suffix(_));
        match member.state {
            State::Failed | State::Error => Some("failed"),
            State::Passed => member.flaky.then_some("passed only after it had failed"),
            State::Skipped => ((is_function && with_skips) || !lens.rigs.is_empty()).then_some("was skipped"),
            _ => (is_function || member.rig.is_some() || !lens.rigs.is_empty()).then_some("has no result"),
        }
    };
    let mut members = assessment.members_of_test(test, test, lens);
    members.retain(|member| trouble(member).is_some());
    members.sort_by_key(|member| (member.claim, std::cmp::Reverse(member.state)));
    members.dedup_by_key(|member| member.claim);
    let describe = |member: &Member| {
        let of_test = if member.case.is_some() { format!(" of {}", model[test].id) } else { String::new() };
        Some((model.claim(member.claim?), format!("{}{of_test} {}", member.describe(model), trouble(member)?)))
    };
    members.iter().filter_map(describe).collect()
}
