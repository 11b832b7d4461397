//! Which changes of the policy let more pass.

use tracelock_core::findings::{self, Severity};
use tracelock_core::policy::{Consistency, Flaky};

use super::FactChange;
use super::side::Side;

pub fn is_looser(FactChange { name, old, new }: &FactChange, before: &Side) -> bool {
    let (old, new) = (old.as_deref(), new.as_deref());
    let (group, rest) = name.split_once('.').unwrap_or((name, ""));
    let rank = |level: Option<&str>| before.rank(level?);
    let number = |text: Option<&str>| text?.parse::<f64>().ok();
    let has_more = |one: Option<&str>, other: Option<&str>| {
        one.is_some_and(|one| one.split(", ").any(|item| !other.unwrap_or_default().split(", ").any(|it| it == item)))
    };
    match group {
        "rules" => strength(rest, new) < strength(rest, old),
        "flaky" => new.and_then(Flaky::from_name) < old.and_then(Flaky::from_name),
        "set_consistency" => new.and_then(Consistency::from_name) < old.and_then(Consistency::from_name),
        "sharing" => new == Some("shared") || old == Some("exclusive"),
        "attribution" => old == Some("model"),
        "default_level" => rank(new) < rank(old),
        "default_provided_level" => rank(new) > rank(old),
        "pyramid_min_level" => new.is_none() || (old.is_some() && rank(new) > rank(old)),
        "fingerprint_ignore" | "pyramid_cheap_levels" => has_more(new, old),
        "high_severities" | "coverage_locks" | "variants" => has_more(old, new),
        "acceptable_risk_score" | "max_age_hours" => old.is_some() && (new.is_none() || number(new) > number(old)),
        // All sentences with MUST are due unless a project says otherwise.
        "coverage" => {
            number(new).or((rest == "MUST").then_some(100.)) < number(old).or((rest == "MUST").then_some(100.))
        }
        // No document is read here, so another scope may be a narrower one.
        "source_scope" => old.is_some(),
        "lock" | "texts_locked" | "strict" | "current_build" | "feeds" => new.is_none(),
        "scope" | "lane" | "skips_run_elsewhere" => old.is_none(),
        _ => false,
    }
}

/// Of a rule that is `set` so, or left at its default. Off is the least.
fn strength(rule: &str, set: Option<&str>) -> Option<std::cmp::Reverse<Severity>> {
    let default = || findings::rule(rule)?.default_severity();
    set.map_or_else(default, Severity::from_name).map(std::cmp::Reverse)
}
