//! The things that a model is made of.

use smallvec::SmallVec;

use super::{ClaimGroup, EntityId, Kind, Link, Presence, Relation};
use crate::documents::{Origin, Quote};
use crate::policy::Sharing;
use crate::source::{Located, Span};
use crate::{Text, named_enum};

named_enum! {
    /// A field that holds text. One that holds a list is repeated for each item.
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
        /// What follows the normative text, such as a rationale or notes on the design.
        Details = "details",
        QualifiedName = "qualified_name",
        Version = "version",
        /// The sections of its file that it stands in, outermost first.
        Section = "sections",
        ExtRef = "ext_ref",
        AppliesWhen = "applies_when",
        Order = "display_order",
        Sil = "sil",
        Asil = "asil",
        Pl = "pl",
        Cal = "cal",
        Domain = "domain",
        VerificationMethod = "verification_method",
        Wcet = "wcet",
        Scenario = "scenarios",
        SourceFile = "source_file",
        SecurityMethod = "security_method",
        Scope = "scope",
        SelectLevel = "selection.levels",
        SelectTag = "selection.tags",
        SelectDomain = "selection.domains",
        Capability = "capabilities",
        NeededCapability = "requires_capabilities",
        Calibration = "calibration",
        CalibrationDue = "calibration_due",
        FeatureModel = "feature_model",
        /// Why a component needs no test.
        Exemption = "test_exempt",
        /// What a waiver covers: a case key, a target or a test case.
        Case = "cases",
        Approver = "approver",
        Expires = "expires",
        Build = "build",
        /// That of the text that a waiver was approved for.
        Fingerprint = "fingerprint",
    }
}

impl Field {
    pub fn is_list(self) -> bool {
        use Field::*;
        matches!(
            self,
            Section
                | ExtRef
                | AppliesWhen
                | Scenario
                | SelectLevel
                | SelectTag
                | SelectDomain
                | Capability
                | NeededCapability
                | Case
        )
    }
}

named_enum! {
    pub enum Lifecycle {
        Draft = "draft",
        Proposed = "proposed",
        Approved = "approved",
        Implemented = "implemented",
        Obsolete = "obsolete",
        /// The product does not do this, on purpose.
        Unsupported = "unsupported",
    }
}

impl Lifecycle {
    pub fn is_in_scope(self) -> bool {
        matches!(self, Self::Approved | Self::Implemented)
    }
}

/// The statuses of a requirement that [expects tests](Entity::expects_tests).
pub const TESTED_STATUSES: &[&str] = &["draft", "review", "approved", "implemented", "verified"];
/// The type of a requirement that only uses a definition of the modelling language, and has no id.
pub const USAGE: &str = "requirement usage";
pub const SILS: &[&str] = &["1", "2", "3", "4"];
pub const ASILS: &[&str] = &["A", "B", "C", "D"];
pub const GOAL_TYPES: &[&str] = &["safety", "security"];
pub const ARGUMENT_TYPES: &[&str] = &["claim", "strategy", "solution"];
pub const MITIGATION_TYPES: &[&str] = &["inherent", "protective", "information"];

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
    pub origin: Option<Box<Origin>>,
    pub presence: Presence,
    pub sharing: Sharing,
    /// Whether the entity demands `default_level` when it names no method. If not, any pass will do.
    pub demands_default_level: bool,
    /// Whether the native format's conventions (id patterns, statuses, coverage rules) bind the entity.
    pub follows_conventions: bool,
    /// Its format verifies requirements through test cases alone, so without one it is known to have no test.
    pub expects_tests: bool,
    /// It is a requirement of the sort that a coverage lock lists.
    pub is_component_level: bool,
    /// It is read for the references to it, and is another project's to prove.
    pub is_imported: bool,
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
            origin: None,
            presence: Presence::default(),
            sharing: if kind.is_judged() { Sharing::Exclusive } else { Sharing::Shared },
            demands_default_level: kind == Kind::Requirement,
            follows_conventions: kind.is_judged(),
            expects_tests: false,
            is_component_level: kind == Kind::Requirement,
            is_imported: false,
        }
    }

    pub fn field(&self, field: Field) -> Option<&Located<Text>> {
        self.fields.iter().find(|(name, _)| *name == field).map(|(_, value)| value)
    }

    pub fn text(&self, field: Field) -> Option<&str> {
        self.field(field).map(|text| text.value.as_str())
    }

    /// Each item of a field that holds a list.
    pub fn items(&self, field: Field) -> impl Iterator<Item = &Located<Text>> + Clone {
        self.fields.iter().filter(move |(name, _)| *name == field).map(|(_, value)| value)
    }

    pub fn texts(&self, field: Field) -> impl Iterator<Item = &str> + Clone {
        self.items(field).map(|text| text.value.as_str())
    }

    /// What its model calls it, such as `PartDef`, or else its kind.
    pub fn type_name(&self) -> &str {
        let written =
            self.text(Field::Type).filter(|_| matches!(self.kind, Kind::Requirement | Kind::Component | Kind::Other));
        written.unwrap_or(self.kind.noun())
    }

    pub fn has_status(&self, statuses: &[&str]) -> bool {
        self.text(Field::Status).is_some_and(|status| statuses.contains(&status))
    }

    pub fn title(&self) -> &str {
        // A waiver needs none, but lists and graphs would show it blank.
        let reason = || self.text(Field::Rationale).filter(|_| self.kind == Kind::Waiver);
        self.text(Field::Title).or_else(reason).unwrap_or_default()
    }

    /// What it demands, in full.
    pub fn statement(&self) -> &str {
        self.text(Field::Description).unwrap_or(self.title())
    }

    pub fn quotes(&self) -> &[Quote] {
        self.origin.as_ref().map_or(&[], |origin| &origin.quotes)
    }

    pub fn is_heading(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.is_heading)
    }

    /// Whether it is an item of a definition file.
    pub fn is_item(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.written.is_some())
    }

    pub fn link(&mut self, relation: Relation, names: impl IntoIterator<Item = Located<Text>>) {
        self.links.extend(names.into_iter().map(|to| Link::new(relation, to.value, to.span)));
    }

    pub fn links(&self, relation: Relation) -> impl Iterator<Item = &Link> + Clone {
        self.links.iter().filter(move |link| link.relation == relation)
    }

    /// The entities that the links of `relation` lead to.
    pub fn linked(&self, relation: Relation) -> impl Iterator<Item = EntityId> + Clone {
        self.links(relation).filter_map(|link| link.resolved)
    }

    /// `REQ-2 is derived from REQ-1` or, for an entity of the native format, by the key that it has there.
    pub fn describe_link(&self, link: &Link) -> String {
        match self.follows_conventions {
            true => format!("{} names {} in `{}`", self.id, link.to, link.relation),
            false => format!("{} {} {}", self.id, link.relation.meaning(), link.to),
        }
    }

    pub fn has_link(&self, relation: Relation) -> bool {
        self.links(relation).next().is_some()
    }

    pub fn lifecycle(&self) -> Option<Lifecycle> {
        self.text(Field::Status).and_then(Lifecycle::from_name)
    }

    /// Whether the gate holds the project to this entity. Only a requirement can be out of scope.
    pub fn is_in_scope(&self) -> bool {
        self.kind != Kind::Requirement || !self.is_imported && self.lifecycle().is_none_or(Lifecycle::is_in_scope)
    }

    pub fn is_exclusive(&self) -> bool {
        self.sharing == Sharing::Exclusive
    }

    pub fn open_notes(&self) -> impl Iterator<Item = &Note> {
        self.notes.iter().filter(|note| note.open)
    }
}
