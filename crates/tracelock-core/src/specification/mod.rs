//! What a test says that it does: Given/When/Then, or a formal specification.

mod labels;
mod name;

use std::sync::Arc;

pub use labels::{Specifications, spelling};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Text;
use crate::evidence::Case;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Specification {
    pub title: String,
    pub goal: String,
    pub focus: String,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub title: String,
    pub precondition: String,
    pub action: String,
    pub expected: String,
}

impl Step {
    pub const PARTS: [&str; 3] = ["precondition", "action", "expected"];

    pub fn parts(&self) -> [&str; 3] {
        [&self.precondition, &self.action, &self.expected]
    }
}

/// The names of the three parts of a [`Behaviour`].
pub const PARTS: [&str; 3] = ["given", "when", "then"];

/// Given, When and Then. A part that is absent is empty.
pub type Behaviour = [Text; 3];

/// What a test's properties say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stated {
    pub behaviour: Behaviour,
    /// The label of a specification, or empty.
    pub specification: Text,
}

impl Stated {
    pub fn has_behaviour(&self) -> bool {
        self.behaviour.iter().any(|part| !part.is_empty())
    }
}

/// What counts as a test's description.
#[derive(Clone, Debug, PartialEq)]
pub enum Account {
    Behaviour(Behaviour),
    /// The label as the test spells it, and the specification if there is one by that label.
    Formal(Text, Option<Arc<Specification>>),
}

impl Case {
    pub fn stated(&self) -> Option<&Stated> {
        self.worst().facts.stated.as_deref()
    }

    /// False for most cases, and quick to tell.
    pub fn may_be_described(&self) -> bool {
        self.stated().is_some()
            || memchr::memchr_iter(b'G', self.path.as_bytes()).any(|at| self.path[at..].starts_with("Given"))
    }

    pub fn behaviour_in_name(&self) -> Option<Behaviour> {
        name::behaviour(self.name().rsplit("::").next()?)
    }

    /// A specification replaces all else, and any one property replaces the name.
    pub fn account(&self, specifications: &Specifications) -> Account {
        match self.stated() {
            Some(Stated { specification: label, .. }) if !label.is_empty() => {
                Account::Formal(spelling(label), specifications.find(label).cloned())
            }
            Some(stated) if stated.has_behaviour() => Account::Behaviour(stated.behaviour.clone()),
            _ => Account::Behaviour(self.behaviour_in_name().unwrap_or_default()),
        }
    }
}

impl Account {
    /// Why this does not say what the test does, if that is so.
    pub fn lack(&self) -> Option<String> {
        match self {
            Self::Formal(label, None) => Some(format!("its `test-spec` {label} is none of the specifications")),
            Self::Formal(..) => None,
            Self::Behaviour([given, _, then]) => match (given.is_empty(), then.is_empty()) {
                (true, true) => Some("it has no `given` and no `then`".into()),
                (true, false) => Some("it has no `given`".into()),
                (false, true) => Some("it has no `then`".into()),
                (false, false) => None,
            },
        }
    }
}
