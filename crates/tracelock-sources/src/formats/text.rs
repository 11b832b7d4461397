//! Plain text: one unit per line that is not blank.

use super::{Document, Unit, is_number};

pub struct Text {
    lines: Vec<String>,
}

impl Text {
    pub fn parse(text: &str) -> Self {
        Self { lines: lines(text).map(str::to_owned).collect() }
    }
}

/// Splits at CRLF, LF or CR. A final newline adds an empty last line.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|part| part.split(['\n', '\r']))
}

impl Document for Text {
    fn everything(&self) -> Vec<Unit> {
        self.select(&format!("lines:1-{}", self.lines.len())).unwrap_or_default()
    }

    fn select(&self, selector: &str) -> Result<Vec<Unit>, String> {
        let (first, last) = range(selector)
            .ok_or_else(|| format!("`{selector}` is not a line selector; write `lines:N` or `lines:A-B`"))?;
        if first > last {
            return Err(format!("`{selector}` is reversed; write `lines:{last}-{first}`"));
        }
        let count = self.lines.len();
        if first == 0 || last > count {
            return Err(format!("`{selector}` is out of range; stay within `lines:1-{count}`"));
        }
        let units = (first..=last).map(|number| Unit::new(format!("line:{number}"), &self.lines[number - 1]));
        Ok(units.filter(|unit| !unit.text.is_empty()).collect())
    }

    fn selector_for(&self, location: &str) -> Option<String> {
        let selector = format!("lines:{}", location.strip_prefix("line:")?);
        (self.select(&selector).ok()?.first()?.location == location).then_some(selector)
    }
}

fn range(selector: &str) -> Option<(usize, usize)> {
    let number = |text: &str| text.parse().ok().filter(|_| is_number(text));
    let range = selector.strip_prefix("lines:")?;
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    Some((number(first)?, number(last)?))
}
