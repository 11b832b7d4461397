//! The project's rules: everything under `config`.

use std::collections::BTreeMap;

use crate::findings::{Rule, Severity};
use crate::model::Kind;
use crate::source::Located;
use crate::{Text, named_enum};

named_enum! {
    /// Who may decide that a case counts for an entity.
    pub enum Mode {
        /// Claims decide; a case that no claim picks goes to the id that it is tagged with.
        Hybrid = "hybrid",
        /// Only claims decide; tags are a cross-check.
        Model = "model",
    }
}

named_enum! {
    /// Whether a case that counts for an entity may count for others too.
    pub enum Sharing {
        Exclusive = "exclusive",
        Shared = "shared",
    }
}

named_enum! {
    /// What a pass after a failed attempt is worth.
    pub enum Flaky {
        Accept = "accept",
        Flag = "flag",
        UnderVerify = "under-verify",
        Fail = "fail",
    }
}

named_enum! {
    /// What follows when the passes of one set come from different builds.
    pub enum Consistency {
        Off = "off",
        Warn = "warn",
        Enforce = "enforce",
    }
}

/// A level of rigour. Ranks count from 1; a level without one compares with no other.
#[derive(Clone, Debug)]
pub struct LevelDefinition {
    pub name: Text,
    pub rank: Option<u32>,
    pub description: String,
}

/// A level that is demanded or provided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level<'a> {
    pub name: &'a str,
    pub rank: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Policy {
    /// The id prefix of each kind that gets a verdict.
    pub prefixes: [Text; Kind::JUDGED.len()],
    pub id_pattern: String,
    pub levels: Vec<LevelDefinition>,
    pub default_level: Text,
    pub default_provided_level: Text,
    pub autonomous_max_level: Text,
    /// Empty turns the pyramid check off.
    pub pyramid_min_level: Text,
    pub pyramid_cheap_levels: Vec<Text>,
    pub severities: Vec<Text>,
    pub likelihoods: Vec<Text>,
    pub high_severities: Vec<Text>,
    pub acceptable_risk_score: Option<i64>,
    /// Severities that differ from a rule's default; `None` is off.
    pub rules: BTreeMap<&'static str, Option<Severity>>,
    pub annotation_patterns: Vec<String>,
    pub attribution: Mode,
    /// Overrides the sharing that a model format gives its entities.
    pub sharing: Option<Sharing>,
    pub main_repo: Text,
    /// The lock's path, relative to the file that the span is in.
    pub sets_lock: Option<Located<String>>,
    pub flaky: Flaky,
    pub set_consistency: Consistency,
    /// Groups of targets that run the same test code.
    pub variants: Vec<Vec<Located<Text>>>,
    pub fingerprint_ignore: Vec<Text>,
}

impl Default for Policy {
    fn default() -> Self {
        let names = |list: &str| list.split(' ').map(Text::from).collect::<Vec<_>>();
        let level = |name, rank| LevelDefinition { name, rank, description: String::new() };
        let ranked = names("analysis simulation sil hil hitl").into_iter().zip(1..);
        Self {
            prefixes: ["UN", "REQ", "RISK", "MIT", "TM"].map(Text::from),
            id_pattern: r"{prefix}-\d+".into(),
            levels: ranked
                .map(|(name, rank)| level(name, Some(rank)))
                .chain([level("inspection".into(), None)])
                .collect(),
            default_level: "simulation".into(),
            default_provided_level: "simulation".into(),
            autonomous_max_level: "sil".into(),
            pyramid_min_level: "hil".into(),
            pyramid_cheap_levels: names("analysis simulation"),
            severities: names("negligible low medium high critical"),
            likelihoods: names("rare unlikely possible likely certain"),
            high_severities: names("high critical"),
            acceptable_risk_score: None,
            rules: BTreeMap::new(),
            annotation_patterns: Vec::new(),
            attribution: Mode::Hybrid,
            sharing: None,
            main_repo: Text::default(),
            sets_lock: None,
            flaky: Flaky::UnderVerify,
            set_consistency: Consistency::Warn,
            variants: Vec::new(),
            fingerprint_ignore: Vec::new(),
        }
    }
}

impl Policy {
    pub fn level_names(&self) -> impl Iterator<Item = &str> {
        self.levels.iter().map(|level| level.name.as_str())
    }

    /// The defined level that `name` stands for, in any letter case.
    pub fn defined_level(&self, name: &str) -> Option<Level<'_>> {
        let find = |name: &str| self.levels.iter().find(|level| level.name == name);
        let level = find(name).or_else(|| find(&name.to_lowercase()))?;
        Some(Level { name: &level.name, rank: level.rank })
    }

    /// Evidence may name any level; one that is not defined has no rank.
    pub fn level<'a>(&self, name: &'a str) -> Level<'a> {
        Level { name, rank: self.levels.iter().find(|level| level.name == name).and_then(|level| level.rank) }
    }

    /// Whether tests at `level` can be run without a person.
    pub fn is_autonomous(&self, level: Level) -> bool {
        level.rank.is_some() && level.rank <= self.level(&self.autonomous_max_level).rank
    }

    /// The severity of `rule` in this project; `None` if it is off.
    pub fn severity(&self, rule: &Rule) -> Option<Severity> {
        self.rules.get(rule.name).copied().unwrap_or(rule.default_severity())
    }

    /// The expression that a whole id of `kind` must match.
    pub fn id_regex(&self, kind: Kind) -> Result<fancy_regex::Regex, fancy_regex::Error> {
        let prefix = fancy_regex::escape(&self.prefixes[kind as usize]);
        fancy_regex::Regex::new(&format!(r"\A(?:{})\z", self.id_pattern.replace("{prefix}", &prefix)))
    }

    /// The index of the `variants` group that holds `target`.
    pub fn variant_group(&self, target: &str) -> Option<usize> {
        self.variants.iter().position(|group| group.iter().any(|label| label.value == target))
    }
}
