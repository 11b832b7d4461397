use std::io::{self, Write};

pub fn row(out: &mut dyn Write, fields: &[&str]) -> io::Result<()> {
    out.write_all((tracelock_core::text::tab_separated(fields) + "\n").as_bytes())
}
