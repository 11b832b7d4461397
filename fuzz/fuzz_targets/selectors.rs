//! The first line is a selector, and the rest the path of a case.

#![no_main]

use tracelock_core::selector::{Matcher, escape};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (selector, path) = text.split_once('\n').unwrap_or((text, ""));
    if let Ok(matcher) = Matcher::parse(selector) {
        let again = Matcher::parse(&matcher.written()).unwrap();
        assert_eq!(matcher.matches(path), again.matches(path));
    }
    // An escaped path picks itself, and nothing longer.
    if let Ok(literal) = Matcher::parse(&escape(path)) {
        assert!(literal.matches(path) && !literal.matches(&format!("{path}x")));
    }
    if let Ok(function) = Matcher::function(selector) {
        function.matches(path);
    }
});
