//! Whom a case counts for, row by row.
//!
//! An entity is its id and its claims. `R` is a requirement that wants its cases alone, `S` one that shares them, `T` a
//! test and `RISK` a risk. A case is `TARGET#PATH`, then `@TAG`, `file=…` and `report=…`.

use std::collections::BTreeMap;
use std::sync::Arc;

use tracelock_core::attribute::{Attribution, bearings};
use tracelock_core::evidence::{Batch, Case, Evidence, Facts, Report, ReportFile, Status, TestResult};
use tracelock_core::lock::coverage::Component;
use tracelock_core::lock::{Lock, LockContent, LockEntry, LockedTarget};
use tracelock_core::model::{ClaimGroup, Draft, Entity, Field, Kind, Link, Model, Relation};
use tracelock_core::policy::{Mode, Policy, Sharing};
use tracelock_core::selector::{Matcher, Scenario};
use tracelock_core::source::{Located, Span};
use tracelock_core::{Assessment, Options};

fn located<T>(value: T) -> Located<T> {
    Located { value, span: Span::default() }
}

/// A claim is `TARGET#SELECTOR`, or only the target. A test has `>REQUIREMENT`, `fn=…` and `scenario=…`.
fn entity(line: &str) -> Entity {
    let (id, rest) = line.split_once(' ').unwrap_or((line, ""));
    let all = |prefix: &'static str| rest.split(' ').filter_map(move |word| word.strip_prefix(prefix));
    let kind = [("T-", Kind::Test), ("RISK-", Kind::Risk), ("TM-", Kind::TestMethod)]
        .into_iter()
        .find(|it| id.starts_with(it.0));
    let mut entity = Entity::new(kind.map_or(Kind::Requirement, |it| it.1), id.into(), Span::default());
    entity.fields.extend(all("title=").map(|title| (Field::Title, located(title.into()))));
    entity.fields.extend(all("method=").map(|id| (Field::Method, located(id.into()))));
    if id.starts_with('S') {
        entity.sharing = Sharing::Shared;
    }
    if entity.kind == Kind::Test {
        entity.links.extend(all(">").map(|id| Link::new(Relation::Verifies, id.into(), Span::default())));
        let functions = all("fn=").map(|name| located(Matcher::function(name).unwrap())).collect();
        entity.expect(functions, all("scenario=").map(|name| located(Scenario::new(name, None))).collect());
    }
    for claim in rest.split(' ').filter(|word| word.contains(':')) {
        let (target, selector) = claim.split_once('#').map_or((claim, None), |(target, it)| (target, Some(it)));
        let matchers = vec![located(selector.map_or(Matcher::Whole, |it| Matcher::parse(it).unwrap()))];
        entity.claims.push(ClaimGroup { target: Some(located(target.into())), matchers, level: None });
    }
    entity
}

fn model(entities: &str, policy: &Policy) -> Model {
    Model::new(Draft {
        entities: entities.split(", ").map(entity).collect(),
        policy: policy.clone(),
        ..Draft::default()
    })
}

/// Each target has a report of its own, unless its cases name one. A path that ends in `+` is a second of its name.
fn reports(cases: &str) -> Vec<Report> {
    let mut all = BTreeMap::<&str, BTreeMap<&str, Vec<Case>>>::new();
    for line in cases.split(", ") {
        let (target, path) = line.split(' ').next().and_then(|key| key.split_once('#')).unwrap();
        let values = |prefix: &'static str| line.split(' ').filter_map(move |word| word.strip_prefix(prefix));
        let (tags, file) = (values("@").map(Into::into).collect(), values("file=").next().map(Into::into));
        let result = TestResult::new(Status::Passed, Arc::new(Facts { tags, file, ..Facts::default() }));
        let mut case = Case::new(path.trim_end_matches('+').into(), result);
        if path.ends_with('+') {
            case.number_as_namesake(2);
        }
        all.entry(values("report=").next().unwrap_or(target)).or_default().entry(target).or_default().push(case);
    }
    let batch = |(target, cases): (&str, _)| Batch { target: target.into(), cases, ..Batch::default() };
    let report = |(path, targets): (&str, BTreeMap<_, _>)| Report {
        file: ReportFile { path: path.into(), ..ReportFile::default() },
        batches: targets.into_iter().map(batch).collect(),
    };
    all.into_iter().map(report).collect()
}

