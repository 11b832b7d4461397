//! The verdict table and the roll-ups, row by row. Members are written as words such as `passed hil stale`.

use std::borrow::Cow;

use tracelock_core::members::{Member, State, Via};
use tracelock_core::model::{Draft, Entity, Field, Kind, Link, Model, Relation};
use tracelock_core::policy::{Consistency, Flaky, Policy};
use tracelock_core::source::{Located, Span};
use tracelock_core::verdict::Verdict::{self, *};
use tracelock_core::verdict::{Basis, Cover, Doubt, Tally, modules, roll_up};

fn member<'a>(words: &'a str, policy: &'a Policy) -> Member<'a> {
    let has = |word| words.split(' ').any(|it| it == word);
    let state = words.split(' ').find_map(State::from_name).unwrap();
    let level = words.split(' ').find(|it| policy.defined_level(it).is_some()).unwrap_or("simulation");
    let stamps = words.split(' ').filter_map(|it| it.split_once('=')).map(|(key, value)| (key.into(), value.into()));
    Member {
        owned: !matches!(state, State::Missing | State::NotRun | State::Moved | State::Quarantined),
        stale: has("stale"),
        flaky: has("flaky"),
        pinned: !has("loose"),
        open_ended: has("open"),
        out_of_lane: has("elsewhere"),
        level_is_claimed: has("claimed"),
        stamps: Cow::Owned(stamps.collect()),
        ..Member::new("//t", Some(words), if has("tag") { Via::Tag } else { Via::Model }, state, policy.level(level))
    }
}

/// A member with the word `waived` has a waiver of its own; `all` stands for one without cases.
fn tally<'a>(set: &'a str, demand: Option<&'a str>, policy: &'a Policy, doubt: Doubt) -> Tally<'a> {
    let (mut cover, demand) = (Cover::default(), demand.map(|name| policy.level(name)));
    let listed = || set.split(", ").filter(|words| !matches!(*words, "" | "all"));
    let members: Vec<_> = listed().map(|words| member(words, policy)).collect();
    set.split(", ").filter(|words| *words == "all").for_each(|_| cover.add(&[]));
    listed().filter(|words| words.contains("waived")).for_each(|words| cover.add(&[words]));
    let takes = |it: &Member| cover.takes(it.state, [it.path, None, None], it.path.unwrap().contains("tainted"));
    Tally::with_cover(&members, (&cover, &members.iter().map(takes).collect::<Vec<_>>()), demand, policy, doubt)
}

#[test]
fn the_first_row_that_fits_decides() {
    let policy = Policy::default();
    for (set, demand, expected) in [
        ("quarantined, failed", None, Invalid),
        ("failed, missing", None, Failed),
        ("passed, error", None, Failed),
        ("", None, Unverified),
        ("not-run, not-run", None, Unverified),
        ("not-run, passed", None, Incomplete),
        ("missing", None, Incomplete),
        ("skipped, passed stale", None, Incomplete),
        ("moved, passed", None, Incomplete),
        ("passed stale, passed", None, UnderVerified),
        ("passed, passed flaky", None, UnderVerified),
        ("passed sil", Some("hil"), UnderVerified),
        ("passed inspection", Some("analysis"), UnderVerified),
        ("passed hitl", Some("inspection"), UnderVerified),
        ("passed inspection, passed", Some("inspection"), Verified),
        ("passed analysis, passed hil", Some("hil"), Verified),
        ("passed hitl", Some("hil"), Verified),
        ("passed inspection", None, Verified),
    ] {
        assert_eq!(tally(set, demand, &policy, Doubt::None).verdict(&policy), expected, "{set}");
    }
}

#[test]
fn the_policy_weighs_flaky_passes_and_mixed_builds() {
    use Flaky::{Accept, Fail, Flag, UnderVerify};
    for (flaky, expected) in [(Accept, Verified), (Flag, Verified), (UnderVerify, UnderVerified), (Fail, Failed)] {
        let policy = Policy { flaky, ..Policy::default() };
        let verdicts =
            ["passed flaky, passed", "passed"].map(|set| tally(set, None, &policy, Doubt::None).verdict(&policy));
        assert_eq!(verdicts, [expected, Verified], "{flaky}");
    }
    for (set_consistency, expected) in [(Consistency::Warn, Verified), (Consistency::Enforce, Incomplete)] {
        let policy = Policy { set_consistency, ..Policy::default() };
        let sets = ["passed fw=1, passed fw=1 os=1, passed fw=2", "passed fw=1, passed fw=1 os=2"];
        assert_eq!(sets.map(|set| tally(set, None, &policy, Doubt::None).verdict(&policy)), [expected, Verified]);
    }
}

