//! JSON with an indent of two and only ASCII, whose long lists are rendered in parallel and streamed.

use std::io::{self, Write};

use rayon::prelude::*;
use serde::Serialize;
use serde_json::ser::Formatter;

use crate::Sink;

/// Writes `value` and a line break.
pub fn write(out: &mut Sink, value: &impl Serialize) -> io::Result<()> {
    let mut bytes = render(Vec::new(), 0, value)?;
    bytes.push(b'\n');
    out.write_all(&bytes)
}

/// Writes a list of `items`, each as `row` makes it, and a line break.
pub fn write_rows<T: Sync, R: Serialize>(out: &mut Sink, items: &[T], row: impl Fn(&T) -> R + Sync) -> io::Result<()> {
    rows(out, 0, items, row)?;
    out.write_all(b"\n")
}

/// A top-level object that is written a field at a time.
pub struct Object<'o> {
    out: &'o mut Sink,
    opening: &'static str,
}

impl<'o> Object<'o> {
    pub fn new(out: &'o mut Sink) -> Self {
        Self { out, opening: "{" }
    }

    fn key(&mut self, name: &str) -> io::Result<()> {
        write!(self.out, "{}\n  \"{name}\": ", std::mem::replace(&mut self.opening, ","))
    }

    pub fn field(&mut self, name: &str, value: &impl Serialize) -> io::Result<()> {
        self.key(name)?;
        self.out.write_all(&render(Vec::new(), 1, value)?)
    }

    pub fn rows<T: Sync, R: Serialize>(
        &mut self,
        name: &str,
        items: &[T],
        row: impl Fn(&T) -> R + Sync,
    ) -> io::Result<()> {
        self.key(name)?;
        rows(self.out, 1, items, row)
    }

    pub fn finish(self) -> io::Result<()> {
        self.out.write_all(b"\n}\n")
    }
}

fn rows<T: Sync, R: Serialize>(
    out: &mut Sink,
    depth: usize,
    items: &[T],
    row: impl Fn(&T) -> R + Sync,
) -> io::Result<()> {
    const CHUNK: usize = 64;
    if items.is_empty() {
        return out.write_all(b"[]");
    }
    let render_chunk = |chunk: &[T]| {
        chunk.iter().try_fold(Vec::with_capacity(1 << 15), |mut bytes, item| {
            bytes.push(b',');
            new_line(&mut bytes, depth + 1)?;
            render(bytes, depth + 1, &row(item))
        })
    };
    // One wave is written while the next is rendered.
    let mut ready: Vec<Vec<u8>> = Vec::new();
    for (index, wave) in items.chunks(CHUNK * 8 * rayon::current_num_threads()).enumerate() {
        let (written, rendered) = rayon::join(
            || ready.iter().try_for_each(|bytes| out.write_all(bytes)),
            || wave.par_chunks(CHUNK).map(render_chunk).collect::<io::Result<Vec<_>>>(),
        );
        ready = written.and(rendered)?;
        if index == 0 {
            ready[0][0] = b'[';
        }
    }
    ready.iter().try_for_each(|bytes| out.write_all(bytes))?;
    new_line(out, depth)?;
    out.write_all(b"]")
}

fn render(bytes: Vec<u8>, depth: usize, value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut serializer = serde_json::Serializer::with_formatter(bytes, Layout { depth, is_empty: false });
    value.serialize(&mut serializer)?;
    Ok(serializer.into_inner())
}

fn new_line<W: Write + ?Sized>(out: &mut W, depth: usize) -> io::Result<()> {
    const BREAK: &[u8] = b"\n                ";
    match BREAK.get(..1 + 2 * depth) {
        Some(bytes) => out.write_all(bytes),
        None => write!(out, "\n{:1$}", "", 2 * depth),
    }
}

/// serde_json's pretty printer can neither start at a depth nor escape non-ASCII text.
struct Layout {
    depth: usize,
    is_empty: bool,
}

impl Layout {
    fn open<W: Write + ?Sized>(&mut self, out: &mut W, bracket: u8) -> io::Result<()> {
        (self.depth, self.is_empty) = (self.depth + 1, true);
        out.write_all(&[bracket])
    }

    fn close<W: Write + ?Sized>(&mut self, out: &mut W, bracket: u8) -> io::Result<()> {
        self.depth -= 1;
        if !std::mem::take(&mut self.is_empty) {
            new_line(out, self.depth)?;
        }
        out.write_all(&[bracket])
    }
}

impl Formatter for Layout {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b'[')
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b']')
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b'{')
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b'}')
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.is_empty = false;
        if !first {
            out.write_all(b",")?;
        }
        new_line(out, self.depth)
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.begin_array_value(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, text: &str) -> io::Result<()> {
        if text.is_ascii() {
            return out.write_all(text.as_bytes());
        }
        text.encode_utf16()
            .try_for_each(|unit| if unit < 0x80 { out.write_all(&[unit as u8]) } else { write!(out, "\\u{unit:04x}") })
    }
}