fn joined<T: ToString>(parts: impl IntoIterator<Item = T>, between: &str) -> String {
    parts.into_iter().map(|it| it.to_string()).collect::<Vec<_>>().join(between)
}

fn assess<T>(entities: &str, cases: &str, policy: &Policy, look: impl FnOnce(&Assessment) -> T) -> T {
    let (model, evidence, options) = (model(entities, policy), Evidence::new(reports(cases)), Options::default());
    look(&Assessment::new(&model, &evidence, None, &options))
}

/// For each case its owners, or `-`, or in brackets those that a quarantine names. Then the findings about that.
#[track_caller]
fn assert_rows(policy: &Policy, rows: &[(&str, &str, &str)]) {
    const CODES: [&str; 6] = [
        "unknown-id",
        "misdirected-evidence",
        "tag-mismatch",
        "unclaimed-tag",
        "ambiguous-source",
        "same-path-multiple-owners",
    ];
    let outcome = |assessment: &Assessment| {
        let attribution = &assessment.attribution;
        let each = assessment.evidence.cases().map(|(id, _)| {
            let decision = attribution.decision(id);
            let [holders, owners] = [attribution.ids(decision.holders()), attribution.ids(decision.owners())];
            assert!(assessment.model.entities().all(|(id, it)| decision.holds(id) == holders.contains(&it.id)));
            assert_eq!(decision.is_owned(), !owners.is_empty());
            assert_eq!(decision.is_unowned(), holders.is_empty() && decision.quarantine.is_none());
            assert_eq!(attribution.quarantined().any(|(it, _)| it.id == id), decision.quarantine.is_some());
            match decision.quarantine {
                Some(_) => format!("({})", joined(holders, "+")),
                None if owners.is_empty() => "-".into(),
                None => joined(owners, "+"),
            }
        });
        let codes = CODES.into_iter().filter(|code| assessment.issues.iter().any(|it| it.rule.name == *code));
        let quarantine = attribution.quarantined().next().map(|(_, why)| why.name());
        joined(each.chain(quarantine.into_iter().chain(codes).map(String::from)), " ")
    };
    let wrong = rows.iter().map(|row| (row, assess(row.0, row.1, policy, outcome))).filter(|(row, got)| row.2 != got);
    assert_eq!(joined(wrong.map(|it| format!("{it:?}")), "\n"), "");
}

#[test]
fn claims_and_tags_give_a_case_to_one_owner() {
    assert_rows(
        &Policy::default(),
        &[
            ("R-1 //t:a#x", "//t:a#x, //t:a#y, //t:b#z", "R-1 - -"),
            ("R-1 //t:a#x", "//t:a#x, //t:a#x+", "R-1 R-1"),
            ("R-1 //t:a#x //t:a#x*", "//t:a#x", "R-1"),
            ("R-1", "//t:a#x @R-1", "R-1"),
            ("R-1 //t:a#x", "//t:a#x @R-1", "R-1"),
            ("R-1 //t:a#x, R-2", "//t:a#x @R-2", "R-1 tag-mismatch"),
            ("R-1 //t:a#x", "//t:a#x @R-9", "R-1 unknown-id tag-mismatch"),
            ("R-1", "//t:a#x @R-9", "- unknown-id"),
            ("R-1, RISK-1", "//t:a#x @RISK-1", "- misdirected-evidence"),
            ("R-1 //t:a#x*, R-2 //t:a#*x", "//t:a#x", "(R-1+R-2) attribution-conflict"),
            ("R-1, R-2", "//t:a#x @R-2 @R-1", "(R-1+R-2) multi-tag"),
            ("R-1 //t:a#x, R-2", "//t:a#x @R-1 @R-2", "(R-1+R-2) multi-tag"),
            ("R-1", "//t:a#x @R-1 @R-9", "(R-1) multi-tag unknown-id"),
            ("R-1", "//t:a#x @R-8 @R-9", "() multi-tag unknown-id"),
            // A result for a whole target counts only where the target has no cases.
            ("R-1 //t:a", "//t:a#[target]", "R-1"),
            ("R-1", "//t:a#[target] @R-1", "R-1"),
            ("R-1 //t:a", "//t:a#[target], //t:a#x", "- R-1"),
            ("R-1", "//t:a#[target] @R-1, //t:a#x", "- -"),
        ],
    );
}