#[test]
fn lost_results_cast_doubt_on_what_no_lock_pins() {
    let policy = Policy::default();
    assert_eq!(
        [&[][..], &[true], &[true, false]].map(|it| Doubt::after(it.iter().copied())),
        [Doubt::None, Doubt::Tagged, Doubt::Unpinned]
    );
    for (set, unpinned, in_doubt) in [
        ("passed", false, [false, false, false]),
        ("passed loose", true, [false, false, true]),
        ("passed loose tag, passed loose tag", true, [false, true, true]),
        ("passed open, passed open, passed", false, [false, true, true]),
        ("quarantined loose tag", false, [false, false, false]),
    ] {
        let tallies = [Doubt::None, Doubt::Tagged, Doubt::Unpinned].map(|doubt| tally(set, None, &policy, doubt));
        assert_eq!((tallies[0].unpinned, tallies.each_ref().map(|it| it.in_doubt)), (unpinned, in_doubt), "{set}");
        assert!(tallies.iter().all(|it| !it.in_doubt || it.verdict(&policy) == Incomplete));
    }
}

#[test]
fn a_set_is_complete_if_all_has_run_and_awaits_only_what_is_elsewhere() {
    let policy = Policy::default();
    for (set, is_complete, awaits) in [
        ("", false, false),
        ("passed, failed", true, false),
        ("passed, skipped", false, false),
        ("passed, missing", false, false),
        ("passed elsewhere", true, false),
        ("passed, passed elsewhere, not-run elsewhere, skipped elsewhere", false, true),
        ("passed, not-run elsewhere", false, true),
        ("failed, not-run elsewhere", false, false),
    ] {
        let tally = tally(set, None, &policy, Doubt::None);
        assert_eq!((tally.is_complete(), tally.awaits_other_lanes()), (is_complete, awaits), "{set}");
    }
    let owned_but_not_run = [Member { owned: true, ..member("not-run", &policy) }, member("skipped", &policy)];
    assert!(!Tally::of(&owned_but_not_run, None, &policy, Doubt::None).is_complete());
    assert!(!Tally::of(&owned_but_not_run[..1], None, &policy, Doubt::None).is_complete());
}

#[test]
fn the_pyramid_wants_a_cheap_pass_beside_an_expensive_one() {
    let (policy, off) = (Policy::default(), Policy { pyramid_min_level: "".into(), ..Policy::default() });
    for (set, demand, expected) in [
        ("passed hil", "hil", true),
        ("passed sil, passed hitl", "hitl", true),
        ("passed hil, passed analysis", "hil", false),
        ("passed hil, failed analysis", "hil", true),
        ("passed hil", "sil", false),
        ("passed sil", "hil", false),
    ] {
        assert_eq!(tally(set, Some(demand), &policy, Doubt::None).pyramid_violation, expected, "{set}");
        assert!(!tally(set, Some(demand), &off, Doubt::None).pyramid_violation);
    }
}

/// The demand and the set of each entity. The first is the parent of all others.
type Family = [(&'static str, &'static str)];

/// Its verdict, and then its level and its marks.
fn parent(kind: Kind, family: &Family, in_lane: bool) -> (Verdict, String) {
    let entity = |(at, (demand, _)): (usize, &(&str, &str))| {
        let mut entity =
            Entity::new(if at == 0 { kind } else { Kind::Requirement }, format!("R-{at}").into(), Span::default());
        entity.demands_default_level = false;
        let method = Located { value: (*demand).into(), span: Span::default() };
        entity.fields.extend((!demand.is_empty()).then_some((Field::Method, method)));
        let relation = if kind == Kind::Need { Relation::Satisfies } else { Relation::Refines };
        entity.links.extend((at > 0).then(|| Link::new(relation, "R-0".into(), Span::default())));
        entity
    };
    let model = Model::new(Draft { entities: family.iter().enumerate().map(entity).collect(), ..Draft::default() });
    let set = |&(demand, set): &(&'static str, &'static str)| {
        let tally = tally(set, Some(demand).filter(|it| !it.is_empty()), &model.policy, Doubt::None);
        if in_lane { tally.assuming_other_lanes() } else { tally }
    };
    let sets: Vec<_> = family.iter().map(set).collect();
    let standing = roll_up(&model, &sets, &vec![false; sets.len()], |_| true)[0];
    let marks = [
        (standing.level_too_low, "too-low"),
        (standing.pyramid_violation, "pyramid"),
        (standing.is_excused, "excused"),
    ];
    let words =
        standing.provided.map(|level| level.name).into_iter().chain(marks.iter().filter(|it| it.0).map(|it| it.1));
    (standing.verdict, words.collect::<Vec<_>>().join(" "))
}

#[track_caller]
fn assert_rows(kind: Kind, in_lane: bool, rows: &[(&Family, Verdict, &str)]) {
    for (family, verdict, rest) in rows {
        assert_eq!(parent(kind, family, in_lane), (*verdict, rest.to_string()), "{family:?}");
    }
}

