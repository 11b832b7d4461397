//! `config`: the project's policy.

use std::collections::BTreeMap;

use tracelock_core::findings::{self, Finding, Severity, shape};
use tracelock_core::model::Kind;
use tracelock_core::policy::{Consistency, Flaky, LevelDefinition, Mode, Policy, Sharing};
use tracelock_core::source::{Located, Place, SourceFile};
use tracelock_core::suggest::one_of;
use tracelock_core::text::listed;
use tracelock_core::{Text, label};
use tracelock_input::tree::{self, Entry, Node, Tree};

use super::kind_named;
use crate::Reader;

pub(super) const KEYS: &[&str] = &[
    "prefixes",
    "id_pattern",
    "levels",
    "default_level",
    "default_provided_level",
    "autonomous_max_level",
    "pyramid_min_level",
    "pyramid_cheap_levels",
    "severities",
    "likelihoods",
    "high_severities",
    "acceptable_risk_score",
    "rules",
    "annotation_patterns",
    "attribution",
    "sharing",
    "main_repo",
    "sets_lock",
    "flaky",
    "set_consistency",
    "variants",
    "fingerprint_ignore",
];

/// The policy that `configs` set together. Each is the `config` of the file with that index in `sources`.
pub(crate) fn read(configs: &[(u32, Tree)], sources: &[SourceFile], findings: &mut Vec<Finding>) -> Policy {
    let mut policy = Policy::default();
    let mut places: BTreeMap<&str, Place> = BTreeMap::new();
    for (file, config) in configs {
        let source = &sources[*file as usize];
        let mut reader = Reader::new(source, *file);
        for entry in
            config.documents().filter_map(|node| reader.mapping(node, "`config`")).flatten().collect::<Vec<_>>()
        {
            match places.insert(entry.key, source.place(entry.key_offset)) {
                Some(first) => {
                    reader.fail(entry.key_offset, format!("`{}` is already set at {first}", entry.key), "keep one")
                }
                None => read_entry(&mut reader, &mut policy, &entry),
            }
        }
        findings.append(&mut reader.findings);
    }
    check_scales(&policy, &places, findings);
    settle_variants(&mut policy, sources, findings);
    policy
}

fn read_entry(reader: &mut Reader, policy: &mut Policy, entry: &Entry) {
    let &Entry { key, value, .. } = entry;
    let lower_case = |reader: &mut Reader| reader.text(value, key).unwrap_or_default().to_lowercase().into();
    let names = |reader: &mut Reader| reader.names(value, key).into_iter().map(|name| name.value);
    let scale = |reader: &mut Reader| names(reader).map(|name| name.to_lowercase()).collect();
    match key {
        _ if !KEYS.contains(&key) => reader.unknown_key(entry, "`config`", KEYS),
        "pyramid_min_level" => policy.pyramid_min_level = lower_case(reader),
        _ if value.is_null() => {}
        "prefixes" => read_prefixes(reader, policy, value),
        "id_pattern" => read_id_pattern(reader, policy, value),
        "levels" => read_levels(reader, policy, value),
        "default_level" => policy.default_level = lower_case(reader),
        "default_provided_level" => policy.default_provided_level = lower_case(reader),
        "autonomous_max_level" => policy.autonomous_max_level = lower_case(reader),
        "pyramid_cheap_levels" => policy.pyramid_cheap_levels = scale(reader),
        "severities" => policy.severities = scale(reader),
        "likelihoods" => policy.likelihoods = scale(reader),
        "high_severities" => policy.high_severities = scale(reader),
        "fingerprint_ignore" => policy.fingerprint_ignore = names(reader).collect(),
        "acceptable_risk_score" => {
            policy.acceptable_risk_score = value.text().and_then(|text| text.parse().ok());
            if policy.acceptable_risk_score.is_none() {
                reader.fail(
                    value.offset(),
                    "`acceptable_risk_score` must be a whole number",
                    "write a number such as 6",
                );
            }
        }
        "rules" => read_rules(reader, policy, value),
        "annotation_patterns" => read_annotation_patterns(reader, policy, value),
        "attribution" => {
            policy.attribution = reader.choice(value, key, Mode::NAMES, Mode::from_name).unwrap_or(Mode::Hybrid)
        }
        "sharing" => policy.sharing = reader.choice(value, key, Sharing::NAMES, Sharing::from_name),
        "flaky" => policy.flaky = reader.choice(value, key, Flaky::NAMES, Flaky::from_name).unwrap_or(policy.flaky),
        "set_consistency" => {
            let chosen = reader.choice(value, key, Consistency::NAMES, Consistency::from_name);
            policy.set_consistency = chosen.unwrap_or(policy.set_consistency);
        }
        "main_repo" => {
            let name = reader.text(value, key).unwrap_or_default();
            policy.main_repo = name.into();
            if name.contains(['@', '/']) || label::canonical(&format!("@{name}//:x"), "").is_err() {
                reader.fail(
                    value.offset(),
                    format!("`{name}` is not a repository name"),
                    "write the name alone, without `@`",
                );
            }
        }
        "sets_lock" => {
            policy.sets_lock =
                reader.text(value, key).map(|path| Located { value: path.into(), span: reader.span(value) });
        }
        _ => read_variants(reader, policy, value),
    }
}

