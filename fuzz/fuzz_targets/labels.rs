//! Locks hold canonical labels, so reading one again must not change it.

#![no_main]

use tracelock_core::label::canonical;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(label) = canonical(text, "main") {
        assert_eq!(canonical(&label, "main"), Ok(label));
    }
});
