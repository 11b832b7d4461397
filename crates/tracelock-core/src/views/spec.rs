//! Which tests `spec` runs, and what that comes to for each requirement.

use foldhash::HashMap;

use crate::evidence::Status;
use crate::model::{EntityId, Field, Lifecycle, Model};
use crate::selector::Matcher;
use crate::{label, named_enum};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Test<'m> {
    pub runner: &'m str,
    pub target: &'m str,
}

/// How one test ended.
#[derive(Clone, Debug)]
pub struct Ran {
    pub status: Status,
    /// How many cases it had.
    pub tests: usize,
    pub message: String,
}

named_enum! {
    pub enum Standing {
        /// It only heads other items.
        NotApplicable = "not-applicable",
        Unsupported = "unsupported",
        NotRun = "not-run",
        /// It has no test.
        Unverified = "unverified",
        Failed = "failed",
        /// All that ran passed, but a manual test was left out.
        Deferred = "deferred",
        Passed = "passed",
    }
}

pub struct Item<'m> {
    pub id: EntityId,
    /// Each with whether it is manual.
    pub tests: Vec<(Test<'m>, bool)>,
    is_heading: bool,
    is_unsupported: bool,
}

impl<'m> Item<'m> {
    pub fn new(model: &'m Model, id: EntityId) -> Self {
        let entity = &model[id];
        let tests = model.claims_of(id).filter_map(|claim| {
            let Matcher::Literal(target) = claim.matcher else { return None };
            let is_manual = entity.origin.as_ref().is_some_and(|origin| origin.manual.contains(&claim.span));
            Some((Test { runner: claim.target()?.strip_prefix(label::RUN)?, target }, is_manual))
        });
        let is_unsupported = entity.lifecycle() == Some(Lifecycle::Unsupported) && !entity.is_heading();
        Self { id, tests: tests.collect(), is_heading: entity.is_heading(), is_unsupported }
    }

    /// Whether it ought to have tests.
    pub fn is_testable(&self) -> bool {
        !self.is_heading && !self.is_unsupported
    }

    /// The text of one of the fields that `spec` shows and filters by.
    pub fn field(&self, model: &'m Model, name: &str) -> Option<&'m str> {
        let (entity, origin) = (&model[self.id], model[self.id].origin.as_deref());
        match name {
            "id" => Some(entity.id.as_str()),
            "kind" => Some(if self.is_heading { "requirement" } else { "specification" }),
            "status" => Some(if self.is_unsupported { "unsupported" } else { "supported" }),
            "category" => entity.text(Field::Category),
            "source" => {
                let quoted = || {
                    Some(model.setup.sources[model.setup.source(&entity.quotes().first()?.source)?].id.value.as_str())
                };
                origin.and_then(|origin| origin.source.as_deref()).or_else(quoted)
            }
            _ => match origin.map(|origin| &origin.written) {
                Some(Some(written)) => written["origin"].as_str().or(Some("sourced")),
                _ => Some(if entity.quotes().is_empty() { "original" } else { "sourced" }),
            },
        }
    }

    /// `results` is `None` if no test was to be run.
    pub fn standing(&self, results: Option<&HashMap<Test, Ran>>) -> Standing {
        let statuses = || self.tests.iter().map(|(test, _)| Some(results?.get(test)?.status));
        match () {
            () if self.is_heading => Standing::NotApplicable,
            () if self.is_unsupported => Standing::Unsupported,
            () if results.is_none() => Standing::NotRun,
            () if self.tests.is_empty() => Standing::Unverified,
            () if statuses().flatten().any(|status| status != Status::Passed) => Standing::Failed,
            () if statuses().any(|status| status.is_none()) => Standing::Deferred,
            () => Standing::Passed,
        }
    }
}

/// Each once, in order. With `all`, the manual ones too.
pub fn tests_to_run<'m>(items: &[Item<'m>], all: bool) -> Vec<Test<'m>> {
    let mut seen = foldhash::HashSet::default();
    let tests = items.iter().filter(|item| item.is_testable()).flat_map(|item| &item.tests);
    tests.filter(|(test, is_manual)| (all || !is_manual) && seen.insert(*test)).map(|(test, _)| *test).collect()
}
