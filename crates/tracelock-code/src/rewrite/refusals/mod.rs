//! Refusals over a file's own declarations and decisions. Those over what a change may reach are in `guards`.

pub mod ambiguous_test;
pub mod comments_inside;
pub mod conflicting_decisions;
pub mod hidden_ids;
pub mod non_literal;
pub mod package_marker;
pub mod parameter_marker;
pub mod shared_line;
pub mod two_levels;
pub mod undecided;
pub mod unfaithful_rewrite;
pub mod unsplittable_parameters;
pub mod unwritable_text;
