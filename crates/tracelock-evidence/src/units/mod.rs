//! Quantities such as `4.2 ms` or `3 mL/h`, and their comparison with a limit.

mod table;

use table::Unit;
use tracelock_core::evidence::{Limit, Measurement};

/// `==` holds within this share of the larger value.
const EQUALITY_TOLERANCE: f64 = 1e-9;
/// What converting units can be off by. Values this close are the same: `5000 us` is not below `5 ms`.
const ROUNDING: f64 = 1e-13;

/// Holds `value` to its limit, an operator and a bound, if it has one.
pub fn measure(name: &str, value: &str, limit: Option<(&str, &str)>) -> Result<Measurement, String> {
    let refuse = |why| format!("the measurement `{name}`: {why}");
    split(value).map_err(refuse)?;
    let comparison = limit.map(|(op, bound)| compare(value, op, bound)).transpose().map_err(refuse)?;
    Ok(Measurement {
        name: name.into(),
        value: value.into(),
        limit: limit.map(|(op, bound)| Limit { op: op.into(), value: bound.into() }),
        within_limit: comparison.as_ref().map(|it| it.holds),
        margin: comparison.map(|it| it.margin),
    })
}

/// Splits `4.2 ms > 1 ms < 5 ms` into its value and its limits.
pub fn value_and_limits(text: &str) -> (&str, Vec<(&str, &str)>) {
    let is_op = |c: char| "<>=!≤≥".contains(c);
    let (value, mut rest) = text.split_at(text.find(is_op).unwrap_or(text.len()));
    let mut limits = Vec::new();
    while !rest.is_empty() {
        let (op, after) = rest.split_at(rest.find(|c| !is_op(c)).unwrap_or(rest.len()));
        let (bound, next) = after.split_at(after.find(is_op).unwrap_or(after.len()));
        limits.push((op, bound.trim()));
        rest = next;
    }
    (value.trim(), limits)
}

struct Comparison {
    holds: bool,
    /// How far the value is inside the limit, in the limit's unit.
    margin: String,
}

fn compare(value: &str, op: &str, limit: &str) -> Result<Comparison, String> {
    let ((number, unit), (bound, bound_unit)) = (split(value)?, split(limit)?);
    // Equal spellings need no table, so that `3 retries` can be held to `5 retries`.
    let (number, scale) = if unit == bound_unit {
        (number, 0.)
    } else {
        let (from, to) = (parse(unit)?, parse(bound_unit)?);
        if from.dimension != to.dimension {
            return Err(format!("{value} and its limit {limit} measure different things"));
        }
        let on_base = number * from.factor + from.offset;
        ((on_base - to.offset) / to.factor, on_base.abs().max(from.offset).max(to.offset) / to.factor)
    };
    if !number.is_finite() {
        return Err(format!("{value} is too large to compare"));
    }
    let excess = Some(number - bound).filter(|excess| excess.abs() > ROUNDING * scale).unwrap_or(0.);
    let (holds, margin) = match op {
        "<" => (excess < 0., -excess),
        "<=" | "≤" => (excess <= 0., -excess),
        ">" => (excess > 0., excess),
        ">=" | "≥" => (excess >= 0., excess),
        "==" if excess.abs() <= EQUALITY_TOLERANCE * number.abs().max(bound.abs()) => (true, 0.),
        "==" => (false, -excess.abs()),
        _ => return Err(format!("`{op}` is not one of <, <=, >, >= and ==")),
    };
    let mut margin = rounded(margin, number.abs().max(bound.abs()));
    margin.extend([" ", bound_unit].into_iter().filter(|_| !bound_unit.is_empty()));
    Ok(Comparison { holds, margin })
}

/// `number` without the digits that a subtraction at this `magnitude` has made up.
fn rounded(number: f64, magnitude: f64) -> String {
    let scale = 10f64.powi((11. - magnitude.log10().ceil()).clamp(0., 300.) as i32);
    format!("{}", (number * scale).round() / scale + 0.)
}

fn split(text: &str) -> Result<(f64, &str), String> {
    let bytes = text.as_bytes();
    let digits_from =
        |start: usize| start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
    let mut end = digits_from(usize::from(text.starts_with(['+', '-'])));
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9', ..] = bytes[end..] {
        end = digits_from(end + 2);
    }
    let unit = text[end..].trim();
    // `4,2 ms`, `1 000 ms` and `0x10` must not be read as 4, 1 and 0.
    let is_unit = || {
        unit.chars().all(|c| c.is_alphabetic() || " /_".contains(c)) && !unit.starts_with(['x', '_'])
            || parse(unit).is_ok()
    };
    match text[..end].parse::<f64>() {
        Ok(number) if number.is_finite() && is_unit() => Ok((number, unit)),
        _ => {
            Err(format!("`{text}` is not a number and a unit; write it like `4.2 ms`, with a point and no separators"))
        }
    }
}

