use std::io::{self, Write};

/// Writes one line. An empty field is `-`; tabs, line breaks, backslashes and control characters are escaped.
pub fn row(out: &mut dyn Write, fields: &[&str]) -> io::Result<()> {
    let needs_escape = |c: char| c == '\\' || c.is_control();
    for (index, field) in fields.iter().enumerate() {
        out.write_all(if index == 0 { b"" } else { b"\t" })?;
        match *field {
            "" => out.write_all(b"-")?,
            text if !text.contains(needs_escape) => out.write_all(text.as_bytes())?,
            text => text.chars().try_for_each(|c| {
                if needs_escape(c) { write!(out, "{}", c.escape_default()) } else { write!(out, "{c}") }
            })?,
        }
    }
    out.write_all(b"\n")
}
