//! Decides which requirements the evidence proves.
//!
//! Readers lower files into a [`model::Model`] and an [`evidence::Evidence`]; an [`Assessment`] is the one answer
//! that every output is drawn from. This crate does no I/O and never asks which format something came from.

pub mod annotated;
pub mod annotation;
mod assessment;
pub mod attribute;
pub mod documents;
pub mod ears;
pub mod evidence;
pub mod findings;
pub mod gaps;
pub mod gate;
pub mod glossary;
mod grouped;
pub mod key;
pub mod label;
mod lane;
pub mod lock;
pub mod members;
pub mod model;
mod named;
pub mod order;
pub mod policy;
pub mod selector;
pub mod setup;
pub mod source;
pub mod specification;
pub mod suggest;
pub mod text;
pub mod verdict;
pub mod views;
pub mod waiver;

pub use assessment::{Assessment, Options};
pub use lane::Lane;
pub use text::Text;