/// Units multiplied by `*`, `·` or a space, divided by `/`, raised by `^2` or `²`, and grouped by parentheses.
fn parse(text: &str) -> Result<Unit, String> {
    let whole = || product(text).filter(|(_, rest)| rest.is_empty()).map(|(unit, _)| unit);
    let unit = if text.is_empty() {
        Some(Unit::ONE)
    } else {
        table::named(text).or_else(|| (text.len() < 100).then(whole)?)
    };
    unit.ok_or_else(|| format!("the unit `{text}` is not known; give the value and its limit in one unit"))
}

/// The unit at the start of `text`, and what follows it. In a product a temperature is a difference.
fn product(mut text: &str) -> Option<(Unit, &str)> {
    let (mut total, mut has_divided) = (Unit::ONE, false);
    text = text.strip_prefix('1').filter(|rest| rest.starts_with('/')).unwrap_or(text);
    while !text.is_empty() && !text.starts_with(')') {
        let divides = text.starts_with('/');
        // `W/m K` could mean two things.
        if has_divided && !divides {
            return None;
        }
        has_divided = divides;
        text = text.strip_prefix(['/', '*', '·', '⋅']).unwrap_or(text).trim_start();
        let (unit, rest) = match text.strip_prefix('(') {
            Some(inner) => product(inner).and_then(|(unit, rest)| Some((unit, rest.strip_prefix(')')?)))?,
            None => {
                let (word, rest) = text
                    .split_at(text.find(|c: char| !(c.is_alphabetic() || "°℃℉%".contains(c))).unwrap_or(text.len()));
                (table::named(word)?, rest)
            }
        };
        let (power, rest) = exponent(rest)?;
        let power = if divides { -power } else { power };
        total.factor *= unit.factor.powi(power.into());
        for (sum, part) in total.dimension.iter_mut().zip(unit.dimension) {
            *sum = sum.checked_add(part.checked_mul(power)?)?;
        }
        text = rest.trim_start();
    }
    Some((total, text))
}

fn exponent(text: &str) -> Option<(i8, &str)> {
    let digits = text.strip_prefix('^').unwrap_or(text);
    let (sign, digits) = digits.strip_prefix(['-', '⁻']).map_or((1, digits), |rest| (-1, rest));
    let mut chars = digits.chars();
    let size = match chars.next() {
        Some('1' | '¹') => 1,
        Some('2' | '²') => 2,
        Some('3' | '³') => 3,
        Some('4' | '⁴') => 4,
        _ => return (digits.len() == text.len()).then_some((1, text)),
    };
    Some((sign * size, chars.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_compared_in_the_unit_of_their_limit() {
        for (value, op, limit, holds, margin) in [
            ("4.2 ms", "<", "5 ms", true, "0.8 ms"),
            ("5000 us", "<", "5 ms", false, "0 ms"),
            ("5000µs", "<=", "0.005 seconds", true, "0 seconds"),
            ("3.3V", ">=", "3400 mV", false, "-100 mV"),
            ("-2", ">", "-3", true, "1"),
            ("1e-3 s", "==", "1 millisecond", true, "0 millisecond"),
            ("1.001", "==", "1", false, "-0.001"),
            ("98.6 °F", "==", "37 °C", true, "0 °C"),
            ("32 °F", "==", "0 °C", true, "0 °C"),
            ("300 K", "<", "25 °C", false, "-1.85 °C"),
            ("1.8 °F/min", "<=", "1 K/min", true, "0 K/min"),
            ("99.5 %", ">", "99 percent", true, "0.5 percent"),
            ("-62 dB", "<", "-60 dB", true, "2 dB"),
            ("1 KiB", ">", "1 kB", true, "0.024 kB"),
            ("512 bytes", "<", "1 MB", true, "0.999488 MB"),
            ("10 m/s", "<", "40 km/h", true, "4 km/h"),
            ("9.8 m/s²", "<", "10 m/s^2", true, "0.2 m/s^2"),
            ("1 mL/min", "==", "60 ml/h", true, "0 ml/h"),
            ("2 W/(m·K)", "<", "3 W/m/K", true, "1 W/m/K"),
            ("3000 rpm", "==", "50 1/s", true, "0 1/s"),
            ("3 retries", "<=", "5 retries", true, "2 retries"),
        ] {
            let comparison = compare(value, op, limit).unwrap_or_else(|why| panic!("{why}"));
            assert_eq!((comparison.holds, comparison.margin.as_str()), (holds, margin), "{value} {op} {limit}");
        }
    }

    #[test]
    fn what_cannot_be_compared_is_refused() {
        for (value, limit) in [
            ("4 ms", "5 V"),
            ("4 ms", "5"),
            ("50 %", "10"),
            ("3 dB", "3 dBm"),
            ("4 m/s", "5 m"),
            ("4 C", "5 °C"),
            ("4 KB", "5 MB"),
            ("4,2 ms", "5,2 ms"),
            ("1 000 ms", "2 000 ms"),
            ("0xf", "1xf"),
            ("NaN", "1"),
            ("1e999", "1"),
            ("fast", "slow"),
            ("1 W/m K", "2 W/(m K)"),
        ] {
            assert!(compare(value, "<", limit).is_err(), "{value} < {limit}");
        }
        assert!(compare("1", "=<", "2").is_err());
    }
}
