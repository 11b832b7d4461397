//! From the members of a set to a verdict, and from verdicts to those of their parents.

mod excuse;
mod rollup;
mod tally;

pub use excuse::Cover;
pub use rollup::{Standing, modules, roll_up};
pub use tally::{Doubt, Tally};

use crate::model::Kind;
use crate::named_enum;

named_enum! {
    /// What the evidence says about an entity. Worst first.
    pub enum Verdict {
        /// A case that names it is quarantined.
        Invalid = "INVALID",
        /// A member failed, or something below it did.
        Failed = "FAILED",
        /// There is no evidence.
        Unverified = "UNVERIFIED",
        /// An expected case is absent or was skipped.
        Incomplete = "INCOMPLETE",
        /// Only part of what lies below it is verified.
        Partial = "PARTIAL",
        /// Everything passed, but too weakly: stale, flaky, at too low a level, or before the text changed.
        UnderVerified = "UNDER-VERIFIED",
        /// It is excused, which never counts as verified.
        Waived = "WAIVED",
        /// The evidence proves it.
        Verified = "VERIFIED",
    }
}

impl Verdict {
    /// A need is validated and a risk mitigated, where a requirement is verified.
    pub fn name_for(self, kind: Kind) -> &'static str {
        match (self, kind) {
            (Self::Verified, Kind::Need) => "VALIDATED",
            (Self::Unverified, Kind::Need) => "UNVALIDATED",
            (Self::Verified, Kind::Risk) => "MITIGATED",
            (Self::Unverified, Kind::Risk) => "OPEN",
            _ => self.name(),
        }
    }

    pub fn is_failure(self) -> bool {
        self <= Self::Failed
    }
}

named_enum! {
    /// What a verdict rests on: the entity's own set, its children, or both.
    pub enum Basis {
        Own = "own",
        Derived = "derived",
        Both = "own+derived",
    }
}

impl Basis {
    pub fn of(kind: Kind, has_members: bool, has_children: bool) -> Self {
        match (has_members, has_children) {
            (true, true) => Self::Both,
            (true, false) => Self::Own,
            (false, false) if kind == Kind::Requirement => Self::Own,
            (false, _) => Self::Derived,
        }
    }
}