#[test]
fn a_requirement_provides_the_level_of_its_best_pass() {
    assert_rows(
        Kind::Requirement,
        false,
        &[
            (&[("", "passed analysis, passed sil, passed simulation")], Verified, "sil"),
            (&[("", "passed inspection, passed analysis")], Verified, "analysis"),
            (&[("inspection", "passed hil, passed inspection")], Verified, "inspection"),
            (&[("inspection", "passed hil")], UnderVerified, "hil too-low"),
            (&[("inspection", "passed hil, passed inspection, skipped")], Incomplete, "hil"),
            (&[("sil", "passed hil")], Verified, "hil"),
            (&[("sil", "passed hil stale")], UnderVerified, "hil"),
            (&[("hil", "passed, skipped")], Incomplete, "simulation"),
            (&[("", "passed, failed")], Failed, ""),
        ],
    );
}

#[test]
fn a_refined_requirement_weighs_its_own_set_and_its_children() {
    let (pass, none) = (("", "passed"), ("", ""));
    assert_rows(
        Kind::Requirement,
        false,
        &[
            (&[("", "quarantined"), ("", "failed")], Invalid, ""),
            (&[("", "failed"), pass], Failed, ""),
            (&[pass, ("", "quarantined")], Failed, "simulation"),
            (&[("", "not-run"), none], Unverified, ""),
            (&[("", "not-run"), pass], Incomplete, ""),
            (&[("", "skipped"), none], Incomplete, ""),
            (&[none, pass, none], Partial, ""),
            (&[none, ("", "skipped")], Partial, ""),
            (&[pass, none], Partial, "simulation"),
            (&[("hil", "passed hil"), pass], Verified, "hil pyramid"),
            (&[none, pass, ("", "passed hil")], Verified, "simulation"),
            (&[("hil", "passed"), ("", "passed hil"), ("", "passed hitl")], Verified, "hil"),
            (&[("hil", ""), ("", "passed hil"), ("", "passed sil")], UnderVerified, "sil too-low"),
            (&[("hil", "passed"), ("", "passed sil")], UnderVerified, "simulation too-low"),
            (&[("sil", "passed sil stale"), pass], UnderVerified, "sil"),
            (&[("sil", "passed stale"), ("", "passed sil")], UnderVerified, "simulation"),
            (&[("sil", "passed flaky"), ("", "passed sil")], UnderVerified, "simulation"),
            (&[("hitl", "passed hil"), pass], UnderVerified, "hil too-low pyramid"),
            (&[("inspection", ""), ("", "passed inspection")], UnderVerified, "inspection too-low"),
        ],
    );
}

#[test]
fn a_level_is_passed_up_through_requirements_without_a_set() {
    let entity = |at: usize| {
        let mut entity = Entity::new(Kind::Requirement, format!("R-{at}").into(), Span::default());
        entity.fields.push((Field::Method, Located { value: "hil".into(), span: Span::default() }));
        entity
            .links
            .extend((at > 0).then(|| Link::new(Relation::Refines, format!("R-{}", at - 1).into(), Span::default())));
        entity
    };
    let model = Model::new(Draft { entities: (0..3).map(entity).collect(), ..Draft::default() });
    for (lowest, expected) in [("passed hil", Verified), ("failed hil waived", Waived)] {
        let sets = ["", "", lowest].map(|set| tally(set, Some("hil"), &model.policy, Doubt::None));
        assert_eq!(roll_up(&model, &sets, &[false; 3], |_| true)[0].verdict, expected);
    }
}

#[test]
fn a_need_rolls_up_its_requirements_and_its_own_set() {
    let (pass, none) = (("", "passed"), ("", ""));
    assert_rows(
        Kind::Need,
        false,
        &[
            (&[none], Unverified, ""),
            (&[none, none], Unverified, ""),
            (&[none, pass], Verified, ""),
            (&[pass], Verified, ""),
            (&[("", "quarantined"), pass], Invalid, ""),
            (&[pass, ("", "quarantined")], Failed, ""),
            (&[("", "passed stale"), pass], Partial, ""),
            (&[none, pass, none], Partial, ""),
            (&[none, pass, ("", "all")], Waived, ""),
        ],
    );
}

