//! TRLC: types in `*.rsl` files and records in `*.trlc` files.
//!
//! A value can only be read with its type at hand, so the order is: preambles, types, records, references.

mod declarations;
mod lower;
mod named;
mod packages;
mod records;
mod references;
mod roles;
mod strings;
mod tokens;
mod types;
mod values;

pub(crate) use named::Named;
use packages::{Packages, Preamble, Scope};
use rayon::prelude::*;
use records::Record;
use roles::Roles;
use tracelock_core::findings::{Rule, shape};
use tracelock_core::source::SourceFile;
use tracelock_input::tree::Node;
use types::Types;

use crate::{Part, Reader};

pub(crate) fn is_trlc(path: &str) -> bool {
    [".rsl", ".trlc", MARKDOWN_SUFFIX].iter().any(|suffix| path.ends_with(suffix))
}

const MARKDOWN_SUFFIX: &str = ".trlc.md";

struct Fault {
    rule: &'static Rule,
    offset: u32,
    cause: String,
    fix: String,
}

type Parsed<T> = Result<T, Fault>;

impl Fault {
    fn new(offset: u32, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { rule: &shape::RULE, offset, cause: cause.into(), fix: fix.into() }
    }

    fn under(mut self, rule: &'static Rule) -> Self {
        self.rule = rule;
        self
    }
}

struct File<'a> {
    index: u32,
    source: &'a SourceFile,
    part: &'a mut Part,
    preamble: Preamble<'a>,
    records: Vec<Record>,
    /// Some of its records may not have been read.
    is_cut_short: bool,
}

impl File<'_> {
    fn has_types(&self) -> bool {
        self.source.path.ends_with(".rsl")
    }

    fn report(&mut self, faults: impl IntoIterator<Item = Fault>) {
        report(self.source, self.part, faults);
    }
}

fn report(source: &SourceFile, part: &mut Part, faults: impl IntoIterator<Item = Fault>) {
    let finding = |fault: Fault| fault.rule.raise(fault.cause, fault.fix).at(source.place(fault.offset));
    part.findings.extend(faults.into_iter().map(finding));
}

/// Fills in the parts that are TRLC files. `settings` is the table `[trlc]`, and `reader` is of its file.
pub(crate) fn read(parts: &mut [(SourceFile, Part)], settings: Option<Node>, reader: &mut Reader) -> Option<Named> {
    let (mut files, mut is_whole) = (Vec::new(), true);
    for ((source, part), index) in parts.iter_mut().zip(0..).filter(|((source, _), _)| is_trlc(&source.path)) {
        let preamble = match source.path.ends_with(MARKDOWN_SUFFIX) {
            true => Err(Fault::new(0, "TRLC's Markdown spelling is not read", "write the records in a `.trlc` file")),
            false => Preamble::read(&source.text),
        };
        match preamble {
            _ if !part.findings.is_empty() => is_whole = false,
            Ok(preamble) => {
                files.push(File { index, source, part, preamble, records: Vec::new(), is_cut_short: false })
            }
            Err(fault) => {
                report(source, part, [fault]);
                is_whole = false;
            }
        }
    }
    // A stage that follows a failed one would mostly find what the first faults cause.
    let is_sound = |files: &[File]| files.iter().all(|file| file.part.findings.is_empty());
    if !is_whole || (files.is_empty() && settings.is_none()) {
        return None;
    }
    let packages = Packages::declare(&mut files);
    let mut types = Types::default();
    for position in packages::in_import_order(&mut files) {
        if is_sound(&files) {
            let Preamble { body, .. } = files[position].preamble;
            let read = declarations::read(body, Scope::new(&packages, &files[position].preamble), &mut types);
            files[position].report(read.err());
        }
    }
    if !is_sound(&files) {
        return None;
    }
    let paths: Vec<&str> = files.iter().map(|file| &*file.source.path).collect();
    let roles = Roles::read(settings, &types, &paths, reader);
    files.par_iter_mut().filter(|file| !file.has_types()).for_each(|file| {
        let read = records::read(file.preamble.body, Scope::new(&packages, &file.preamble), &types);
        (file.records, file.is_cut_short) = (read.records, read.is_cut_short);
        file.report(read.faults);
    });
    references::resolve(&mut files, &types);
    let is_sound = is_sound(&files) && reader.findings.is_empty();
    lower::lower(&mut files, &types, &roles, is_sound);
    Some(Named {
        levels: roles.levels.all().cloned().collect(),
        configurations: roles.configurations.all().cloned().collect(),
    })
}
