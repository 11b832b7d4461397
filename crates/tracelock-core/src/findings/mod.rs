//! Everything that can be wrong with a model, a lock or the way evidence is attributed: a file each.
//!
//! A rule's doc comment is its page in `tracelock explain` and in the manual.

mod finding;

pub use finding::{Checks, Family, Finding, Rule, Setting, Severity};
use rayon::prelude::*;

use self::finding::Scanned;
use crate::attribute::Attribution;
use crate::evidence::Evidence;
use crate::lock::{Lock, LockCommand};
use crate::model::{Entity, Field, Kind, Model};
use crate::policy::Policy;
use crate::source::Located;
use crate::suggest::one_of;
use crate::text::{Text, listed};
use crate::{Assessment, Options};

/// Declares the `RULE` of a finding's file. Its name may be followed by `= "ALIAS"`, or by `[ALIAS…]` if these stand
/// for only some of its findings. It ends in its [`Checks`], if it has any; a rule without one is raised by a reader.
macro_rules! rule {
    ($(#[doc = $doc:literal])+ $name:literal $(= $alias:literal)? $([$($partial:literal),+])?, $family:ident, $setting:ident $(($severity:ident))? $(, $stage:ident: $check:expr)*) => {
        $(#[doc = $doc])+
        pub static RULE: $crate::findings::Rule = $crate::findings::Rule {
            name: $name,
            alias: [$(Some($alias),)? None][0],
            partial_aliases: &[$($($partial),+)?],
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
    ambiguous_function,
    ambiguous_source,
    asil_d_without_hil,
    attribution_conflict,
    bad_asil,
    bad_condition,
    bad_configuration,
    bad_definition,
    bad_enum,
    bad_environment,
    bad_extension,
    bad_gherkin,
    bad_id,
    bad_level,
    bad_method,
    bad_plan,
    bad_reference,
    bad_security_method,
    bad_selection,
    bad_selector,
    bad_sil,
    bad_source,
    bad_specification,
    bad_status,
    bad_target,
    bad_test_level,
    bad_waiver,
    bare_target_reference,
    broken_quote,
    coarse_claim,
    coverage_drift,
    dangling_reference,
    duplicate_case,
    duplicate_ext_ref,
    duplicate_id,
    duplicate_name,
    duplicate_plan,
    ears,
    empty_plan,
    escaping_link,
    escaping_member,
    escaping_structure,
    glob_selector,
    id_too_long,
    ignored_description,
    inconsistent_trace,
    lapsed_waiver,
    level_mismatch,
    lock_invalid,
    lock_owner_changed,
    lock_stale,
    loose_coverage,
    low_coverage,
    misdirected_evidence,
    missing_capability,
    missing_field,
    missing_function,
    missing_level,
    missing_source_file,
    missing_type,
    misspelt_key,
    mitigation_no_risk,
    mitigation_unimplemented,
    multi_parent_implements,
    multi_parent_refines,
    multi_tag,
    multi_verifies_annotation,
    need_unsatisfied,
    no_evidence,
    no_front_matter,
    no_gherkin,
    no_requirement_type,
    outline_without_examples,
    parent_with_claims,
    parent_without_integration_test,
    plan_not_passing,
    planned_source,
    redundant_selector,
    refines_cycle,
    requirement_orphan,
    risk_unacceptable,
    risk_unmitigated,
    same_code_multiple_owners,
    same_path_multiple_owners,
    shape,
    shared_case,
    stale_link,
    stale_result,
    suite_level_requirement,
    suspect,
    tag_mismatch,
    test_not_passing,
    unclaimed_tag,
    uncovered_in_configuration,
    undemonstrated_requirement,
    unfit_environment,
    unknown_annotation,
    unknown_environment,
    unknown_field,
    unknown_id,
    unknown_scenario,
    unknown_target,
    unknown_type,
    unlocked_member,
    unmatched_record,
    unmatched_scenario,
    unmeasured_wcet,
    unneeded_waiver,
    unreadable_results,
    unreadable_source,
    unready_member,
    unrecorded_tag,
    unresolved_link,
    unspecified_test,
    untested_element,
    untested_requirement,
    unusual_scope,
    verified_without_test,
    verifies_nothing,
    whole_target_reference,
}

/// The rule with this name or alias.
pub fn rule(code: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.name == code || rule.aliases().any(|alias| alias == code))
}

/// What to do about a `code` that no rule has.
pub fn suggest_code(code: &str) -> String {
    let codes = RULES.iter().flat_map(|rule| rule.aliases().chain([rule.name]));
    let as_digits = code.to_uppercase().replace('O', "0");
    let similar = codes.clone().find(|known| *known == as_digits);
    // One digit apart is another finding, and no good guess.
    let is_number = code.len() == 4 && code.bytes().skip(1).all(|byte| byte.is_ascii_digit());
    let similar = similar.or_else(|| crate::suggest::closest(code, codes).filter(|_| !is_number));
    similar.map_or("`tracelock explain` lists the codes".into(), |name| format!("did you mean `{name}`?"))
}

/// Runs `check` for each rule that is on, in parallel, keeping the order of the rules.
fn run(policy: &Policy, check: impl Fn(&Rule, &mut Vec<Finding>) + Sync) -> Vec<Finding> {
    let enabled = RULES.par_iter().with_max_len(1).filter(|rule| policy.severity(rule).is_some());
    enabled
        .flat_map_iter(|rule| {
            let mut found = Vec::new();
            check(rule, &mut found);
            found
        })
        .collect()
}

/// The findings that the model alone shows. They still have to be [graded](grade).
pub fn check_model(model: &Model) -> Vec<Finding> {
    model.claim_index();
    run(&model.policy, |rule, found| rule.checks.model.into_iter().for_each(|check| check(model, found)))
}

/// What is weak in the model: `all` of it, or only what the project has made an error. It still has to be
/// [graded](grade).
pub fn advise(model: &Model, all: bool) -> Vec<Finding> {
    let is_wanted = |rule: &Rule| all || model.policy.rules.get(rule.name) == Some(&Some(Severity::Error));
    run(&model.policy, |rule, found| {
        rule.checks.advice.filter(|_| is_wanted(rule)).into_iter().for_each(|check| check(model, found))
    })
}

/// What the results say about the model's tests. It still has to be [graded](grade).
pub fn check_results(assessment: &Assessment) -> Vec<Finding> {
    let check = |rule: &Rule, found: &mut _| rule.checks.results.into_iter().for_each(|check| check(assessment, found));
    let is_about_tests = |issue: &&Finding| issue.rule.family == Family::Results || *issue.rule == unknown_id::RULE;
    let mut found = run(&assessment.model.policy, check);
    found.extend(assessment.issues.iter().filter(is_about_tests).cloned());
    found
}

/// The findings that the model and its lock show without evidence. They still have to be [graded](grade).
pub fn check_lock(model: &Model, lock: &Lock, command: &LockCommand) -> Vec<Finding> {
    run(&model.policy, |rule, found| rule.checks.lock.into_iter().for_each(|check| check(model, lock, command, found)))
}

pub(crate) fn check_evidence(attribution: &Attribution) -> Vec<Finding> {
    let policy = &attribution.model.policy;
    let mut found =
        run(policy, |rule, found| rule.checks.evidence.into_iter().for_each(|check| check(attribution, found)));
    grade(&mut found, policy, attribution.options.strict);
    found.extend(check_annotations(attribution.model, attribution.evidence, attribution.options));
    found
}

pub(crate) fn check_verdicts(assessment: &Assessment) -> Vec<Finding> {
    let policy = &assessment.model.policy;
    let mut found =
        run(policy, |rule, found| rule.checks.verdicts.into_iter().for_each(|check| check(assessment, found)));
    grade(&mut found, policy, assessment.attribution.options.strict);
    found
}

/// What is wrong with the annotations, if the source code was scanned.
pub fn check_annotations(model: &Model, evidence: &Evidence, options: &Options) -> Vec<Finding> {
    let Some(annotated) = &options.annotated else { return Vec::new() };
    let scanned = Scanned { model, evidence, options, annotated };
    let mut found =
        run(&model.policy, |rule, found| rule.checks.annotations.into_iter().for_each(|check| check(&scanned, found)));
    grade(&mut found, &model.policy, options.strict);
    found
}

/// A finding of `rule` for each value of `field`, in entities of these `kinds`, that is not `allowed`.
fn values_outside(
    rule: &'static Rule,
    model: &Model,
    kinds: &[Kind],
    field: Field,
    allowed: &[&str],
    noun: &str,
) -> Vec<Finding> {
    let entities = model.entities().filter(|(_, entity)| kinds.contains(&entity.kind));
    let values = entities.flat_map(|(_, entity)| entity.items(field).map(move |text| (entity, text)));
    let raise = |(entity, text): (&Entity, &Located<Text>)| {
        let message = format!("{} has the unknown {noun} `{}`", entity.id, text.value);
        // A short value is close to every other, so a guess would mislead.
        let fix = if text.value.len() > 3 {
            one_of(&text.value, allowed)
        } else {
            format!("use one of: {}", listed(allowed))
        };
        rule.raise(message, fix).on(model, entity, text.span)
    };
    values.filter(|(_, text)| !allowed.contains(&text.value.as_str())).map(raise).collect()
}

/// Gives each finding the severity that the project has set, and drops those that it has turned off.
pub fn grade(findings: &mut Vec<Finding>, policy: &Policy, strict: bool) {
    findings.retain_mut(|finding| {
        let severity = policy.severity(finding.rule);
        let is_promoted = strict && severity == Some(Severity::Warning);
        finding.severity = severity.filter(|_| !is_promoted).unwrap_or(Severity::Error);
        severity.is_some()
    });
}

/// Errors first, then by place and entity.
pub fn sort(findings: &mut [Finding]) {
    findings.par_sort_by(|a, b| (a.severity, &a.place, &a.entities).cmp(&(b.severity, &b.place, &b.entities)));
}
