//! What `cargo test` prints.

use tracelock_input::files::Origin;

use super::{Format, Input};
use crate::collector::Collector;
use crate::error::ReadError;
use crate::lines::Lines;
use crate::observation::without_colour;
use crate::probe::Probe;
use crate::rust::{self, Console, Traces};

pub struct Libtest;

impl Format for Libtest {
    fn name(&self) -> &'static str {
        "libtest"
    }

    fn suffixes(&self) -> &'static [&'static str] {
        &[".libtest.txt", ".libtest"]
    }

    fn recognises(&self, probe: &Probe) -> bool {
        let is_cargos = |line: &str| {
            let line = without_colour(line);
            Console::announcement(&line).is_some()
                || ["Compiling ", "Finished `"].iter().any(|start| line.trim_start().starts_with(start))
        };
        probe.has_suffix_of(self)
            || (probe.file.origin != Origin::Directory && probe.root.is_none() && probe.head.lines().any(is_cargos))
    }

    fn read(&self, input: Input, out: &mut Collector) -> Result<(), ReadError> {
        let mut console = Console::default();
        Lines::read(input.bytes, |line| console.line(line))?;
        let traces = Traces::beside(&input.file.path)?;
        rust::add_binaries(out, console.finish()?, &traces);
        Ok(())
    }
}
