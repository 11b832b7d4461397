//! libtest's output, read while the tests run.

use super::{Binary, Console};
use crate::lines::Lines;

#[derive(Default)]
pub struct LiveOutput {
    lines: Lines,
    console: Console,
}

impl LiveOutput {
    pub fn push(&mut self, bytes: &[u8]) {
        self.lines.push(bytes, |line| self.console.line(line));
    }

    /// No binary if none began to run tests, and an error if the output cannot be trusted.
    pub fn finish(mut self) -> Result<Vec<Binary>, String> {
        self.lines.finish(|line| self.console.line(line));
        self.console.binaries().map_err(|error| error.describe("the output"))
    }
}