fn read_prefixes(reader: &mut Reader, policy: &mut Policy, node: Node) {
    for entry in reader.mapping(node, "`prefixes`").unwrap_or_default() {
        match (kind_named(entry.key).filter(|kind| kind.is_judged()), reader.text(entry.value, entry.key)) {
            (None, _) => reader.unknown_key(&entry, "`prefixes`", &Kind::NAMES[..Kind::JUDGED.len()]),
            (Some(_), None) => reader.fail(entry.key_offset, format!("`{}` has no prefix", entry.key), "give it one"),
            (Some(kind), Some(prefix)) => policy.prefixes[kind as usize] = prefix.into(),
        }
    }
    if let Some(prefix) = repeated(policy.prefixes.iter()) {
        reader.fail(node.offset(), format!("two kinds have the prefix `{prefix}`"), "give each kind its own");
    }
}

fn repeated<'a>(mut names: impl Iterator<Item = &'a Text>) -> Option<&'a Text> {
    let mut seen = std::collections::HashSet::new();
    names.find(|name| !seen.insert(*name))
}

fn read_id_pattern(reader: &mut Reader, policy: &mut Policy, node: Node) {
    let Some(pattern) = reader.text(node, "id_pattern") else { return };
    let default = std::mem::replace(&mut policy.id_pattern, pattern.into());
    let problem = match policy.id_regex(Kind::Requirement) {
        Err(error) => format!("`id_pattern` is not a regular expression: {error}"),
        Ok(_) if !pattern.contains("{prefix}") => "`id_pattern` does not hold `{prefix}`".into(),
        Ok(_) => return,
    };
    reader.fail(node.offset(), problem, format!("write it like the default, '{default}'"));
    // Any id passes meanwhile, so that one mistake gives one finding.
    policy.id_pattern = ".*".into();
}

fn read_levels(reader: &mut Reader, policy: &mut Policy, node: Node) {
    const KEYS: &[&str] = &["name", "ordered", "description"];
    let mut levels: Vec<LevelDefinition> = Vec::new();
    for item in reader.list(node, "levels") {
        let entries = item.entries().unwrap_or_default();
        entries
            .iter()
            .filter(|entry| !KEYS.contains(&entry.key))
            .for_each(|entry| reader.unknown_key(entry, "a level", KEYS));
        let Some(name) =
            tree::get(&entries, "name").unwrap_or(item).text().map(str::trim).filter(|name| !name.is_empty())
        else {
            reader.fail(item.offset(), "a level has no name", "write its name, or `{name: …, ordered: false}`");
            continue;
        };
        let ordered =
            tree::get(&entries, "ordered").and_then(|ordered| reader.boolean(ordered, "ordered")) != Some(false);
        let rank = ordered.then(|| levels.iter().filter(|level| level.rank.is_some()).count() as u32 + 1);
        let description = tree::get(&entries, "description").and_then(|text| reader.text(text, "description"));
        levels.push(LevelDefinition {
            name: name.to_lowercase().into(),
            rank,
            description: description.unwrap_or_default().into(),
        });
    }
    if let Some(name) = repeated(levels.iter().map(|level| &level.name)) {
        reader.fail(node.offset(), format!("the level `{name}` is listed twice"), "list each level once");
    }
    if node.items().is_some() {
        policy.levels = levels;
    }
}

