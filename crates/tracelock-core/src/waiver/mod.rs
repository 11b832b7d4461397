//! Waivers: someone has approved that a requirement goes unproven, for a stated reason and for a while.

mod terms;

use jiff::tz::TimeZone;
pub use terms::{Occasion, Terms, day, stamp};

use crate::evidence::{Evidence, Stamp};
use crate::members::Member;
use crate::model::{Entity, EntityId, Field, Fingerprint, Kind, Model, Relation};
use crate::verdict::{Cover, Verdict};
use crate::{Assessment, Options, named_enum};

named_enum! {
    pub enum WaiverState {
        /// It excuses its requirement.
        InForce = "in-force",
        /// Nothing that it covers stands in the way.
        Unneeded = "unneeded",
        /// Its last day has passed.
        Expired = "expired",
        /// It is for another build than the one under test.
        OtherBuild = "other-build",
        /// The requirement's text is not the one that it was approved for.
        Reworded = "reworded",
        /// Something that it does not cover stands in the way too.
        Outgrown = "outgrown",
    }
}

#[derive(Debug)]
pub struct Waiver<'a> {
    pub entity: &'a Entity,
    pub requirement: EntityId,
    pub cases: Vec<&'a str>,
    /// Why it is void, whatever the results are.
    pub lapse: Option<WaiverState>,
    pub state: WaiverState,
}

impl Entity {
    pub fn terms(&self) -> Terms<'_> {
        Terms { expires: self.text(Field::Expires), build: self.text(Field::Build) }
    }
}

impl Waiver<'_> {
    /// `WVR-1, approved by QA until 2027-03-31: the sensor is on order`.
    pub fn describe(&self) -> String {
        let (text, Terms { expires, build }) =
            (|field| self.entity.text(field).unwrap_or_default(), self.entity.terms());
        let [until, only] = [(" until ", expires), (" for ", build)]
            .map(|(lead, term)| term.map(|term| [lead, term].concat()).unwrap_or_default());
        let rationale = crate::model::words(text(Field::Rationale));
        format!("{}, approved by {}{until}{only}: {rationale}", self.entity.id, text(Field::Approver))
    }
}

pub(crate) fn occasion<'a>(evidence: &'a Evidence, options: &'a Options) -> Occasion<'a> {
    let borrowed = |(key, value): &'a Stamp| (key.as_str(), value.as_str());
    Occasion {
        day: evidence.as_of.map(|time| TimeZone::UTC.to_datetime(time).date()),
        current_build: options.current_build.iter().map(borrowed).collect(),
        stamps: evidence.stamps().into_iter().map(borrowed).collect(),
    }
}

/// The waivers of the requirements that the lens shows, by requirement. Their states are still to be settled.
pub(crate) fn collect<'a>(model: &'a Model, evidence: &Evidence, options: &Options) -> Vec<Waiver<'a>> {
    let occasion = std::cell::LazyCell::new(|| occasion(evidence, options));
    let waiver = |(_, entity): (_, &'a Entity)| {
        let requirement = entity.linked(Relation::Waives).next().filter(|&id| model.lens.shows(id))?;
        let approved = entity.text(Field::Fingerprint).and_then(Fingerprint::parse);
        let is_reworded = approved != Some(model.fingerprint(&model[requirement]));
        let lapse = is_reworded.then_some(WaiverState::Reworded).or_else(|| entity.terms().lapse(&occasion));
        let cases = entity.texts(Field::Case).collect();
        Some(Waiver { entity, requirement, cases, lapse, state: WaiverState::Outgrown })
    };
    let mut waivers: Vec<_> = model.of_kind(Kind::Waiver).filter_map(waiver).collect();
    waivers.sort_by_key(|waiver| waiver.requirement);
    waivers
}

impl<'a> Assessment<'a> {
    pub fn waivers_of(&self, id: EntityId) -> impl Iterator<Item = &Waiver<'a>> {
        let start = self.waivers.partition_point(|waiver| waiver.requirement < id);
        self.waivers[start..].iter().take_while(move |waiver| waiver.requirement == id)
    }

    pub fn waivers_in_force(&self) -> impl Iterator<Item = &Waiver<'a>> {
        self.waivers.iter().filter(|waiver| waiver.state == WaiverState::InForce)
    }

    pub(crate) fn cover_of(&self, id: EntityId) -> Option<Cover<'a>> {
        let mut cover = None;
        for waiver in self.waivers_of(id).filter(|waiver| waiver.lapse.is_none()) {
            cover.get_or_insert_with(Cover::default).add(&waiver.cases);
        }
        cover
    }

    pub(crate) fn is_taken(&self, cover: &Cover, member: &Member) -> bool {
        let is_tainted = self.evidence.target(member.target).is_some_and(|target| target.is_tainted());
        let (key, test) = (member.key(), member.test.map(|test| self.model[test].id.as_str()));
        cover.takes(member.state, [key.as_deref(), Some(member.target), test], is_tainted)
    }

    /// The members of `id` that have not plainly passed, in any of its configurations.
    pub(crate) fn open_members(&self, id: EntityId) -> impl Iterator<Item = Member<'a>> {
        let elsewhere = self.other_sets(id).flat_map(|(_, members)| members);
        self.members(id).into_iter().chain(elsewhere).filter(|member| member.is_open(&self.model.policy))
    }

    /// The `cases` of `waiver` that name nothing that stands in the way.
    pub(crate) fn idle_cases(&self, waiver: &Waiver<'a>) -> Vec<&'a str> {
        let mut open = foldhash::HashSet::default();
        for member in self.open_members(waiver.requirement) {
            let test = member.test.map(|test| self.model[test].id.to_string());
            open.extend([member.key(), Some(member.target.into()), test].into_iter().flatten());
        }
        waiver.cases.iter().copied().filter(|case| !open.contains(*case)).collect()
    }

    /// `on_course` says of each entity whether a gate would let it through.
    pub(crate) fn state_of(&self, waiver: &Waiver<'a>, on_course: &[bool]) -> WaiverState {
        let id = waiver.requirement;
        let is_needed = match waiver.cases.len() {
            0 => {
                self.verdict(id) < Verdict::Waived
                    || self.views.iter().any(|view| view.standings[id.index()].is_excused)
            }
            named => self.idle_cases(waiver).len() < named,
        };
        match waiver.lapse {
            _ if !is_needed => WaiverState::Unneeded,
            Some(lapse) => lapse,
            None if on_course[id.index()] => WaiverState::InForce,
            None => WaiverState::Outgrown,
        }
    }
}
