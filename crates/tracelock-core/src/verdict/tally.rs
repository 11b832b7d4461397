//! The verdict of one set.

use super::Verdict;
use crate::evidence::Stamp;
use crate::members::{Member, State, Via};
use crate::policy::{Consistency, Flaky, Level, Policy};

/// Which unpinned sets may have lost members with a file that could not be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    #[default]
    None,
    /// The file's target is known from the members that it taints, but its tags could have named anyone.
    Tagged,
    /// The file taints no member, so nothing says whose cases it held.
    Unpinned,
}

impl Doubt {
    /// The doubt that lost results raise, given for each loss whether it taints a member.
    pub fn after(taints_member: impl Iterator<Item = bool>) -> Self {
        taints_member.map(|taints| if taints { Self::Tagged } else { Self::Unpinned }).max().unwrap_or_default()
    }
}

/// All that a verdict needs to know about the members of a set.
#[derive(Clone, Debug, Default)]
pub struct Tally<'a> {
    counts: [u32; State::ALL.len()],
    pub members: u32,
    pub owned: u32,
    /// The members in each state that another lane has to provide.
    out_of_lane: [u32; State::ALL.len()],
    pub stale: bool,
    stale_in_lane: bool,
    pub flaky: bool,
    /// Its passes hold two values for one stamp.
    pub mixed_builds: bool,
    /// Some member comes from a pattern, a whole target or a tag, and the lock does not name it.
    pub unpinned: bool,
    pub in_doubt: bool,
    pub meets_demand: bool,
    /// It rests on expensive tests alone.
    pub pyramid_violation: bool,
    best: Option<Level<'a>>,
    /// The best level that other lanes could provide, and whether one of theirs could meet the demand.
    hope: Option<(Level<'a>, bool)>,
    /// The set as it would be if all that its waivers cover had passed.
    pub(super) excused: Option<Box<Self>>,
}

/// Stands for a pass at whatever level it takes.
pub(super) const ANY_LEVEL: Level = Level { name: "", rank: Some(u32::MAX) };

