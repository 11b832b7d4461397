//! The body of a `.trlc` file.

use tracelock_core::Text;
use tracelock_core::suggest::one_of;

use super::packages::Scope;
use super::tokens::{Sort, Tokens};
use super::types::{Declared, Form, TypeId, Types};
use super::values::{Valued, Values};
use super::{Fault, Parsed, strings};

const MAX_SECTION_DEPTH: usize = 100;

pub(super) struct Record {
    pub id: Text,
    pub of: TypeId,
    pub offset: u32,
    pub sections: Vec<Text>,
    /// One for each member of its type.
    pub values: Vec<Option<Valued>>,
}

#[derive(Default)]
pub(super) struct Read {
    pub records: Vec<Record>,
    pub faults: Vec<Fault>,
    pub is_cut_short: bool,
}

struct Parser<'p, 'a> {
    tokens: Tokens<'a>,
    scope: Scope<'p>,
    types: &'p Types,
    sections: Vec<Text>,
    read: Read,
}

/// Goes on behind a record that has a fault, but not behind a fault between records.
pub(super) fn read(tokens: Tokens, scope: Scope, types: &Types) -> Read {
    let mut parser = Parser { tokens, scope, types, sections: Vec::new(), read: Read::default() };
    if let Err(fault) = parser.entries() {
        parser.read.faults.push(fault);
        parser.read.is_cut_short = true;
    }
    parser.read
}

impl Parser<'_, '_> {
    fn entries(&mut self) -> Parsed<()> {
        while self.tokens.sort != Sort::End || !self.sections.is_empty() {
            if let Some(title) = self.sections.last().filter(|_| self.tokens.sort == Sort::End) {
                return Err(Fault::new(
                    self.tokens.offset,
                    format!("the section \"{title}\" is not closed"),
                    "write `}` where it ends",
                ));
            } else if self.sections.len() > MAX_SECTION_DEPTH {
                return Err(Fault::new(
                    self.tokens.offset,
                    format!("sections are nested more than {MAX_SECTION_DEPTH} deep"),
                    "flatten them",
                ));
            } else if self.tokens.accept("section") {
                self.sections.push(strings::value(self.tokens.take(Sort::String, "the section's title")?).into());
                self.tokens.expect("{")?;
            } else if !self.sections.is_empty() && self.tokens.accept("}") {
                self.sections.pop();
            } else {
                self.record()?;
            }
        }
        Ok(())
    }

    fn record(&mut self) -> Parsed<()> {
        let type_name = self.tokens.name(if self.sections.is_empty() {
            "a record or `section`"
        } else {
            "a record, `section` or `}`"
        })?;
        let (offset, id) = (self.tokens.offset, self.scope.own(self.tokens.identifier("the record's name")?));
        self.tokens.expect("{")?;
        let read = self.types.find_record(self.scope, &type_name).and_then(|of| {
            let declared = &self.types.all[of];
            if declared.form == Form::Abstract {
                return Err(Fault::new(
                    type_name.offset,
                    format!("{} is abstract, and has no records", declared.name),
                    "use a type that extends it",
                ));
            }
            let mut record =
                Record { id, of, offset, sections: self.sections.clone(), values: vec![None; declared.members.len()] };
            let read = self.fields(declared, &mut record);
            self.read.records.push(record);
            read
        });
        let Err(fault) = read else { return Ok(()) };
        // If its `}` is what is missing, the next record goes with it.
        self.read.is_cut_short = true;
        if !self.tokens.leave_block() {
            return Err(fault);
        }
        self.read.faults.push(fault);
        Ok(())
    }

    fn fields(&mut self, declared: &Declared, record: &mut Record) -> Parsed<()> {
        while !self.tokens.accept("}") {
            let (offset, name) = (self.tokens.offset, self.tokens.identifier("a field's name or `}`")?);
            let (cause, fix) = match declared.position_of(name) {
                None if self.tokens.text != "=" => {
                    (format!("{} is not closed", record.id), "write `}` before this".into())
                }
                None => (
                    format!("`{name}` is not a field of {}", declared.name),
                    one_of(name, declared.members.iter().map(|it| &it.name)),
                ),
                Some(at) if declared.members[at].frozen.is_some() => {
                    (format!("`{name}` is frozen in {}", declared.name), "remove it here".into())
                }
                Some(at) if record.values[at].is_some() => {
                    (format!("{} sets `{name}` twice", record.id), "keep one".into())
                }
                Some(at) => {
                    self.tokens.expect("=")?;
                    record.values[at] =
                        Some(Values::read(&mut self.tokens, self.scope, self.types, &declared.members[at])?);
                    continue;
                }
            };
            return Err(Fault::new(offset, cause, fix));
        }
        for (member, value) in declared.members.iter().zip(&mut record.values).filter(|(_, value)| value.is_none()) {
            // What is frozen was written in another file, so it takes the record's place.
            *value = member.frozen.clone().map(|mut frozen| {
                frozen.references.iter_mut().for_each(|reference| reference.offset = record.offset);
                Valued { offset: record.offset, ..frozen }
            });
            if value.is_none() && !member.is_optional {
                let fault = Fault::new(
                    record.offset,
                    format!("{} has no `{}`", record.id, member.name),
                    format!("set it; each {} needs one", declared.name),
                );
                self.read.faults.push(fault);
            }
        }
        Ok(())
    }
}
