//! A condition that parses is the opposite of its negation.

#![no_main]

use std::sync::LazyLock;

use tracelock_core::model::{Condition, Model};

const FEATURES: &str = "features: [{id: A, title: Radio}, {id: B, title: Big screen}, {id: C, title: Not}]";
static MODEL: LazyLock<Model> = LazyLock::new(|| tracelock_fuzz::read_model(&[("model.yaml", FEATURES)]).model);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(condition) = Condition::parse(text, &MODEL) else { return };
    let Ok(opposite) = Condition::parse(&format!("not ({text})"), &MODEL) else { return };
    let all: Vec<_> = MODEL.entities().map(|(id, _)| id).collect();
    for chosen in (0..=all.len()).map(|count| &all[..count]) {
        assert_ne!(condition.holds(chosen), opposite.holds(chosen));
    }
});
