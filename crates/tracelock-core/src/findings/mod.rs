//! Everything that can be wrong with a model, a lock or the way evidence is attributed: a file each.
//!
//! A rule's doc comment is its page in `tracelock explain` and in the manual.

mod finding;

pub use finding::{Checks, Family, Finding, Rule, Setting, Severity};
use rayon::prelude::*;

use crate::attribute::Attribution;
use crate::lock::{Lock, LockCommand};
use crate::model::Model;
use crate::policy::Policy;

/// Declares the `RULE` of a finding's file. `model`, `lock` and `evidence` name its checks, if it has any;
/// a rule without one is raised by a reader.
macro_rules! rule {
    ($(#[doc = $doc:literal])+ $name:literal, $family:ident, $setting:ident $(($severity:ident))? $(, $stage:ident: $check:expr)*) => {
        $(#[doc = $doc])+
        pub static RULE: $crate::findings::Rule = $crate::findings::Rule {
            name: $name,
            alias: None,
            family: $crate::findings::Family::$family,
            setting: $crate::findings::Setting::$setting $(($crate::findings::Severity::$severity))?,
            doc: concat!($($doc, "\n"),+),
            checks: $crate::findings::Checks { $($stage: Some($check),)* ..$crate::findings::Checks::NONE },
        };
    };
}

macro_rules! registry {
    ($($module:ident,)+) => {
        $(pub mod $module;)+

        /// Every rule, by name.
        pub static RULES: &[&Rule] = &[$(&$module::RULE),+];
    };
}

registry! {
    ambiguous_source,
    attribution_conflict,
    bad_enum,
    bad_id,
    bad_level,
    bad_method,
    bad_reference,
    bad_selector,
    bad_status,
    bad_target,
    bare_target_reference,
    coarse_claim,
    dangling_reference,
    duplicate_case,
    glob_selector,
    inconsistent_trace,
    level_mismatch,
    lock_invalid,
    lock_owner_changed,
    lock_stale,
    misdirected_evidence,
    missing_level,
    mitigation_no_risk,
    mitigation_unimplemented,
    multi_parent_implements,
    multi_parent_refines,
    multi_tag,
    multi_verifies_annotation,
    need_unsatisfied,
    no_evidence,
    parent_with_claims,
    redundant_selector,
    refines_cycle,
    requirement_orphan,
    risk_unacceptable,
    risk_unmitigated,
    same_code_multiple_owners,
    same_path_multiple_owners,
    shape,
    shared_case,
    suite_level_requirement,
    suspect,
    tag_mismatch,
    unclaimed_tag,
    unknown_field,
    unknown_id,
    unknown_target,
    unlocked_member,
    whole_target_reference,
}

/// The rule with this name or alias.
pub fn rule(code: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.name == code || rule.alias == Some(code))
}

/// Runs `check` for each rule that is on, in parallel, keeping the order of the rules.
fn run(policy: &Policy, check: impl Fn(&Checks, &mut Vec<Finding>) + Sync) -> Vec<Finding> {
    let enabled = RULES.par_iter().with_max_len(1).filter(|rule| policy.severity(rule).is_some());
    enabled
        .flat_map_iter(|rule| {
            let mut found = Vec::new();
            check(&rule.checks, &mut found);
            found
        })
        .collect()
}

/// The findings that the model alone shows. They still have to be [graded](grade).
pub fn check_model(model: &Model) -> Vec<Finding> {
    model.claim_index();
    run(&model.policy, |checks, found| checks.model.into_iter().for_each(|check| check(model, found)))
}

/// The findings that the model and its lock show without evidence. They still have to be [graded](grade).
pub fn check_lock(model: &Model, lock: &Lock, command: &LockCommand) -> Vec<Finding> {
    run(&model.policy, |checks, found| checks.lock.into_iter().for_each(|check| check(model, lock, command, found)))
}

pub(crate) fn check_evidence(attribution: &Attribution) -> Vec<Finding> {
    let policy = &attribution.model.policy;
    let mut found =
        run(policy, |checks, found| checks.evidence.into_iter().for_each(|check| check(attribution, found)));
    grade(&mut found, policy, attribution.options.strict);
    found
}

/// Gives each finding the severity that the project has set, and drops those that it has turned off.
pub fn grade(findings: &mut Vec<Finding>, policy: &Policy, strict: bool) {
    findings.retain_mut(|finding| {
        let severity = policy.severity(finding.rule);
        finding.severity = if strict { Severity::Error } else { severity.unwrap_or(Severity::Warning) };
        severity.is_some()
    });
}

/// Errors first, then by place and entity.
pub fn sort(findings: &mut [Finding]) {
    findings.par_sort_by(|a, b| (a.severity, &a.place, &a.entities).cmp(&(b.severity, &b.place, &b.entities)));
}
