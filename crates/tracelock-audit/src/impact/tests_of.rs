//! The tests of an entity, by what it takes to run them.

use std::collections::BTreeMap;

use tracelock_core::Assessment;
use tracelock_core::members::Member;
use tracelock_core::model::{EntityId, Field, Model, Relation, is_on_hardware};
use tracelock_core::order::natural;
use tracelock_core::selector::Matcher;

use super::Tests;

/// The most that a test takes decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effort {
    Automated,
    Rig,
    Manual,
}

pub fn entity(assessment: &Assessment, id: EntityId) -> Tests {
    let model = assessment.model;
    let members = assessment.members(id).into_iter().chain(assessment.other_sets(id).flat_map(|(_, set)| set));
    let mut efforts = BTreeMap::new();
    for member in members {
        let effort = effort(model, id, &member);
        // People and rigs are given whole test cases.
        let name = match member.test.filter(|_| effort > Effort::Automated) {
            Some(test) => model[test].id.to_string(),
            None => member.describe(model),
        };
        efforts.entry(name).and_modify(|known| *known = effort.max(*known)).or_insert(effort);
    }
    let [automated, rig, manual] = [Effort::Automated, Effort::Rig, Effort::Manual].map(|wanted| {
        let mut names: Vec<_> = efforts.iter().filter(|it| *it.1 == wanted).map(|it| it.0.clone()).collect();
        names.sort_by(|a, b| natural(a, b));
        names
    });
    Tests { automated, rig, manual }
}

fn effort(model: &Model, id: EntityId, member: &Member) -> Effort {
    let (test, claim) = (member.test.map(|test| &model[test]), member.claim.map(|claim| model.claim(claim)));
    let is_marked =
        claim.is_some_and(|claim| model[id].origin.as_ref().is_some_and(|it| it.manual.contains(&claim.span)));
    let has_no_code = |test| model.claims_of(test).all(|claim| !matches!(claim.matcher, Matcher::Suffix(_)));
    let is_procedure =
        test.is_some_and(|it| it.text(Field::Procedure).is_some()) && member.test.is_some_and(has_no_code);
    let needs_rig = member.rig.is_some()
        || member.result.is_some_and(|result| result.facts.rig.is_some())
        || test.is_some_and(|it| it.has_link(Relation::RunsOn) || it.text(Field::Level).is_some_and(is_on_hardware));
    // A level without a rank, such as inspection, is a person's judgement.
    if is_marked || is_procedure || member.level.rank.is_none() {
        Effort::Manual
    } else if needs_rig || !model.policy.is_autonomous(member.level) {
        Effort::Rig
    } else {
        Effort::Automated
    }
}
