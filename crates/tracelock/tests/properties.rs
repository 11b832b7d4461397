//! The promises that must hold for every project, tried on random ones with fixed seeds.

mod support;

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use support::Sandbox;

const REQUIREMENTS: usize = 5;
const TARGETS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Hold {
    Literal,
    Pattern,
    Tag,
}

#[derive(Clone, Debug)]
struct Test {
    owner: usize,
    target: usize,
    hold: Hold,
    /// The child element that says how it ended; `None` if its result is gone.
    outcome: Option<&'static str>,
    /// Further ids that it is tagged with.
    stray_tags: Vec<usize>,
    /// It has the name of every other test that has this set.
    has_common_name: bool,
}

impl Test {
    fn class_and_name(&self, number: usize) -> (String, String) {
        match (self.hold, self.has_common_name) {
            (Hold::Tag, true) => ("Common".into(), "test".into()),
            (hold, _) => (format!("{hold:?}{}", self.owner), format!("test_{number}")),
        }
    }
}

fn passing_tests() -> impl Strategy<Value = Vec<Test>> {
    let hold = prop::sample::select(&[Hold::Literal, Hold::Pattern, Hold::Tag][..]);
    let test = (0..REQUIREMENTS, 0..TARGETS, hold).prop_map(|(owner, target, hold)| Test {
        owner,
        target,
        hold,
        outcome: Some(""),
        stray_tags: Vec::new(),
        has_common_name: false,
    });
    prop::collection::vec(test, 1..14)
}

fn unruly_tests() -> impl Strategy<Value = Vec<Test>> {
    let outcomes =
        [Some(""), Some(""), Some(""), Some("<flakyFailure/>"), Some("<skipped/>"), Some("<failure/>"), None];
    let quirk = (
        prop::sample::select(outcomes.to_vec()),
        prop::option::weighted(0.2, 0..=REQUIREMENTS),
        prop::bool::weighted(0.3),
    );
    (passing_tests(), prop::collection::vec(quirk, 14)).prop_map(|(tests, quirks)| {
        let with_quirk = |(test, (outcome, tag, has_common_name))| Test {
            outcome,
            stray_tags: Vec::from_iter(tag),
            has_common_name,
            ..test
        };
        tests.into_iter().zip(quirks).map(with_quirk).collect()
    })
}

/// Requirement 0 is refined by 1 and 2. Each requirement has a file of its own.
fn write_model(sandbox: &Sandbox, tests: &[Test], config: Value) {
    let needs = json!({"config": config, "user_needs": [{"id": "UN-1", "title": "Need"}]});
    sandbox.write("requirements/needs.json", needs.to_string());
    for owner in 0..REQUIREMENTS {
        let mut claims = Vec::new();
        for (number, test) in tests.iter().enumerate().filter(|(_, test)| test.owner == owner && test.hold != Hold::Tag)
        {
            let (class, name) = test.class_and_name(number);
            let selector = format!("{class}::{}", if test.hold == Hold::Literal { &name } else { "*" });
            let claim = json!({"target": format!("//:t{}", test.target), "cases": [selector]});
            if !claims.contains(&claim) {
                claims.push(claim);
            }
        }
        let mut entity =
            json!({"kind": "requirement", "id": format!("REQ-{owner}"), "title": "Do", "verified_by": claims});
        match owner {
            1 | 2 => entity["refines"] = json!(["REQ-0"]),
            _ => entity["satisfies"] = json!(["UN-1"]),
        }
        sandbox.write(format!("requirements/{owner}.json"), entity.to_string());
    }
}

/// Each target has two shards. Returns the files.
fn write_results(sandbox: &Sandbox, tests: &[Test]) -> Vec<String> {
    let write = |(target, shard): (usize, usize)| {
        let mut xml = String::from("<testsuite name=\"s\">");
        for (number, test) in
            tests.iter().enumerate().filter(|(number, test)| test.target == target && number % 2 == shard)
        {
            let Some(outcome) = test.outcome else { continue };
            let (class, name) = test.class_and_name(number);
            let tags = (test.hold == Hold::Tag).then_some(&test.owner).into_iter().chain(&test.stray_tags);
            let tags: String = tags.map(|owner| format!(" [rr:REQ-{owner}]")).collect();
            xml += &format!(
                "<testcase classname=\"{class}\" name=\"{name}{tags}\" file=\"{class}.c\">{outcome}</testcase>"
            );
        }
        let file = format!("bazel-testlogs/t{target}/shard_{}_of_2/test.xml", shard + 1);
        sandbox.write(&file, xml + "</testsuite>");
        file
    };
    (0..TARGETS).flat_map(|target| [(target, 0), (target, 1)]).map(write).collect()
}

