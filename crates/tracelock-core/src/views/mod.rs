//! Ways to look at an assessment. They add no judgement of their own: all go by its sets and verdicts.

pub mod depth;
pub mod matrix;
pub mod outcome;
pub mod plan;
pub mod safety_case;
pub mod spec;
