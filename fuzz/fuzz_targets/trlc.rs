//! The text up to the first form feed declares the types, and the rest holds the records.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (types, records) = text.split_once('\x0c').unwrap_or((text, ""));
    let read = tracelock_fuzz::read_model(&[("types.rsl", types), ("records.trlc", records)]);
    read.model.entities().for_each(|(_, entity)| assert!(read.model.place(entity.span).is_some()));
});