#[test]
fn a_waiver_excuses_what_it_covers_and_no_more() {
    assert_rows(
        Kind::Requirement,
        false,
        &[
            (&[("hil", "all")], Waived, "excused"),
            (&[("hil", "all, passed")], Waived, "simulation excused"),
            (&[("", "all, passed")], Verified, "simulation"),
            (&[("", "all, failed, skipped")], Waived, "excused"),
            (&[("", "all, quarantined")], Invalid, ""),
            (&[("", "all, moved")], Incomplete, ""),
            (&[("", "all, error tainted")], Failed, ""),
            (&[("", "all"), ("", "failed")], Failed, ""),
            (&[("", "failed waived, passed")], Waived, "excused"),
            (&[("", "failed waived, skipped")], Failed, ""),
            (&[("", "passed stale waived")], Waived, "simulation excused"),
            (&[("", "passed flaky waived")], Waived, "simulation excused"),
            (&[("hil", "passed waived")], UnderVerified, "simulation too-low"),
            (&[("hil", "failed waived")], Failed, ""),
            (&[("hil", "missing waived")], Waived, "excused"),
            (&[("hil", "missing claimed waived")], Incomplete, ""),
            (&[("hil", "missing hil claimed waived")], Waived, "excused"),
            (&[("inspection", "not-run waived")], Waived, "excused"),
            (&[("hil", ""), ("", "failed hil waived")], Waived, ""),
            (&[("hil", ""), ("", "failed waived")], UnderVerified, "too-low"),
            (&[("", "passed"), ("", "all")], Waived, "simulation"),
            (&[("", "failed waived"), ("", "all")], Waived, "excused"),
            (&[("", "all"), ("", "all")], Waived, ""),
        ],
    );
    let policy = Policy { set_consistency: Consistency::Enforce, ..Policy::default() };
    let model = Model::new(Draft {
        entities: vec![Entity::new(Kind::Requirement, "R".into(), Span::default())],
        policy,
        ..Draft::default()
    });
    let verdict =
        |set, doubt| roll_up(&model, &[tally(set, None, &model.policy, doubt)], &[false], |_| true)[0].verdict;
    assert_eq!(verdict("all, passed loose", Doubt::Unpinned), Incomplete);
    assert_eq!(verdict("passed fw=2, passed stale fw=1 waived", Doubt::None), Waived);
    assert_eq!(verdict("passed fw=2, passed fw=1 waived", Doubt::None), Incomplete);
}

#[test]
fn other_lanes_are_assumed_to_pass_at_the_level_that_they_could() {
    assert_rows(
        Kind::Requirement,
        true,
        &[
            (&[("hil", "passed, not-run elsewhere hil claimed")], Verified, "hil"),
            (
                &[("hil", "not-run elsewhere sil claimed, not-run elsewhere analysis claimed")],
                UnderVerified,
                "sil too-low",
            ),
            (&[("sil", "not-run elsewhere hil claimed, not-run elsewhere claimed")], Verified, "hil"),
            (&[("sil", "not-run elsewhere claimed, skipped elsewhere hil claimed")], Verified, "hil"),
            (&[("sil", "passed hil, not-run elsewhere claimed")], Verified, "hil"),
            (&[("hil", "passed, passed elsewhere")], UnderVerified, "simulation too-low"),
            (&[("inspection", "not-run elsewhere")], Verified, "inspection"),
            (&[("", "passed stale elsewhere")], Verified, "simulation"),
            (&[("", "passed stale, passed, not-run elsewhere claimed")], UnderVerified, "simulation"),
            (&[("", "skipped, not-run elsewhere claimed")], Incomplete, "simulation"),
            (&[("", "failed waived, not-run elsewhere claimed")], Waived, "excused"),
            (&[("hil", "not-run elsewhere hil claimed waived, failed waived")], Waived, "excused"),
        ],
    );
}

#[test]
fn a_rewording_caps_a_verdict_and_modules_roll_up() {
    let entity = |id: &str, module: &str| Entity {
        modules: vec![module.into()],
        ..Entity::new(Kind::Requirement, id.into(), Span::default())
    };
    let model = Model::new(Draft {
        entities: vec![entity("R-1", "m10"), entity("R-2", "m2"), entity("R-3", "m2")],
        ..Draft::default()
    });
    let sets = ["passed", "passed", "passed"].map(|set| tally(set, None, &model.policy, Doubt::None));
    let standings = roll_up(&model, &sets, &[false, true, false], |_| true);
    assert_eq!(standings[1].verdict, UnderVerified);
    assert_eq!(modules(&model, |id| standings[id.index()].verdict), [("m2", Partial), ("m10", Verified)]);
}

#[test]
fn each_kind_has_its_words() {
    let names = |kind| [Verified, Unverified, Failed].map(|verdict| verdict.name_for(kind)).join(" ");
    assert_eq!(
        [Kind::Need, Kind::Risk, Kind::Mitigation].map(names),
        ["VALIDATED UNVALIDATED FAILED", "MITIGATED OPEN FAILED", "VERIFIED UNVERIFIED FAILED"]
    );
    let bases = |kind| {
        [(true, true), (true, false), (false, true), (false, false)]
            .map(|(own, below)| Basis::of(kind, own, below).name())
    };
    assert_eq!(bases(Kind::Requirement), ["own+derived", "own", "derived", "own"]);
    assert_eq!(bases(Kind::Need), ["own+derived", "own", "derived", "derived"]);
}
