//! A number as its cell shows it.

use super::tidy;

/// A format can add zeros and words, as in `1.10`, `REQ-007` and `5 ms`. It never takes a digit away.
pub(super) fn shown(value: f64, format: &str) -> String {
    let (mut before, mut digits, mut after) = (String::new(), String::new(), String::new());
    let (mut is_quoted, mut scale, mut letters) = (false, 1., format.chars());
    while let Some(c) = letters.next() {
        let words = if digits.is_empty() { &mut before } else { &mut after };
        match c {
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => words.push(c),
            '\\' => words.extend(letters.next()),
            // The rest is for negative numbers, zero and text.
            ';' => break,
            // Padding, a colour or a locale, and the mark between thousands.
            '_' | '*' => _ = letters.next(),
            '[' => _ = letters.find(|&it| it == ']'),
            ',' => {}
            '%' => (scale, _) = (100., words.push(c)),
            '-' | ' ' | '$' | '\u{80}'.. => words.push(c),
            '0' | '.' | '#' if after.is_empty() => digits.push(c),
            _ => return significant(value),
        }
    }
    if digits.is_empty() {
        return significant(value);
    }
    let plain = significant(value.abs() * scale);
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    let (width, places) = digits.split_once('.').unwrap_or((&digits, ""));
    let [width, places] = [width, places].map(|part| part.matches('0').count());
    let point = if places > 0 || !fraction.is_empty() { "." } else { "" };
    tidy(&format!("{}{before}{whole:0>width$}{point}{fraction:0<places$}{after}", if value < 0. { "-" } else { "" }))
}

/// Excel shows 15 digits, which hides what binary fractions leave over.
fn significant(value: f64) -> String {
    let rounded = if value.fract() == 0. { value } else { format!("{value:.14e}").parse().unwrap_or(value) };
    rounded.to_string()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_keeps_the_zeros_and_words_of_its_format() {
        for (value, format, shown) in [
            (1.1, "0.00", "1.10"),
            (1.125, "0.0", "1.125"),
            (7., "\"REQ-\"000", "REQ-007"),
            (5., "0\\ \"ms\"", "5 ms"),
            (0.07, "0%", "7%"),
            (-2., "0.0", "-2.0"),
            (0.1 + 0.2, "General", "0.3"),
            (1200., "#,##0", "1200"),
            (3., "@", "3"),
            (1.1, "0.00_);[Red](0.00)", "1.10"),
            (5., "#,##0.0 \"mm\"", "5.0 mm"),
            (-0.05, "0.0%;-0.0%", "-5.0%"),
            (20., "0°", "20°"),
        ] {
            assert_eq!(super::shown(value, format), shown);
        }
    }
}
