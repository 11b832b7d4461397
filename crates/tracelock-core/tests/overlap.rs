//! The overlap check and the claim index, against brute force.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tracelock_core::model::{ClaimGroup, Draft, Entity, Kind, Model};
use tracelock_core::selector::Matcher;
use tracelock_core::source::{Located, Span};

/// Matching by the definition: `*` takes any number of characters.
fn matches(selector: &[u8], path: &[u8]) -> bool {
    match selector.split_first() {
        None => path.is_empty(),
        Some((b'*', rest)) => (0..=path.len()).any(|taken| matches(rest, &path[taken..])),
        Some((first, rest)) => path.first() == Some(first) && matches(rest, &path[1..]),
    }
}

/// Every path over `a` and `b` that two selectors of five characters could need, shortest first.
fn paths() -> impl Iterator<Item = String> {
    (0..=8).flat_map(|length| {
        (0..1u32 << length).map(move |bits| (0..length).map(|at| ['a', 'b'][(bits >> at & 1) as usize]).collect())
    })
}

fn model(selectors: &[String]) -> Model {
    let entity = |(selector, offset): (&String, u32)| {
        let span = Span { file: 0, offset };
        let group = ClaimGroup {
            target: Some(Located { value: "//:t".into(), span }),
            matchers: vec![Located { value: Matcher::parse(selector).unwrap(), span }],
            ..ClaimGroup::default()
        };
        Entity { claims: vec![group], ..Entity::new(Kind::Requirement, format!("REQ-{offset}").into(), span) }
    };
    Model::new(Draft { entities: selectors.iter().zip(0..).map(entity).collect(), ..Draft::default() })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn overlaps_agree_with_brute_force(selectors in proptest::collection::vec("[ab*]{1,5}", 2..8)) {
        let model = model(&selectors);
        let picks = |index: usize, path: &str| matches(selectors[index].as_bytes(), path.as_bytes());

        let mut expected = Vec::new();
        for (later, earlier) in (0..selectors.len()).flat_map(|later| (0..later).map(move |earlier| (later, earlier))) {
            expected.extend(paths().find(|path| picks(later, path) && picks(earlier, path)).map(|path| (later, earlier, path.len())));
        }
        let mut found = Vec::new();
        for overlap in model.claim_index().targets()[0].1.overlaps(&model, |_, _| true) {
            let (later, earlier) = (overlap.later.entity.index(), overlap.earlier.entity.index());
            prop_assert!(picks(later, &overlap.example) && picks(earlier, &overlap.example));
            found.push((later, earlier, overlap.example.len()));
        }
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn the_claims_that_pick_a_path_agree_with_brute_force(selectors in proptest::collection::vec("[ab*]{1,5}|\\*[ab*]{0,4}\\*", 1..60)) {
        let model = model(&selectors);
        let picks = |index: usize, path: &str| matches(selectors[index].as_bytes(), path.as_bytes());
        for path in paths().take(127) {
            let claimants: Vec<_> = model.claimants(model.claim_index().on("//:t"), &path).iter().map(|id| id.index()).collect();
            prop_assert_eq!(claimants, (0..selectors.len()).filter(|&index| picks(index, &path)).collect::<Vec<_>>());
        }
    }
}
