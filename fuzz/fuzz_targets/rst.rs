//! A specification is read, or each of its problems has a place in it.

#![no_main]

use tracelock_core::source::SourceFile;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let source = SourceFile::new("spec.rst", text.into());
    for problem in tracelock_model::specification::read(text).err().into_iter().flatten() {
        assert!(problem.offset as usize <= text.len());
        source.place(problem.offset);
    }
});
