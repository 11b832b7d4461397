//! Users' text in XML.

use std::fmt::{Display, Formatter, Result, Write};

/// The content of an element.
pub struct Content<'t>(pub &'t str);

/// The value of an attribute, where a parser would turn a plain tab or line break into a space.
pub struct Value<'t>(pub &'t str);

impl Display for Content<'_> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        self.0.chars().try_for_each(|c| if matches!(c, '\t' | '\n') { out.write_char(c) } else { escape(c, out) })
    }
}

impl Display for Value<'_> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        self.0.chars().try_for_each(|c| escape(c, out))
    }
}

fn escape(c: char, out: &mut Formatter) -> Result {
    match c {
        '&' => out.write_str("&amp;"),
        '<' => out.write_str("&lt;"),
        '>' => out.write_str("&gt;"),
        '"' => out.write_str("&quot;"),
        '\t' | '\n' | '\r' => write!(out, "&#{};", u32::from(c)),
        '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => write!(out, "#x{:02X}", u32::from(c)),
        _ => out.write_char(c),
    }
}
