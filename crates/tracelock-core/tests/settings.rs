//! What the core can express beyond the YAML format: configurations, rigs, tests and claims without a target.

use std::sync::Arc;

use tracelock_core::evidence::{Batch, Case, Evidence, Facts, Report, ReportFile, Status, TestResult};
use tracelock_core::members::State;
use tracelock_core::model::{ClaimGroup, ConfigurationId, Draft, Entity, Kind, Link, Model, Presence, Relation};
use tracelock_core::policy::Sharing;
use tracelock_core::selector::Matcher;
use tracelock_core::source::{Located, Span};
use tracelock_core::verdict::Verdict;
use tracelock_core::{Assessment, Options};

const BASE: ConfigurationId = ConfigurationId(0);
const RADIO: ConfigurationId = ConfigurationId(1);

fn function(name: &str) -> ClaimGroup {
    ClaimGroup {
        matchers: vec![Located { value: Matcher::Suffix(name.into()), span: Span::default() }],
        ..ClaimGroup::default()
    }
}

fn requirement(id: &str, claims: Vec<ClaimGroup>) -> Entity {
    let entity = Entity::new(Kind::Requirement, id.into(), Span::default());
    Entity { claims, sharing: Sharing::Shared, demands_default_level: false, ..entity }
}

fn model(entities: Vec<Entity>) -> Model {
    Model::new(Draft { entities, configurations: vec!["base".into(), "radio".into()], ..Draft::default() })
}

/// One report for each result.
fn evidence(results: Vec<(&str, Status, Facts)>) -> Evidence {
    let report = |((path, status, facts), number): ((&str, _, _), u32)| Report {
        file: ReportFile { path: number.to_string(), ..ReportFile::default() },
        batches: vec![Batch {
            target: "suite:s".into(),
            cases: vec![Case::new(path.into(), TestResult::new(status, Arc::new(facts)))],
            ..Batch::default()
        }],
    };
    Evidence::new(results.into_iter().zip(0..).map(report).collect())
}

/// The verdicts of `id` in the base and the radio configuration, and overall.
fn verdicts(model: &Model, evidence: &Evidence, id: &str) -> (Option<Verdict>, Option<Verdict>, Verdict) {
    let (options, id) = (Options::default(), model.find(id).unwrap());
    let assessment = Assessment::new(model, evidence, None, &options);
    (assessment.verdict_in(id, BASE), assessment.verdict_in(id, RADIO), assessment.verdict(id))
}

fn in_configuration(name: &str) -> Facts {
    Facts { configuration: Some(name.into()), ..Facts::default() }
}

fn on_rig(name: &str) -> Facts {
    Facts { rig: Some(name.into()), ..Facts::default() }
}

#[test]
fn a_result_counts_only_in_the_configuration_that_it_names() {
    use Verdict::*;
    let model = model(vec![requirement("R", vec![function("t")])]);
    let one = evidence(vec![("C::t", Status::Passed, in_configuration("base"))]);
    assert_eq!(verdicts(&model, &one, "R"), (Some(Verified), Some(Unverified), Unverified));
    let both =
        evidence(vec![("C::t", Status::Passed, Facts::default()), ("C::t", Status::Failed, in_configuration("radio"))]);
    assert_eq!(verdicts(&model, &both, "R"), (Some(Verified), Some(Failed), Failed));
}

#[test]
fn what_is_absent_from_a_configuration_does_not_count_there() {
    use Verdict::*;
    let radio_only = ClaimGroup { presence: Presence::only([RADIO]), ..function("tunes") };
    let child = Entity {
        presence: Presence::only([RADIO]),
        links: [Link { relation: Relation::Refines, to: "P".into(), span: Span::default(), resolved: None }].into(),
        ..requirement("C", vec![function("tunes")])
    };
    let model = model(vec![
        requirement("R", vec![function("boots"), radio_only]),
        requirement("P", vec![function("boots")]),
        child,
    ]);
    let evidence =
        evidence(vec![("boots", Status::Passed, Facts::default()), ("tunes", Status::Failed, Facts::default())]);
    assert_eq!(verdicts(&model, &evidence, "R"), (Some(Verified), Some(Failed), Failed));
    assert_eq!(verdicts(&model, &evidence, "C"), (None, Some(Failed), Failed));
    assert_eq!(verdicts(&model, &evidence, "P"), (Some(Verified), Some(Failed), Failed));
}

#[test]
fn a_claim_needs_each_of_its_rigs_and_otherwise_the_worst_decides() {
    let on = |rigs: &[&str]| vec![ClaimGroup { rigs: rigs.iter().map(|&rig| rig.into()).collect(), ..function("t") }];
    let model =
        model(vec![requirement("ANY", on(&[])), requirement("A", on(&["a"])), requirement("AC", on(&["a", "c"]))]);
    let evidence = evidence(vec![("t", Status::Passed, on_rig("a")), ("t", Status::Failed, on_rig("b"))]);
    let overall = ["ANY", "A", "AC"].map(|id| verdicts(&model, &evidence, id).2);
    assert_eq!(overall, [Verdict::Failed, Verdict::Verified, Verdict::Unverified]);
}

#[test]
fn a_claim_without_a_target_is_missing_once_there_is_evidence() {
    let model = model(vec![requirement("R", vec![function("B.t")])]);
    let other_class = evidence(vec![("A::t", Status::Passed, Facts::default())]);
    for (evidence, expected) in [(Evidence::default(), State::NotRun), (other_class, State::Missing)] {
        let options = Options::default();
        let members = Assessment::new(&model, &evidence, None, &options).members(model.find("R").unwrap());
        assert_eq!(members.iter().map(|member| member.state).collect::<Vec<_>>(), [expected]);
    }
}

#[test]
fn a_case_tagged_with_a_test_counts_for_all_that_the_test_verifies() {
    let held = || vec![ClaimGroup { test: Some("TC-1".into()), ..function("t") }];
    let model = model(vec![requirement("R", held()), requirement("S", held())]);
    let tagged = Facts { tags: ["TC-1".into()].into(), ..Facts::default() };
    let evidence = evidence(vec![("t", Status::Passed, Facts::default()), ("on the rig", Status::Failed, tagged)]);
    assert_eq!(["R", "S"].map(|id| verdicts(&model, &evidence, id).2), [Verdict::Failed; 2]);
}

#[test]
fn verified_children_of_any_level_verify_a_parent_that_demands_none() {
    let link = Link { relation: Relation::Refines, to: "P".into(), span: Span::default(), resolved: None };
    let model = model(vec![
        requirement("P", Vec::new()),
        Entity { links: [link].into(), ..requirement("C", vec![function("t")]) },
    ]);
    let evidence =
        evidence(vec![("t", Status::Passed, Facts { level: Some("unheard of".into()), ..Facts::default() })]);
    assert_eq!(verdicts(&model, &evidence, "P").2, Verdict::Verified);
}
