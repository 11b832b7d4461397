//! Scalars as PHP's `json_encode` writes them, so that existing quotes and fingerprints hold.

use serde_json::Value;

pub fn scalar(value: &Value) -> String {
    match value.as_f64() {
        // PHP reads an integer beyond 64 signed bits as a float.
        Some(number) if !value.is_i64() => float(number),
        _ => value.to_string().replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029"),
    }
}

fn float(number: f64) -> String {
    let scientific = format!("{number:e}");
    match scientific.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) if !(-4..17).contains(&exponent) => {
            format!("{digits}{}e{exponent:+}", if digits.contains('.') { "" } else { ".0" })
        }
        _ => number.to_string(),
    }
}
