//! Test cases, and the rigs that they run on.

use super::{ClaimGroup, Entity, EntityId, Field, Kind, Model, Relation};
use crate::named_enum;
use crate::policy::Policy;
use crate::selector::{Matcher, Scenario};
use crate::source::Located;

named_enum! {
    /// The status of a test case or a plan.
    pub enum TestStatus {
        Draft = "draft",
        Review = "review",
        Approved = "approved",
        Active = "active",
        Retired = "retired",
    }
}

/// From unit tests to hardware in the loop, with the level of the default scale that each provides.
const TEST_LEVELS: [(&str, Option<&str>); 5] =
    [("L1", None), ("L2", None), ("L3", Some("analysis")), ("L4", Some("sil")), ("L5", Some("hil"))];

impl Policy {
    /// What a test case's level may be.
    pub fn test_levels(&self) -> impl Iterator<Item = &str> {
        TEST_LEVELS.iter().map(|(name, _)| *name).chain(self.level_names())
    }

    /// The defined level that a test of level `written` provides; `None` leaves it to the results and the default.
    pub fn provided_by_test(&self, written: &str) -> Option<&str> {
        let on_default_scale = || TEST_LEVELS.iter().find(|(name, _)| name.eq_ignore_ascii_case(written))?.1;
        self.defined_level(written).or_else(|| self.defined_level(on_default_scale()?)).map(|level| level.name)
    }
}

pub fn is_on_hardware(level: &str) -> bool {
    matches!(level, "L5" | "hil" | "hitl")
}

impl Entity {
    /// Active, unless it says otherwise.
    pub fn test_status(&self) -> TestStatus {
        self.text(Field::Status).and_then(TestStatus::from_name).unwrap_or(TestStatus::Active)
    }

    /// Whether this test's results count. A draft proves nothing, and a retired test is no link.
    pub fn counts_as_test(&self) -> bool {
        !matches!(self.test_status(), TestStatus::Draft | TestStatus::Retired)
    }

    /// Makes a test expect its `functions` or, without any, its `scenarios`. Any case tagged with it counts too.
    pub fn expect(&mut self, functions: Vec<Located<Matcher>>, mut scenarios: Vec<Located<Scenario>>) {
        let mut matchers = functions;
        if matchers.is_empty() {
            Scenario::number_namesakes(scenarios.iter_mut().map(|it| &mut it.value));
            matchers.extend(
                scenarios.into_iter().map(|it| Located { value: Matcher::Scenario(Box::new(it.value)), span: it.span }),
            );
        }
        matchers.reserve_exact(1);
        matchers.push(Located { value: Matcher::Tagged, span: self.span });
        self.claims = vec![ClaimGroup { matchers, ..ClaimGroup::default() }];
    }

    /// Why this rig's passes do not count, if that is so.
    pub fn unfitness(&self) -> Option<&'static str> {
        match (self.text(Field::Status), self.text(Field::Calibration)) {
            (Some("retired"), _) => Some("is retired"),
            (_, Some("expired")) => Some("has an expired calibration"),
            _ => None,
        }
    }
}

impl Model {
    pub fn has_tests(&self) -> bool {
        self.has_tests
    }

    /// The tests of any status that name `id` as what they verify.
    pub fn tests_of(&self, id: EntityId) -> impl Iterator<Item = EntityId> + Clone {
        self.referrers(id, if self[id].kind == Kind::Component { Relation::Exercises } else { Relation::Verifies })
    }

    pub fn active_tests_of(&self, id: EntityId) -> impl Iterator<Item = &Entity> + Clone {
        self.tests_of(id).map(|test| &self[test]).filter(|test| test.test_status() == TestStatus::Active)
    }

    /// The entities that the claims of `holder` give cases to: itself or, for a test that counts, what it verifies.
    pub fn beneficiaries(&self, holder: EntityId) -> impl Iterator<Item = EntityId> {
        let entity = &self[holder];
        let counts = entity.kind == Kind::Test && entity.counts_as_test();
        entity.linked(Relation::Verifies).filter(move |_| counts).chain((entity.kind != Kind::Test).then_some(holder))
    }

    /// The inverse of [`Self::beneficiaries`], whatever the lens. For a test, the test.
    pub fn claim_holders(&self, id: EntityId) -> impl Iterator<Item = EntityId> + Clone {
        let tests = self.all_referrers(id, Relation::Verifies).filter(|&test| self[test].counts_as_test());
        std::iter::once(id).chain(tests)
    }

    pub fn is_unfit_rig(&self, name: &str) -> bool {
        self.find(name).is_some_and(|id| self[id].kind == Kind::Environment && self[id].unfitness().is_some())
    }
}
