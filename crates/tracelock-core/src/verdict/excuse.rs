//! What a set would come to if all that its waivers cover had passed.

use std::borrow::Cow;

use super::tally::ANY_LEVEL;
use super::{Doubt, Tally};
use crate::members::{Member, State};
use crate::policy::{Level, Policy};

/// What the waivers of one requirement cover between them, if they have not lapsed.
#[derive(Debug, Default)]
pub struct Cover<'w> {
    is_whole: bool,
    names: foldhash::HashSet<&'w str>,
}

impl<'w> Cover<'w> {
    /// Takes in one waiver. Without `cases`, it covers all of the requirement's own set.
    pub fn add(&mut self, cases: &[&'w str]) {
        self.is_whole |= cases.is_empty();
        self.names.extend(cases);
    }

    /// `names` are the member's key, its target and its test case. Nobody can approve of a result that is in dispute,
    /// or that comes from a run that went wrong.
    pub fn takes(&self, state: State, names: [Option<&str>; 3], is_tainted: bool) -> bool {
        let is_named = names.into_iter().flatten().any(|name| self.names.contains(name));
        (self.is_whole || is_named) && !is_tainted && !matches!(state, State::Quarantined | State::Moved)
    }
}

impl<'a> Tally<'a> {
    /// As [`Self::of`], for a set with waivers. `taken` says of each member whether `cover` takes it.
    pub fn with_cover(
        members: &[Member<'a>],
        (cover, taken): (&Cover, &[bool]),
        demand: Option<Level>,
        policy: &Policy,
        doubt: Doubt,
    ) -> Self {
        let mut tally = Self::of(members, demand, policy, doubt);
        let excused = if cover.is_whole && !taken.contains(&false) && !tally.in_doubt {
            Some(Self::default().with_ideal_pass())
        } else {
            let is_excused = |(member, &taken): (&Member, &bool)| taken && member.is_open(policy);
            let as_if = |pair: (&Member<'a>, &bool)| if is_excused(pair) { as_pass(pair.0) } else { pair.0.clone() };
            let pairs = || members.iter().zip(taken);
            pairs().any(is_excused).then(|| Self::of(&pairs().map(as_if).collect::<Vec<_>>(), demand, policy, doubt))
        };
        tally.excused = excused.map(Box::new);
        tally
    }
}

/// Of a case that has no result, only its claim can say that it would have fallen short of the demanded level.
fn as_pass<'a>(member: &Member<'a>) -> Member<'a> {
    let is_unknown = member.state.is_absent() && !member.level_is_claimed;
    Member {
        state: State::Passed,
        stale: false,
        flaky: false,
        stamps: Cow::Borrowed(&[]),
        level: if is_unknown { ANY_LEVEL } else { member.level },
        ..member.clone()
    }
}
