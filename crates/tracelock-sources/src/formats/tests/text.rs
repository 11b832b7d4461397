use super::{located, parse};
use crate::formats::normalise;

#[test]
fn selects_lines_that_are_not_blank() {
    let text = "a\r\n \rb  c\n";
    assert_eq!(located("text", text, "lines:1-4"), ["line:1 a", "line:3 b c"]);
    for selector in ["lines:0", "lines:5", "lines:2-1", "lines:+1", "1"] {
        assert!(parse("text", text.as_bytes()).unwrap().select(selector).is_err(), "{selector}");
    }
}

#[test]
fn normalises_whitespace_at_every_offset() {
    for gap in [" ", "  ", "\n", " \u{A0}", "\u{3000} ", "\u{B}", "\u{85}", " é", "\u{200B}", "\u{FEFF}", "\u{1F}"] {
        for offset in 0..40 {
            let text = format!("{}{gap}{}{gap}", "a".repeat(offset), "b".repeat(20));
            assert_eq!(normalise(&text), text.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }
}
