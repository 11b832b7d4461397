//! How the output of `cargo test` is cut into pieces makes no difference.

#![no_main]

use tracelock_evidence::rust::{LiveOutput, Traces, into_suites};

fn read(bytes: &[u8], piece: usize) -> Option<String> {
    let mut output = LiveOutput::default();
    bytes.chunks(piece).for_each(|piece| output.push(piece));
    let suites = into_suites(output.finish().ok()?, &Traces::default());
    let tests = suites.iter().flat_map(|suite| &suite.tests);
    Some(tests.map(|test| format!("{} {:?}\n", test.name, test.outcome())).collect())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_eq!(read(bytes, usize::MAX), read(bytes, 7));
});