#[test]
fn a_case_is_shared_only_if_all_its_holders_share() {
    assert_rows(
        &Policy::default(),
        &[
            ("S-1 //t:a#x, S-2 //t:a#x", "//t:a#x", "S-1+S-2"),
            ("S-1, S-2", "//t:a#x @S-2 @S-1", "S-1+S-2"),
            ("S-1, S-2 //t:a#x", "//t:a#x @S-1", "S-1+S-2"),
            ("S-1 //t:a#x, S-2 //t:a#x", "//t:a#x @S-2", "S-1+S-2"),
            ("S-1", "//t:a#x @S-8 @S-9", "- unknown-id"),
            ("R-1 //t:a#x, S-2 //t:a#x", "//t:a#x", "(R-1+S-2) attribution-conflict"),
            ("R-1, S-2", "//t:a#x @R-1 @S-2", "(R-1+S-2) multi-tag"),
            ("R-1, S-2 //t:a#x", "//t:a#x @R-1", "S-2 tag-mismatch"),
        ],
    );
    for (sharing, expected) in [(Sharing::Shared, "- unknown-id"), (Sharing::Exclusive, "() multi-tag unknown-id")] {
        let policy = Policy { sharing: Some(sharing), ..Policy::default() };
        assert_rows(&policy, &[("R-1", "//t:a#x @R-8 @R-9", expected)]);
    }
}

#[test]
fn tags_own_nothing_where_only_the_model_may() {
    assert_rows(
        &Policy { attribution: Mode::Model, ..Policy::default() },
        &[
            ("R-1 //t:a#x", "//t:a#x @R-1", "R-1"),
            ("R-1", "//t:a#x @R-1, //t:a#y", "- - unclaimed-tag"),
            ("R-1", "//t:a#x @R-9", "- unknown-id"),
            ("S-1 //t:a#x, S-2", "//t:a#x @S-2", "S-1 tag-mismatch"),
            ("R-1, R-2", "//t:a#x @R-1 @R-2", "(R-1+R-2) multi-tag"),
        ],
    );
}

#[test]
fn a_test_gives_the_cases_that_it_picks_to_what_it_verifies() {
    assert_rows(
        &Policy::default(),
        &[
            ("R-1, T-1 >R-1 fn=x", "//t:a#x, //t:a#y", "R-1 -"),
            ("R-1, T-1 >R-1, T-2 >R-1", "//t:a#x @T-1 @T-2", "R-1"),
            ("R-1, T-1 >R-1", "//t:a#x @T-1 @R-1", "R-1"),
            ("R-1, R-2, T-1 >R-1, T-2 >R-2", "//t:a#x @T-1 @T-2", "(R-1+R-2) attribution-conflict"),
        ],
    );
    for (test, cases, expected) in [
        ("fn=x", "//t:a#x @T-1, //t:a#y @T-1, //t:a#z", "x:0 y:1"),
        ("scenario=p scenario=q", "//t:a#q @T-1, //t:a#r @T-1, //t:b#p", "q:1 r:2"),
        ("scenario=p scenario=q", "//t:a#T-1 @T-1", "T-1:0 T-1:1"),
        ("", "//t:a#[target] @T-1", "[target]:0"),
        ("", "//t:a#[target] @T-1, //t:a#x", ""),
    ] {
        let picked = assess(&format!("R-1, T-1 >R-1 {test}"), cases, &Policy::default(), |it| {
            let test = it.model.find("T-1").unwrap();
            let position = |claim| it.model.claims_of(test).position(|it| it.id == claim).unwrap();
            let picks = it.attribution.picked_by(test).iter();
            joined(picks.map(|&(case, claim)| format!("{}:{}", it.evidence[case].path, position(claim))), " ")
        });
        assert_eq!(picked, expected, "{test}: {cases}");
    }
}

#[test]
fn each_claim_of_a_test_keeps_its_stake() {
    let stakes = |entities| {
        assess(entities, "//t:a#x", &Policy::default(), |it| {
            it.attribution.decision(it.evidence.find("//t:a", "x").unwrap()).stakes.len()
        })
    };
    assert_eq!(
        ["R-1 //t:a#x //t:a#x*", "R-1, T-1 >R-1 fn=x, T-2 >R-1 fn=x", "R-1, T-1 >R-1 >R-1 fn=x"].map(stakes),
        [1, 2, 1]
    );
}

