//! How far a test plan has got.

use rayon::prelude::*;

use super::matrix::Matrix;
use super::outcome::Outcome;
use crate::model::{EntityId, Kind, Lens, PlanMember};
use crate::{Assessment, named_enum};

named_enum! {
    pub enum PlanVerdict {
        /// It has no member.
        Empty = "empty",
        /// A member failed.
        Fail = "fail",
        Incomplete = "incomplete",
        /// Every member passed.
        Pass = "pass",
    }
}

#[derive(Debug)]
pub struct PlanStanding {
    pub plan: EntityId,
    pub lens: Lens,
    pub members: Vec<(PlanMember, Outcome)>,
    /// The requirements in scope, judged by the members alone.
    pub matrix: Matrix,
}

impl PlanStanding {
    pub fn new(assessment: &Assessment, plan: EntityId) -> Self {
        let model = assessment.model;
        let (lens, members) = (model.plan_lens(plan), model.plan_members(plan));

        let members = members.into_par_iter().map(|it| (it, assessment.outcome(it.test, it.test, &lens))).collect();
        Self { plan, members, matrix: Matrix::through(assessment, &lens), lens }
    }

    /// Under the lens of one plan, the others would lack their members.
    pub fn all(assessment: &Assessment) -> Vec<Self> {
        let model = assessment.model;
        let plans = model.of_kind(Kind::Plan).filter(|(id, _)| model.lens.plan.is_none_or(|plan| plan == *id));
        plans.map(|(id, _)| Self::new(assessment, id)).collect()
    }

    pub fn verdict(&self) -> PlanVerdict {
        match self.members.iter().map(|(_, outcome)| *outcome).min() {
            None => PlanVerdict::Empty,
            Some(Outcome::Fail) => PlanVerdict::Fail,
            Some(Outcome::Pass) => PlanVerdict::Pass,
            Some(_) => PlanVerdict::Incomplete,
        }
    }
}
