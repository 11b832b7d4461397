//! Splits a stream into lines of bounded length, so that a flood of output does not stay in memory.

use std::io::{self, Read};

use tracelock_input::text;

use crate::observation::without_colour;

/// A longer line keeps this much of its start, and as much of its end.
const KEPT: usize = 32 * 1024;

#[derive(Default)]
pub struct Lines {
    unfinished: Vec<u8>,
}

impl Lines {
    /// Calls `each` with every line of a file, without colour codes and the line break.
    pub fn read(bytes: impl Read, mut each: impl FnMut(&str)) -> io::Result<()> {
        let (mut bytes, mut lines, mut buffer) = (text::decoding(bytes), Self::default(), vec![0; 2 * KEPT]);
        loop {
            match bytes.read(&mut buffer)? {
                0 => break,
                count => lines.push(&buffer[..count], &mut each),
            }
        }
        lines.finish(each);
        Ok(())
    }

    pub fn push(&mut self, mut bytes: &[u8], mut each: impl FnMut(&str)) {
        while let Some(end) = memchr::memchr(b'\n', bytes) {
            if self.unfinished.is_empty() {
                hand_over(&bytes[..end], &mut each);
            } else {
                self.unfinished.extend_from_slice(&bytes[..end]);
                hand_over(&std::mem::take(&mut self.unfinished), &mut each);
            }
            bytes = &bytes[end + 1..];
        }
        self.unfinished.extend_from_slice(bytes);
        if self.unfinished.len() > 4 * KEPT {
            self.unfinished.drain(KEPT..self.unfinished.len() - KEPT);
        }
    }

    pub fn finish(self, mut each: impl FnMut(&str)) {
        if !self.unfinished.is_empty() {
            hand_over(&self.unfinished, &mut each);
        }
    }
}

/// Tests may print any bytes.
fn hand_over(line: &[u8], each: &mut impl FnMut(&str)) {
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    each(&without_colour(&str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Into::into)));
}