impl<'a> Tally<'a> {
    pub fn of(members: &[Member<'a>], demand: Option<Level>, policy: &Policy, doubt: Doubt) -> Self {
        let mut tally = Self { members: members.len() as u32, ..Self::default() };
        for member in members {
            tally.counts[member.state as usize] += 1;
            tally.owned += u32::from(member.owned);
            tally.out_of_lane[member.state as usize] += u32::from(member.out_of_lane);
            tally.stale_in_lane |= member.stale && !member.out_of_lane;
            tally.stale |= member.stale;
            tally.flaky |= member.flaky;
            tally.in_doubt |= member.open_ended && doubt != Doubt::None;
            if !member.pinned && member.state != State::Quarantined {
                tally.unpinned = true;
                tally.in_doubt |= doubt == Doubt::Unpinned || (doubt == Doubt::Tagged && member.via == Via::Tag);
            }
        }

        let passes = || members.iter().filter(|member| member.state == State::Passed);
        let levels = || passes().map(|member| member.level);
        tally.mixed_builds = are_mixed(passes().flat_map(|member| member.stamps.iter()));
        tally.best = levels().reduce(|best, level| if level.rank > best.rank { level } else { best });
        let meets = |level: Level| match demand {
            Some(Level { name, rank: None }) => level.name == name || level == ANY_LEVEL,
            demand => level.rank >= demand.and_then(|demand| demand.rank),
        };
        tally.meets_demand = demand.is_none() || levels().any(meets);
        for member in members.iter().filter(|member| member.out_of_lane && member.state != State::Passed) {
            let level = if member.level_is_claimed { member.level } else { ANY_LEVEL };
            let (best, met) = tally.hope.unwrap_or((level, false));
            tally.hope = Some((if level.rank > best.rank { level } else { best }, met || meets(level)));
        }
        let expensive = policy.level(&policy.pyramid_min_level).rank;
        tally.pyramid_violation = expensive.is_some()
            && demand.is_some_and(|demand| demand.rank >= expensive)
            && tally.best.is_some_and(|best| best.rank >= expensive)
            && !levels().any(|level| policy.pyramid_cheap_levels.iter().any(|cheap| cheap == level.name));
        tally
    }

    pub fn count(&self, state: State) -> u32 {
        self.counts[state as usize]
    }

    /// Every expected case is there and has run, whatever its outcome.
    pub fn is_complete(&self) -> bool {
        self.members > 0 && self.owned == self.members && self.count(State::Skipped) + self.count(State::NotRun) == 0
    }

    /// All that keeps the set from having passed is evidence from outside the lane.
    pub fn awaits_other_lanes(&self) -> bool {
        self.awaited() > 0 && self.count(State::Passed) + self.awaited() == self.members
    }

    fn awaited(&self) -> u32 {
        self.out_of_lane.iter().sum::<u32>() - self.out_of_lane[State::Passed as usize]
    }

    pub fn is_weakened_by_flakiness(&self, policy: &Policy) -> bool {
        self.flaky && policy.flaky == Flaky::UnderVerify
    }

    pub fn verdict(&self, policy: &Policy) -> Verdict {
        let any = |states: &[State]| states.iter().any(|&state| self.count(state) > 0);
        if any(&[State::Quarantined]) {
            Verdict::Invalid
        } else if any(&[State::Failed, State::Error]) || (self.flaky && policy.flaky == Flaky::Fail) {
            Verdict::Failed
        } else if self.count(State::NotRun) == self.members {
            Verdict::Unverified
        } else if self.count(State::Passed) < self.members
            || self.in_doubt
            || (self.mixed_builds && policy.set_consistency == Consistency::Enforce)
        {
            Verdict::Incomplete
        } else if self.stale || self.is_weakened_by_flakiness(policy) || !self.meets_demand {
            Verdict::UnderVerified
        } else {
            Verdict::Verified
        }
    }

    /// The level that the passes reach, given the set's `verdict`.
    pub(super) fn provided(&self, verdict: Verdict, demand: Option<Level<'a>>) -> Option<Level<'a>> {
        match verdict {
            Verdict::Invalid | Verdict::Failed | Verdict::Unverified => None,
            Verdict::Incomplete => self.best,
            _ => demand.filter(|demand| demand.rank.is_none() && self.meets_demand).or(self.best),
        }
    }

    /// The set as it would be if the other lanes had passed.
    pub fn assuming_other_lanes(&self) -> Self {
        let excused = self.excused.as_ref().map(|excused| Box::new(excused.assuming_other_lanes()));
        let mut hoped = Self { stale: self.stale_in_lane, excused, ..self.clone() };
        hoped.counts.iter_mut().zip(self.out_of_lane).skip(1).for_each(|(count, elsewhere)| *count -= elsewhere);
        hoped.members -= self.awaited();
        match self.hope {
            Some((level, meets_demand)) => hoped.with_pass(level, meets_demand),
            None => hoped,
        }
    }

    pub(crate) fn with_ideal_pass(self) -> Self {
        self.with_pass(ANY_LEVEL, true)
    }

    fn with_pass(mut self, level: Level<'a>, meets_demand: bool) -> Self {
        self.counts[State::Passed as usize] += 1;
        let best = self.best.filter(|best| best.rank >= level.rank).or(Some(level));
        Self { members: self.members + 1, meets_demand: self.meets_demand || meets_demand, best, ..self }
    }
}

fn are_mixed<'s>(stamps: impl Iterator<Item = &'s Stamp>) -> bool {
    let mut first_of_key: Vec<&Stamp> = Vec::new();
    for stamp in stamps {
        match first_of_key.iter().find(|first| first.0 == stamp.0) {
            Some(first) if first.1 != stamp.1 => return true,
            Some(_) => {}
            None => first_of_key.push(stamp),
        }
    }
    false
}