fn list<'v>(report: &'v Value, key: &str) -> &'v [Value] {
    report[key].as_array().unwrap()
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_locked_set_is_never_verified_once_a_member_is_harmed(
        mut tests in passing_tests(),
        victim: Index,
        outcome in prop::sample::select(vec![None, Some("<skipped/>"), Some("<failure/>"), Some("<error/>")]),
        loses_its_file: bool,
    ) {
        let sandbox = Sandbox::new();
        write_model(&sandbox, &tests, json!({"sets_lock": "all.rrlock"}));
        write_results(&sandbox, &tests);
        prop_assert_eq!(sandbox.run("tracelock sets lock --write").exit, 0);
        let number = victim.index(tests.len());
        let owner = tests[number].owner;
        let before = sandbox.run("tracelock report --json -").json();
        prop_assert!(owner == 0 || before["requirements"][owner]["status"] == "VERIFIED");

        tests[number].outcome = outcome;
        let files = write_results(&sandbox, &tests);
        if loses_its_file {
            std::fs::remove_file(sandbox.path(&files[2 * tests[number].target + number % 2])).unwrap();
        }
        // Locking again, as people will try, must not help either.
        for _ in 0..2 {
            let after = sandbox.run("tracelock report --json -").json();
            prop_assert_ne!(&after["requirements"][owner]["status"], "VERIFIED");
            prop_assert!(owner > 2 || after["requirements"][0]["status"] != "VERIFIED");
            prop_assert_ne!(&after["user_needs"][0]["status"], "VALIDATED");
            prop_assert_eq!(sandbox.run("tracelock gate").exit, 1);
            prop_assert_eq!(sandbox.run("tracelock sets lock --write").exit, 0);
        }
    }

    #[test]
    fn under_exclusive_sharing_no_case_has_two_owners(tests in unruly_tests(), by_model: bool) {
        let sandbox = Sandbox::new();
        write_model(&sandbox, &tests, json!({"attribution": if by_model { "model" } else { "hybrid" }}));
        write_results(&sandbox, &tests);
        let report = sandbox.run("tracelock report --json -").json();
        let members = list(&report, "requirements").iter().flat_map(|requirement| list(requirement, "members"));
        let owned: Vec<_> = members.filter(|member| member["owned"] == true).map(|member| &member["case"]).collect();
        prop_assert_eq!(owned.iter().collect::<HashSet<_>>().len(), owned.len());
        prop_assert_eq!(&report["summary"]["test_cases_owned"], owned.len());
        prop_assert!(list(&report, "cases").iter().all(|case| case.get("owners").is_none()));
    }

    #[test]
    fn every_honest_report_passes_its_check_and_no_changed_verdict_does(
        locked in unruly_tests(),
        later in unruly_tests(),
        sharing in prop::sample::select(vec!["exclusive", "shared"]),
        flaky in prop::sample::select(vec!["accept", "under-verify", "fail"]),
        is_cut_off: bool,
        victim in 0..REQUIREMENTS,
    ) {
        let sandbox = Sandbox::new();
        write_model(&sandbox, &locked, json!({"sharing": sharing, "flaky": flaky}));
        write_results(&sandbox, &locked);
        let has_lock = sandbox.run("tracelock sets lock --write --sets-lock all.rrlock").exit == 0;
        let changed: Vec<_> = locked.iter().zip(later.iter().cycle()).map(|(old, new)| Test { owner: old.owner, target: old.target, hold: old.hold, ..new.clone() }).collect();
        let files = write_results(&sandbox, &changed);
        if is_cut_off {
            sandbox.write(&files[0], "<testsuite");
        }
        sandbox.run(&format!("tracelock report --json report.json{}", if has_lock { " --sets-lock all.rrlock" } else { "" }));
        let check = sandbox.run("tracelock check-report report.json");
        prop_assert_eq!(check.exit, 0, "{:#?}", check);

        let mut report: Value = serde_json::from_str(&sandbox.read("report.json")).unwrap();
        let status = &mut report["requirements"][victim]["status"];
        *status = if *status == "VERIFIED" { "PARTIAL" } else { "VERIFIED" }.into();
        sandbox.write("report.json", report.to_string());
        let check = sandbox.run("tracelock check-report report.json");
        prop_assert!(check.exit == 1 && check.stdout.contains(&format!("the verdict of REQ-{victim}")), "{:#?}", check);
    }

    #[test]
    fn the_order_of_files_and_the_number_of_threads_change_no_byte(
        tests in unruly_tests(),
        order in Just((0..2 * TARGETS).collect::<Vec<_>>()).prop_shuffle(),
        threads in 2..9usize,
    ) {
        let [here, there] = [(), ()].map(|()| Sandbox::new());
        let [_, files] = [&here, &there].map(|sandbox| {
            write_model(sandbox, &tests, json!({}));
            write_results(sandbox, &tests)
        });
        let models = |order: &[usize]| {
            let name = |&at: &usize| if at < REQUIREMENTS { format!("requirements/{at}.json") } else { "requirements/needs.json".into() };
            order.iter().map(name).collect::<Vec<_>>().join(" ")
        };
        let inputs = |order: &[usize]| format!("--model {} --evidence {}", models(order), order.iter().map(|&at| &*files[at]).collect::<Vec<_>>().join(" "));
        let sorted: Vec<_> = (0..2 * TARGETS).collect();
        for command in ["report --json -", "report --md -", "gate --all", "sets lock --write --out -"] {
            let first = here.run(&format!("RAYON_NUM_THREADS=1 tracelock {command} {}", inputs(&sorted)));
            let second = there.run(&format!("RAYON_NUM_THREADS={threads} tracelock {command} {}", inputs(&order)));
            prop_assert!(first.exit != 2, "{:#?}", first);
            prop_assert_eq!(first, second);
        }
    }
}
