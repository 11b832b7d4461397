//! What a model may propose. Whatever is not listed here is dropped, above all claims, statuses and demanded levels.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tracelock_core::model::{Kind, MITIGATION_TYPES, Model, Relation};

use crate::{Assignment, Context, Creation, Note, Proposal};

/// The fields of prose that an edit may replace.
pub(crate) fn editable(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Need | Kind::Requirement => &["title", "description", "rationale"],
        Kind::Risk => &["title", "description", "hazard", "hazardous_situation", "harm", "residual"],
        _ => &["title", "description"],
    }
}

/// The kinds that may be proposed, and what a new one may have besides prose.
pub(crate) const CREATABLE: &[(Kind, &[&str])] = &[
    (Kind::Need, &[]),
    (Kind::Requirement, &["satisfies", "refines"]),
    (Kind::Risk, &["severity", "likelihood"]),
    (Kind::Mitigation, &["type", "mitigates", "implemented_by"]),
];

pub(crate) struct Vetting<'a> {
    context: &'a Context<'a>,
    model: &'a Model,
    /// The workflow proposes assignments, and nothing else does.
    assigns: bool,
    assigned: Vec<String>,
    /// Of the proposals that were kept.
    pub dropped_fields: usize,
}

impl<'a> Vetting<'a> {
    pub fn new(context: &'a Context<'a>, assigns: bool) -> Self {
        Self { context, model: context.assessment.model, assigns, assigned: Vec::new(), dropped_fields: 0 }
    }

    pub fn proposal(&mut self, json: Value) -> Option<Proposal> {
        let Value::Object(mut fields) = json else { return None };
        fields.retain(|_, value| !value.is_null() && value != "");
        let title = take::<String>(&mut fields, "title")?;
        let entity = match fields.remove("entity") {
            Some(id) => Some(&self.model[self.model.find(id.as_str()?)?]),
            None => None,
        };
        let mut proposal = Proposal {
            entity: entity.map(|entity| entity.id.to_string()),
            title,
            detail: take(&mut fields, "detail").unwrap_or_default(),
            severity: take(&mut fields, "severity").unwrap_or_default(),
            ..Proposal::default()
        };
        if self.assigns {
            let assignment = take(&mut fields, "assign").filter(|it| self.is_open(it))?;
            self.assigned.push(assignment.case.clone());
            proposal.assign = Some(assignment);
        } else {
            if let Some(entity) = entity {
                proposal.note = take::<Note>(&mut fields, "note").filter(|note| !note.text.trim().is_empty());
                proposal.edit = take(&mut fields, "edit").and_then(|edit| self.allowed(edit, entity.kind, &[]));
            }
            proposal.create = take(&mut fields, "create").and_then(|creation| self.creation(creation));
        }
        self.dropped_fields += fields.len();
        Some(proposal)
    }

    fn is_open(&self, Assignment { case, owner, .. }: &Assignment) -> bool {
        !self.assigned.contains(case)
            && self.model.find(owner).is_some()
            && self.context.open_cases.iter().any(|open| open.key == *case && open.counts_toward.contains(owner))
    }

    fn creation(&mut self, Creation { kind, fields }: Creation) -> Option<Creation> {
        let Some((_, further)) = CREATABLE.iter().find(|(creatable, _)| *creatable == kind) else {
            self.dropped_fields += 1;
            return None;
        };
        Some(Creation { kind, fields: self.allowed(fields, kind, further)? })
    }

    /// `None` if nothing is left.
    fn allowed(&mut self, mut fields: Map<String, Value>, kind: Kind, further: &[&str]) -> Option<Map<String, Value>> {
        let offered = fields.len();
        fields.retain(|name, value| match editable(kind).contains(&name.as_str()) {
            true => value.as_str().is_some_and(|text| !text.trim().is_empty()),
            false => further.contains(&name.as_str()) && self.is_known(name, value),
        });
        self.dropped_fields += offered - fields.len();
        Some(fields).filter(|fields| !fields.is_empty())
    }

    /// Whether `value` is a step of the field's scale, or ids that the link may name.
    fn is_known(&self, name: &str, value: &Value) -> bool {
        let (model, text) = (self.model, value.as_str().unwrap_or_default());
        match (name, Relation::from_name(name)) {
            (_, Some(relation)) => {
                let ids = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                let kind = |id: &Value| Some(model[model.find(id.as_str()?)?].kind);
                ids.iter().all(|id| kind(id).is_some_and(|kind| relation.points_to().contains(&kind)))
            }
            ("severity", _) => model.policy.severities.iter().any(|step| step == text),
            ("likelihood", _) => model.policy.likelihoods.iter().any(|step| step == text),
            _ => MITIGATION_TYPES.contains(&text),
        }
    }
}

/// Takes a field out if it has the right shape. One that stays behind is counted as dropped.
fn take<T: DeserializeOwned>(fields: &mut Map<String, Value>, name: &str) -> Option<T> {
    let value = T::deserialize(fields.get(name)?).ok()?;
    fields.remove(name);
    Some(value)
}
