//! The things that a model is made of.

use smallvec::SmallVec;

use super::{ClaimGroup, EntityId, Presence};
use crate::policy::Sharing;
use crate::source::{Located, Span};
use crate::{Text, named_enum};

named_enum! {
    pub enum Kind {
        Need = "user_need",
        Requirement = "requirement",
        Risk = "risk",
        Mitigation = "mitigation",
        TestMethod = "test_method",
    }
}

impl Kind {
    /// Whether cases can count for an entity of this kind.
    pub fn is_verifiable(self) -> bool {
        matches!(self, Self::Need | Self::Requirement | Self::Mitigation)
    }

    /// The name of the list that holds this kind, in a model and in a report.
    pub fn section(self) -> &'static str {
        ["user_needs", "requirements", "risks", "mitigations", "test_methods"][self as usize]
    }

    pub fn noun(self) -> &'static str {
        ["user need", "requirement", "risk", "mitigation", "test method"][self as usize]
    }
}

named_enum! {
    /// A field that holds one piece of text.
    pub enum Field {
        Title = "title",
        Description = "description",
        Owner = "owner",
        Status = "status",
        Rationale = "rationale",
        Category = "category",
        Method = "method",
        Hazard = "hazard",
        HazardousSituation = "hazardous_situation",
        Harm = "harm",
        Residual = "residual",
        Severity = "severity",
        Likelihood = "likelihood",
        ResidualSeverity = "residual_severity",
        ResidualLikelihood = "residual_likelihood",
        Type = "type",
        Level = "level",
        Procedure = "procedure",
    }
}

named_enum! {
    pub enum Lifecycle {
        Draft = "draft",
        Proposed = "proposed",
        Approved = "approved",
        Implemented = "implemented",
        Obsolete = "obsolete",
    }
}

pub const MITIGATION_TYPES: &[&str] = &["inherent", "protective", "information"];

named_enum! {
    pub enum Relation {
        Satisfies = "satisfies",
        Refines = "refines",
        Mitigates = "mitigates",
        MitigatedBy = "mitigated_by",
        ImplementedBy = "implemented_by",
    }
}

impl Relation {
    /// The kind of entity that a link of this relation must name.
    pub fn points_to(self) -> Kind {
        match self {
            Self::Satisfies => Kind::Need,
            Self::Refines | Self::ImplementedBy => Kind::Requirement,
            Self::Mitigates => Kind::Risk,
            Self::MitigatedBy => Kind::Mitigation,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Link {
    pub relation: Relation,
    pub to: Text,
    pub span: Span,
    /// Set by the model, if `to` is another entity of the right kind.
    pub resolved: Option<EntityId>,
}

named_enum! {
    pub enum NoteKind {
        Comment = "comment",
        Gap = "gap",
        Question = "question",
        Todo = "todo",
    }
}

#[derive(Clone, Debug)]
pub struct Note {
    pub id: Text,
    pub text: String,
    pub kind: NoteKind,
    pub open: bool,
}

#[derive(Clone, Debug)]
pub struct Entity {
    pub id: Text,
    pub kind: Kind,
    pub span: Span,
    /// The fields that are set; none is empty.
    pub fields: Vec<(Field, Located<Text>)>,
    pub links: SmallVec<[Link; 1]>,
    pub claims: Vec<ClaimGroup>,
    pub tags: Vec<Text>,
    pub modules: Vec<Text>,
    pub notes: Vec<Note>,
    /// The project's own fields, sorted by name.
    pub custom: Vec<(Text, serde_json::Value)>,
    pub presence: Presence,
    pub sharing: Sharing,
    /// Whether the entity demands `default_level` when it names no method. If not, any pass will do.
    pub demands_default_level: bool,
    /// Whether the native format's conventions (id patterns, statuses, coverage rules) bind the entity.
    pub follows_conventions: bool,
}

impl Entity {
    pub fn new(kind: Kind, id: Text, span: Span) -> Self {
        Self {
            id,
            kind,
            span,
            fields: Vec::new(),
            links: SmallVec::new(),
            claims: Vec::new(),
            tags: Vec::new(),
            modules: Vec::new(),
            notes: Vec::new(),
            custom: Vec::new(),
            presence: Presence::default(),
            sharing: Sharing::Exclusive,
            demands_default_level: kind == Kind::Requirement,
            follows_conventions: true,
        }
    }

    pub fn field(&self, field: Field) -> Option<&Located<Text>> {
        self.fields.iter().find(|(name, _)| *name == field).map(|(_, value)| value)
    }

    pub fn text(&self, field: Field) -> Option<&str> {
        self.field(field).map(|text| text.value.as_str())
    }

    pub fn title(&self) -> &str {
        self.text(Field::Title).unwrap_or_default()
    }

    pub fn links(&self, relation: Relation) -> impl Iterator<Item = &Link> + Clone {
        self.links.iter().filter(move |link| link.relation == relation)
    }

    /// The entities that the links of `relation` lead to.
    pub fn linked(&self, relation: Relation) -> impl Iterator<Item = EntityId> + Clone {
        self.links(relation).filter_map(|link| link.resolved)
    }

    pub fn has_link(&self, relation: Relation) -> bool {
        self.links(relation).next().is_some()
    }

    pub fn lifecycle(&self) -> Option<Lifecycle> {
        self.text(Field::Status).and_then(Lifecycle::from_name)
    }

    /// Whether the gate holds the project to this entity. Only a requirement can be out of scope.
    pub fn is_in_scope(&self) -> bool {
        self.kind != Kind::Requirement
            || !matches!(self.lifecycle(), Some(Lifecycle::Draft | Lifecycle::Proposed | Lifecycle::Obsolete))
    }

    pub fn is_exclusive(&self) -> bool {
        self.sharing == Sharing::Exclusive
    }

    pub fn open_notes(&self) -> impl Iterator<Item = &Note> {
        self.notes.iter().filter(|note| note.open)
    }
}
