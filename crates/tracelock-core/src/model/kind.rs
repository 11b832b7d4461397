//! What an entity can be.

use crate::named_enum;

named_enum! {
    pub enum Kind {
        Need = "user_need",
        Requirement = "requirement",
        Risk = "risk",
        Mitigation = "mitigation",
        TestMethod = "test_method",
        Test = "test_case",
        Plan = "test_plan",
        Goal = "goal",
        Argument = "argument",
        Assumption = "assumption",
        Component = "component",
        Feature = "feature",
        Configuration = "configuration",
        Environment = "environment",
        Waiver = "waiver",
        /// Anything else that a model holds. It is kept so that links to it resolve.
        Other = "element",
    }
}

impl Kind {
    /// The kinds that get a verdict.
    pub const JUDGED: &[Self] = Self::ALL.split_at(Self::Test as usize).0;
    /// The kinds that have a section in the native format.
    pub const NATIVE: &[Self] = Self::ALL.split_at(Self::Other as usize).0;

    pub fn is_judged(self) -> bool {
        self < Self::Test
    }

    /// Whether cases can count for an entity of this kind.
    pub fn is_verifiable(self) -> bool {
        matches!(self, Self::Need | Self::Requirement | Self::Mitigation)
    }

    /// The name of the list that holds this kind, in a model and in a report.
    pub fn section(self) -> &'static str {
        self.words().0
    }

    pub fn noun(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Need => ("user_needs", "user need"),
            Self::Requirement => ("requirements", "requirement"),
            Self::Risk => ("risks", "risk"),
            Self::Mitigation => ("mitigations", "mitigation"),
            Self::TestMethod => ("test_methods", "test method"),
            Self::Test => ("test_cases", "test case"),
            Self::Plan => ("test_plans", "test plan"),
            Self::Goal => ("goals", "goal"),
            Self::Argument => ("arguments", "argument"),
            Self::Assumption => ("assumptions", "assumption"),
            Self::Component => ("components", "component"),
            Self::Feature => ("features", "feature"),
            Self::Configuration => ("configurations", "configuration"),
            Self::Environment => ("environments", "environment"),
            Self::Waiver => ("waivers", "waiver"),
            Self::Other => ("elements", "element"),
        }
    }
}
