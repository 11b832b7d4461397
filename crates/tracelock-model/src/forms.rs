//! The fields that an entity can be given, as an editor offers them. They come from the tables that the readers go by.

use serde::Serialize;
use tracelock_core::Text;
use tracelock_core::model::{
    ARGUMENT_TYPES, ASILS, Field, GOAL_TYPES, Kind, Lifecycle, MITIGATION_TYPES, Relation, SILS, TESTED_STATUSES,
    TestStatus,
};
use tracelock_core::policy::Policy;

use crate::definitions::source::QUOTE_KEYS;
use crate::edit::BODY;
use crate::markdown::keys::{self, Key};
use crate::{ModelFile, markdown, trlc, yaml};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Yaml,
    Markdown,
    ReadOnly,
}

impl Format {
    pub fn of(file: &ModelFile) -> Self {
        match &file.found.shown {
            path if file.listing.is_some() || trlc::is_trlc(path) => Self::ReadOnly,
            path if markdown::is_markdown(path) => Self::Markdown,
            _ => Self::Yaml,
        }
    }
}

#[derive(Debug, Serialize)]
#[serde(tag = "input", rename_all = "lowercase")]
pub enum Input {
    Text,
    Long,
    Choice {
        options: Vec<Text>,
    },
    List,
    /// Entities of these `kinds`, or one of the `options`.
    Links {
        kinds: &'static [Kind],
        many: bool,
        options: Vec<Text>,
    },
    Claims,
    Notes,
    Mapping,
    /// A list of mappings with these keys.
    Rows {
        options: &'static [&'static str],
    },
    Flag,
}

#[derive(Debug, Serialize)]
pub struct FormField {
    pub key: &'static str,
    pub label: String,
    #[serde(flatten)]
    pub input: Input,
    pub required: bool,
}

impl FormField {
    /// Whether it can name other entities.
    pub fn refers(&self) -> bool {
        matches!(self.input, Input::Links { .. }) || ["applies_when", "appliesWhen", "features"].contains(&self.key)
    }
}

pub fn fields(format: Format, kind: Kind, policy: &Policy) -> Vec<FormField> {
    let field = |key: &'static str, input| {
        let required = match kind {
            Kind::Waiver => ["id", "requirement", "rationale", "approver"].contains(&key),
            _ => ["id", "title", "name", "testLevel"].contains(&key) || (key == "level" && kind == Kind::TestMethod),
        };
        FormField { key, label: label(key), input, required }
    };
    match format {
        Format::ReadOnly => Vec::new(),
        Format::Yaml => {
            let [common, own] = yaml::entity::keys(kind);
            let keys = common[..4].iter().chain(own).chain(&common[4..]);
            keys.filter_map(|&key| Some(field(key, of_yaml(key, kind, policy)?))).collect()
        }
        Format::Markdown => {
            let of_front =
                keys::of(kind).filter_map(|&(key, how)| Some(field(key, of_markdown(key, how, kind, policy)?)));
            let mut fields: Vec<_> = of_front.collect();
            fields.insert(2, FormField { label: "Text".into(), ..field(BODY, Input::Long) });
            fields
        }
    }
}

/// The `type` that a new Markdown element of `kind` gets.
pub fn element_type(kind: Kind) -> Option<&'static str> {
    keys::TYPES.iter().find(|(_, of)| *of == kind && kind != Kind::Other).map(|(name, _)| *name)
}

/// `residual_severity` and `residualSeverity` are both `Residual severity`.
fn label(key: &str) -> String {
    if ["id", "sil", "asil", "pl", "cal", "wcet"].contains(&key) {
        return key.to_uppercase();
    }
    let usual = match key {
        "silLevel" => Some("SIL"),
        "asilLevel" => Some("ASIL"),
        "breakdownAdr" => Some("Breakdown decision"),
        "reqDomain" => Some("Domain"),
        "extRef" => Some("Reference"),
        _ => None,
    };
    if let Some(usual) = usual {
        return usual.into();
    }
    let words = key
        .chars()
        .skip(1)
        .flat_map(|c| [c.is_uppercase().then_some(' '), Some(if c == '_' { ' ' } else { c.to_ascii_lowercase() })]);
    key[..1].to_uppercase().chars().chain(words.flatten()).collect()
}

fn links(relation: Relation) -> Input {
    Input::Links { kinds: relation.points_to(), many: relation != Relation::Waives, options: Vec::new() }
}

fn of_field(field: Field, kind: Kind, policy: &Policy) -> Input {
    let choice = |names: &[&str]| Input::Choice { options: names.iter().map(|&it| it.into()).collect() };
    let levels = || policy.level_names().map(Text::from).collect();
    match (field, kind) {
        (Field::Status, Kind::Test | Kind::Plan) => choice(TestStatus::NAMES),
        (Field::Status, _) if kind.is_judged() => choice(Lifecycle::NAMES),
        (Field::Type, Kind::Mitigation) => choice(MITIGATION_TYPES),
        (Field::Type, Kind::Goal) => choice(GOAL_TYPES),
        (Field::Type, Kind::Argument) => choice(ARGUMENT_TYPES),
        (Field::Sil, _) => choice(SILS),
        (Field::Asil, _) => choice(ASILS),
        (Field::Severity | Field::ResidualSeverity, _) => Input::Choice { options: policy.severities.clone() },
        (Field::Likelihood | Field::ResidualLikelihood, _) => Input::Choice { options: policy.likelihoods.clone() },
        (Field::Level, Kind::Test) => Input::Choice { options: policy.test_levels().map(Text::from).collect() },
        (Field::Level, _) => Input::Choice { options: levels() },
        (Field::Method, _) => Input::Links { kinds: &[Kind::TestMethod], many: false, options: levels() },
        (Field::Description | Field::Rationale | Field::Procedure | Field::HazardousSituation | Field::Residual, _) => {
            Input::Long
        }
        _ if field.is_list() => Input::List,
        _ => Input::Text,
    }
}

fn of_yaml(key: &str, kind: Kind, policy: &Policy) -> Option<Input> {
    Some(match key {
        "kind" | "selection" => return None,
        "id" => Input::Text,
        "verified_by" | "validated_by" => Input::Claims,
        "notes" => Input::Notes,
        "custom" => Input::Mapping,
        "quotes" => Input::Rows { options: QUOTE_KEYS },
        _ if let Some(field) = Field::from_name(key) => of_field(field, kind, policy),
        _ => Relation::from_name(key).map_or(Input::List, links),
    })
}

fn of_markdown(key: &str, how: Key, kind: Kind, policy: &Policy) -> Option<Input> {
    Some(match (how, key) {
        (_, "status") if kind == Kind::Requirement => {
            Input::Choice { options: TESTED_STATUSES.iter().map(|&it| it.into()).collect() }
        }
        (Key::Text(field) | Key::Number(field) | Key::Texts(field) | Key::List(field), _) => {
            of_field(field, kind, policy)
        }
        (Key::Links(relation) | Key::LinkList(relation), _) => links(relation),
        (_, "id") => Input::Text,
        (_, "tags") => Input::List,
        (_, "custom_fields" | "features") => Input::Mapping,
        (_, "testFunctions") => Input::Rows { options: &["function", "scenario"] },
        (_, "isAbstract") => Input::Flag,
        _ => return None,
    })
}