fn read_rules(reader: &mut Reader, policy: &mut Policy, node: Node) {
    let parse = |name: &str| if name == "off" { Some(None) } else { Severity::from_name(name).map(Some) };
    for Entry { key, key_offset, value } in reader.mapping(node, "`rules`").unwrap_or_default() {
        let severity = reader.choice(value, key, &["error", "warning", "off"], parse);
        match findings::rule(key) {
            Some(rule) if rule.is_configurable() && value.is_null() => {
                reader.fail(key_offset, format!("`{key}` has no severity"), "write `error`, `warning` or `off`");
            }
            Some(rule) if rule.is_configurable() => policy.rules.extend(severity.map(|severity| (rule.name, severity))),
            Some(_) => {
                reader.fail(key_offset, format!("the severity of `{key}` cannot be changed"), "remove it from `rules`")
            }
            None => {
                reader.fail(key_offset, format!("`{key}` is not the code of a finding"), findings::suggest_code(key))
            }
        }
    }
}

fn read_annotation_patterns(reader: &mut Reader, policy: &mut Policy, node: Node) {
    for item in node.one_or_many() {
        let Some(pattern) = reader.text(item, "annotation_patterns") else { continue };
        let problem = match fancy_regex::Regex::new(pattern) {
            Err(error) => format!("`{pattern}` is not a regular expression: {error}"),
            Ok(regex) if regex.captures_len() < 2 => format!("`{pattern}` has no capture group"),
            Ok(_) => {
                policy.annotation_patterns.push(pattern.into());
                continue;
            }
        };
        reader.fail(item.offset(), problem, "write an expression with the ids in ( )");
    }
}

fn read_variants(reader: &mut Reader, policy: &mut Policy, node: Node) {
    for group in reader.list(node, "variants") {
        let labels: Vec<_> =
            group.items().into_iter().flatten().filter_map(|item| reader.located(item, "variants")).collect();
        if labels.len() < 2 {
            reader.fail(
                group.offset(),
                "a group of `variants` must list two targets or more",
                "write `- [//a:x, //a:y]`",
            );
        }
        policy.variants.push(labels);
    }
}

/// Only now is `main_repo` known, and with it which spellings mean one target.
fn settle_variants(policy: &mut Policy, sources: &[SourceFile], findings: &mut Vec<Finding>) {
    let mut seen = std::collections::HashSet::new();
    for Located { value, span } in policy.variants.iter_mut().flatten() {
        if let Ok(canonical) = label::canonical(value, &policy.main_repo) {
            *value = canonical;
        }
        if !seen.insert(value.clone()) {
            let finding = shape::RULE.raise(format!("{value} is listed twice in `variants`"), "list each target once");
            findings.push(finding.at(sources[span.file as usize].place(span.offset)));
        }
    }
}

/// Names of levels and severities must be defined, also where they are defaults.
fn check_scales(policy: &Policy, places: &BTreeMap<&str, Place>, findings: &mut Vec<Finding>) {
    let levels: Vec<&str> = policy.level_names().collect();
    let severities: Vec<&str> = policy.severities.iter().map(Text::as_str).collect();
    let one = std::slice::from_ref;
    let minimum = if policy.pyramid_min_level.is_empty() { &[] } else { one(&policy.pyramid_min_level) };
    for (key, names, scale, defined) in [
        ("default_level", one(&policy.default_level), "levels", &levels),
        ("default_provided_level", one(&policy.default_provided_level), "levels", &levels),
        ("autonomous_max_level", one(&policy.autonomous_max_level), "levels", &levels),
        ("pyramid_min_level", minimum, "levels", &levels),
        ("pyramid_cheap_levels", &policy.pyramid_cheap_levels, "levels", &levels),
        ("high_severities", &policy.high_severities, "severities", &severities),
    ] {
        for name in names.iter().filter(|name| !defined.contains(&name.as_str())) {
            let finding = match places.get(key) {
                Some(place) => shape::RULE
                    .raise(format!("`{key}` names `{name}`, which is not in `{scale}`"), one_of(name, defined))
                    .at(place.clone()),
                None => {
                    let message = format!("`{key}` defaults to `{name}`, which is not in `{scale}`");
                    shape::RULE
                        .raise(message, format!("set `{key}` too, from: {}", listed(defined)))
                        .at(places.get(scale).cloned())
                }
            };
            findings.push(finding);
        }
    }
}
