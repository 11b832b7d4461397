//! Which claims of tests pick a case. Every test has a say here, whatever its status.

use smallvec::SmallVec;

use crate::evidence::Case;
use crate::model::{ClaimId, ClaimsOn, Kind, Model};
use crate::selector::{Matcher, scenario};

pub(super) type Picks = SmallVec<[ClaimId; 2]>;

pub(super) fn of(model: &Model, functions: ClaimsOn, case: &Case) -> Picks {
    let mut picks = Picks::new();
    functions.matching(model, case.name(), |claim| picks.push(claim.id));
    for test in case.tags().iter().filter_map(|tag| model.find(tag)).filter(|&id| model[id].kind == Kind::Test) {
        // A result stands for all scenarios only if it is named for the test itself.
        let is_for_all = scenario::names(case.name()).any(|name| model.test_named(name) == Some(test));
        for claim in model.claims_of(test) {
            let is_picked = match claim.matcher {
                Matcher::Scenario(scenario) => is_for_all || scenario.picks(case),
                Matcher::Tagged => picks.iter().all(|&other| model.claim(other).entity != test),
                _ => false,
            };
            picks.extend(is_picked.then_some(claim.id));
        }
    }
    picks
}