#[test]
fn a_claim_that_picks_nothing_is_a_missing_member() {
    let states = assess("R-1 //t:a#x //t:a#y", "//t:a#x", &Policy::default(), |it| {
        joined(it.members(it.model.find("R-1").unwrap()).iter().map(|member| member.state), " ")
    });
    assert_eq!(states, "passed missing");
}

#[test]
fn one_test_in_two_targets_has_one_owner() {
    const SAME: &str = "(R-1) (R-2) same-code-multiple-owners";
    const APART: &str = "R-1 R-2 same-path-multiple-owners";
    let variants = vec![["//v:a", "//v:b"].map(|it| located(it.into())).into()];
    assert_rows(
        &Policy { variants, ..Policy::default() },
        &[
            ("R-1, R-2", "//t:a#x @R-1 file=f, //t:b#x @R-2 file=f", SAME),
            ("R-1, R-2", "//t:a#x @R-1 file=d/f, //t:b#x @R-2 file=/home/d/f", SAME),
            ("R-1, R-2", "//t:a#x @R-1 file=d/f, //t:b#x @R-2 file=C:/d/f", SAME),
            ("R-1, R-2", "//v:a#x @R-1 file=f, //v:b#x @R-2 file=g", SAME),
            ("R-1, R-2", "suite:a#x @R-1, suite:b#x @R-2 file=f", SAME),
            (
                "R-1, R-2",
                "//t:a#x @R-1 file=f, //t:b#x @R-2 file=f, //t:c#x @R-1 file=g",
                "(R-1) (R-2) R-1 same-code-multiple-owners",
            ),
            (
                "R-1, R-2",
                "//t:a#x @R-1 file=f, //t:b#x @R-2 file=f, //t:c#x file=f",
                "(R-1) (R-2) - same-code-multiple-owners",
            ),
            ("R-1, R-2", "suite:a#x @R-1 file=f, suite:b#x @R-2 file=g", APART),
            ("R-1, R-2", "//t:a#x @R-1, //t:b#x @R-2", APART),
            ("R-1, R-2", "//t:a#x @R-1 file=f, //t:b#x @R-2 file=d/f", APART),
            ("R-1, R-2", "//t:a#x @R-1 file=d/f, //t:b#x @R-2 file=/d/f, //t:c#y file=f", "R-1 R-2 - ambiguous-source"),
            ("R-1, R-2", "//t:a#x @R-1 file=f, //t:b#y @R-2 file=f", "R-1 R-2"),
            ("R-1", "//t:a#x @R-1 file=f, //t:b#x @R-1 file=f", "R-1 R-1"),
            ("S-1, S-2", "//t:a#x @S-1 file=f, //t:b#x @S-2 file=f", "S-1 S-2"),
            ("R-1 suite:a, R-2 suite:b", "suite:a#[target], suite:b#[target]", "R-1 R-2"),
            // The suites of one report hold different tests. Only a case in another report is a rival.
            ("R-1, R-2", "suite:a#x @R-1 report=r, suite:b#x @R-2 report=r", "R-1 R-2"),
            (
                "R-1, R-2",
                "suite:a#x @R-1 report=r, suite:b#x @R-2 report=r, suite:c#x @R-1",
                "R-1 (R-2) (R-1) same-code-multiple-owners",
            ),
            (
                "R-1, R-2",
                "suite:a#x @R-1 report=r, suite:b#x @R-1 report=r, suite:c#x @R-2 report=r, suite:d#x @R-2 report=r",
                "R-1 R-1 R-2 R-2",
            ),
        ],
    );
    let distinct =
        |cases| assess("R-1, R-2", cases, &Policy::default(), |it| it.attribution.distinct_by_suite().count());
    let cases = [
        "suite:a#x @R-1 report=r, suite:b#x @R-2 report=r, suite:c#x @R-1 report=r",
        "suite:a#x @R-1 report=r, suite:b#x @R-1 report=r",
        "suite:a#x @R-1, suite:b#x @R-2",
    ];
    assert_eq!(cases.map(distinct), [3, 0, 0]);
}

