//! The log inside the report that Bazel generates for a test that wrote none.

use crate::lines::Lines;
use crate::rust::{Binary, Console};
use crate::xml::{Fault, Xml};

const OPENING: &str = "Generated test.log";

pub struct Log {
    pub is_generated: bool,
    /// Rust's test binaries write no JUnit, but their output names each test.
    pub rust_binaries: Vec<Binary>,
    /// It has libtest's totals, and they count no pass. That much can be told of terse output too.
    pub passed_nothing: bool,
}

impl Log {
    /// Reads a `system-out` element to its end.
    pub fn read(xml: &mut Xml) -> Result<Box<Self>, Fault> {
        let (mut lines, mut console, mut is_generated) = (Lines::default(), Console::default(), None);
        let mut passed_nothing = None;
        let mut each = |line: &str| match is_generated {
            None if line.trim().is_empty() => {}
            None => is_generated = Some(line.trim_start().starts_with(OPENING)),
            Some(true) => {
                if let Some(totals) = line.strip_prefix("test result: ") {
                    *passed_nothing.get_or_insert(true) &= totals.contains(". 0 passed;");
                }
                console.line(line);
            }
            Some(false) => {}
        };
        xml.content(|bytes, _| lines.push(bytes, &mut each))?;
        lines.finish(each);
        // Output that cannot be read as libtest's leaves Bazel's own verdict to stand for the target.
        Ok(Box::new(Self {
            is_generated: is_generated == Some(true),
            passed_nothing: passed_nothing == Some(true),
            rust_binaries: console.finish().unwrap_or_default(),
        }))
    }
}
