//! A value is never both below and not below a limit, whatever their units.

#![no_main]

use tracelock_evidence::units::{measure, value_and_limits};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (value, limits) = value_and_limits(text);
    for (_, limit) in limits {
        let holds = |op| measure("it", value, Some((op, limit))).ok().and_then(|it| it.within_limit);
        if let (Some(below), Some(not_below)) = (holds("<"), holds(">=")) {
            assert_ne!(below, not_below);
        }
    }
});