#[test]
fn a_quarantine_is_explained() {
    let variants = vec![["//v:a", "//v:b"].map(|it| located(it.into())).into()];
    let policy = Policy { variants, ..Policy::default() };
    let many = joined((1..=7).map(|it| format!("suite:{it}#x @R-{}", it.min(2))), ", ");
    for (cases, why, fix) in [
        ("//t:a#x @R-1 @R-2", "several ids: R-1, R-2", "split it"),
        ("//c:c#x", "claimed by R-1, R-2", "narrow"),
        ("//t:a#x @R-1 file=f, //t:b#x @R-2 file=f", "(one source file): //t:a#x (R-1), //t:b#x (R-2)", "every target"),
        ("//v:a#x @R-1, //v:b#x @R-2", "(targets listed as variants): //v:a#x (R-1), //v:b#x (R-2)", "every variant"),
        (&many, "suite:2#x (R-2), suite:3#x (R-2) and 4 more", "rename one"),
    ] {
        let told = assess("R-1 //c:c, R-2 //c:c", cases, &policy, |it| {
            it.attribution.explain_quarantine(it.evidence.cases().next().unwrap().0)
        });
        assert!(told.0.ends_with(why) && told.1.contains(fix), "{told:?}");
    }
}

#[test]
fn a_case_is_unlocked_until_a_lock_lists_it_for_its_owner() {
    let model = model("R-1, R-2", &Policy::default());
    let evidence = Evidence::new(reports("//t:a#w, //t:a#x @R-1, //t:a#y @R-2, //t:a#z @R-1"));
    let entries = ["x", "y"].map(|path| LockEntry { path: path.into(), owners: ["R-1".into()].into(), offset: 0 });
    let targets = vec![LockedTarget { label: "//t:a".into(), offset: 0, entries: entries.into() }];
    let lock = Lock { content: LockContent { targets, texts: None }, ..Lock::default() };
    let requirements = ["R-1", "R-2"].map(|id| model.find(id).unwrap());
    let components = vec![Component { requirements: requirements[1..].into(), ..Component::default() }];
    let options = Options { components, ..Options::default() };
    let attribution = Attribution::new(&model, &evidence, Some(&lock), &options);
    assert_eq!(Vec::from_iter(evidence.cases().map(|(id, _)| attribution.is_unlocked(id))), [false, false, true, true]);
    assert_eq!(requirements.map(|id| attribution.is_covered(id)), [false, true]);
}

#[test]
fn a_stored_report_is_bound_to_the_texts_that_it_bears_on() {
    const CASES: &str = "//t:a#[target], //t:b#[target] @R-2, //t:b#x, //t:b#z";
    let written = |title| model(&format!("R-1 //t:a, R-2, R-3 title={title}, T-1 >R-3 fn=x"), &Policy::default());
    let (then, mut reports) = (written("Open"), reports(CASES));
    let found = bearings(&then, &reports)
        .into_iter()
        .map(|it| (it.entities, joined(it.unmatched.iter().map(|it| &it.path), " ")));
    let (entities, unmatched): (Vec<_>, Vec<_>) = found.unzip();
    assert_eq!(Vec::from_iter(entities.iter().map(|it| joined(then.ids_of(it), " "))), ["R-1", "R-3 T-1"]);
    assert_eq!(unmatched, ["", "[target] z"]);

    let texts = entities[1].iter().map(|&id| (then[id].id.clone(), then.fingerprint(&then[id])));
    reports[1].file.tested_texts = Some(texts.collect());
    let (evidence, options) = (Evidence::new(reports), Options::default());
    for (title, expected) in [("Open", ["", ""]), ("Shut", ["", "R-3"])] {
        let now = written(title);
        let attribution = Attribution::new(&now, &evidence, None, &options);
        let changed = [("//t:a", "[target]"), ("//t:b", "x")].map(|(target, path)| {
            let report = evidence[evidence.find(target, path).unwrap()].worst().report;
            joined(attribution.ids(attribution.changed_since(report, now.find("T-1").unwrap())), " ")
        });
        assert_eq!(changed, expected, "{title}");
    }
}

#[test]
fn a_report_that_names_a_method_is_bound_to_that_too() {
    let written = |title| model(&format!("R-1 method=TM-1, TM-1 title={title}"), &Policy::default());
    let (then, now, options) = (written("Near"), written("Far"), Options::default());
    for (named, expected) in [(1, 0), (2, 1)] {
        let mut reports = reports("//t:a#x @R-1");
        reports[0].file.tested_texts =
            Some(then.entities().take(named).map(|(_, it)| (it.id.clone(), then.fingerprint(it))).collect());
        let evidence = Evidence::new(reports);
        let report = evidence.bound_texts().next().unwrap().0;
        let changed =
            Attribution::new(&now, &evidence, None, &options).changed_since(report, now.find("R-1").unwrap()).count();
        assert_eq!(changed, expected);
    }
}
