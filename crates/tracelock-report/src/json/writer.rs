//! JSON whose long lists are rendered in parallel and streamed.

use std::io;

use rayon::prelude::*;
use serde::Serialize;

use super::serializer::Json;
use crate::Sink;

/// Writes `value` and a line break.
pub fn write(out: &mut Sink, value: &impl Serialize) -> io::Result<()> {
    let mut bytes = render(0, value)?;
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
        self.out.write_all(&render(1, value)?)
    }

    /// Leaves the field out if the list is empty.
    pub fn list(&mut self, name: &str, items: &[impl Serialize]) -> io::Result<()> {
        if items.is_empty() { Ok(()) } else { self.field(name, &items) }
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
        let mut json = Json { bytes: Vec::with_capacity(1 << 15), depth: depth + 1 };
        for item in chunk {
            json.bytes.push(b',');
            json.new_line();
            row(item).serialize(&mut json)?;
        }
        Ok(json.bytes)
    };
    // One wave is written while the next is rendered.
    let mut ready: Vec<Vec<u8>> = Vec::new();
    for (index, wave) in items.chunks(CHUNK * 32 * rayon::current_num_threads()).enumerate() {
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
    write!(out, "\n{:1$}]", "", 2 * depth)
}

fn render(depth: usize, value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut json = Json { bytes: Vec::new(), depth };
    value.serialize(&mut json)?;
    Ok(json.bytes)
}
