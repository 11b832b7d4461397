//! The body of an `.rsl` file.

use foldhash::HashMap;
use tracelock_core::Text;
use tracelock_core::suggest::one_of;

use super::packages::{Scope, clash, simplified};
use super::tokens::{Sort, Tokens};
use super::types::{Declared, Form, Member, Type, TypeId, Types};
use super::values::{self, Values};
use super::{Fault, Parsed};

const MAX_DEPTH: usize = 100;

struct Parser<'p, 'a> {
    tokens: Tokens<'a>,
    scope: Scope<'p>,
    types: &'p mut Types,
    /// The members or literals of the type that is being read, by their simplified names.
    names: HashMap<Text, Text>,
}

/// Stops at the first fault, since later declarations build on earlier ones.
pub(super) fn read(tokens: Tokens, scope: Scope, types: &mut Types) -> Parsed<()> {
    let mut parser = Parser { tokens, scope, types, names: HashMap::default() };
    while parser.tokens.sort != Sort::End {
        parser.declaration()?;
    }
    Ok(())
}

impl Parser<'_, '_> {
    fn declaration(&mut self) -> Parsed<()> {
        let form = match self.tokens.text {
            "checks" => return self.skip_checks(),
            "enum" => Form::Enum,
            "tuple" => Form::Tuple,
            "type" => Form::Record,
            "abstract" => Form::Abstract,
            "final" => Form::Final,
            _ => return Err(self.tokens.unexpected("`type`, `tuple`, `enum` or `checks`")),
        };
        self.tokens.advance();
        if matches!(form, Form::Abstract | Form::Final) {
            self.tokens.expect("type")?;
        }
        self.names.clear();
        let offset = self.tokens.offset;
        let name = self.described_name("the type's name")?;
        let mut declared = Declared {
            name: self.scope.own(&name),
            form,
            parent: None,
            members: Vec::new(),
            literals: Vec::new(),
            depth: 0,
        };
        self.names.clear();
        if declared.is_record() && self.tokens.accept("extends") {
            let id = self.types.find_record(self.scope, &self.tokens.name("a type")?)?;
            let parent = &self.types.all[id];
            self.names.extend(parent.members.iter().map(|member| (simplified(&member.name), member.name.clone())));
            (declared.parent, declared.members, declared.depth) = (Some(id), parent.members.clone(), parent.depth + 1);
        }
        self.tokens.expect("{")?;
        let id = self.types.add(declared, offset)?;
        while !self.tokens.accept("}") {
            match form {
                Form::Enum => {
                    self.described_name("a literal or `}`").map(|literal| self.types.all[id].literals.push(literal))?
                }
                Form::Tuple => self.tuple_member(id)?,
                _ if self.tokens.accept("freeze") => self.freeze(id)?,
                _ => self.record_member(id)?,
            }
        }
        match &self.types.all[id] {
            it if it.depth > MAX_DEPTH => {
                Err(Fault::new(offset, format!("{name} is nested more than {MAX_DEPTH} deep"), "flatten the types"))
            }
            it if !it.is_record() && it.members.is_empty() && it.literals.is_empty() => {
                Err(Fault::new(offset, format!("{name} is empty"), "fill it, or remove it"))
            }
            _ => Ok(()),
        }
    }

    /// The rules in it are for TRLC's own tool.
    fn skip_checks(&mut self) -> Parsed<()> {
        self.tokens.advance();
        self.types.find(self.scope, &self.tokens.name("a type")?)?;
        self.tokens.expect("{")?;
        if self.tokens.leave_block() { Ok(()) } else { Err(self.tokens.unexpected("`}`")) }
    }

    fn described_name(&mut self, wanted: &str) -> Parsed<Text> {
        let offset = self.tokens.offset;
        let name = self.tokens.identifier(wanted)?;
        if self.tokens.sort == Sort::String {
            self.tokens.advance();
        }
        self.names
            .insert(simplified(name), name.into())
            .map_or(Ok(name.into()), |earlier| Err(clash(name, &earlier, offset)))
    }

    fn member(&mut self) -> Parsed<Member> {
        let name = self.described_name("a field's name or `}`")?;
        let is_optional = self.tokens.accept("optional");
        Ok(Member { name, of: self.type_of_member()?, is_optional, bounds: None, separator: None, frozen: None })
    }

    fn type_of_member(&mut self) -> Parsed<Type> {
        if self.tokens.accept("[") {
            let mut union = Vec::new();
            while union.is_empty() || self.tokens.accept(",") {
                union.push(self.types.find_record(self.scope, &self.tokens.name("a record type")?)?);
            }
            return self.tokens.expect("]").map(|()| Type::Record(union.into()));
        }
        let name = self.tokens.name("a type")?;
        Ok(match name.parts[..] {
            ["Boolean"] => Type::Boolean,
            ["Integer"] => Type::Integer,
            ["Decimal"] => Type::Decimal,
            ["String"] => Type::String,
            ["Markup_String"] => Type::Markup,
            _ => match self.types.find(self.scope, &name)? {
                id if self.types.all[id].is_record() => Type::Record([id].into()),
                id if self.types.all[id].form == Form::Enum => Type::Enum(id),
                id => Type::Tuple(id),
            },
        })
    }

    fn tuple_member(&mut self, id: TypeId) -> Parsed<()> {
        let offset = self.tokens.offset;
        let separator = match !self.types.all[id].members.is_empty() && self.tokens.accept("separator") {
            true if matches!(self.tokens.text, "@" | ":" | ";") => Some(self.tokens.advance().into()),
            true => Some(self.tokens.identifier("`@`, `:`, `;` or a word")?.into()),
            false => None,
        };
        let member = Member { separator, ..self.member()? };
        let inner = if let Type::Tuple(inner) = member.of { Some(&self.types.all[inner]) } else { None };
        let (depth, earlier) = (inner.map_or(0, |inner| inner.depth + 1), &self.types.all[id].members);
        let (cause, fix) = if member.of == Type::Tuple(id) {
            ("a tuple cannot hold itself", "use a record type")
        } else if earlier.get(1).is_some_and(|second| second.separator.is_some() != member.separator.is_some()) {
            (
                "some fields of this tuple have a separator, and some have none",
                "put one between all of them, or remove all",
            )
        } else if member.is_optional && member.separator.is_none() {
            ("an optional field of a tuple needs a separator before it", "add `separator @`, or remove `optional`")
        } else if !member.is_optional && earlier.last().is_some_and(|last| last.is_optional) {
            ("this field follows an optional one", "make it `optional` too")
        } else {
            let tuple = &mut self.types.all[id];
            tuple.depth = tuple.depth.max(depth);
            tuple.members.push(member);
            return Ok(());
        };
        Err(Fault::new(offset, cause, fix))
    }

    fn record_member(&mut self, id: TypeId) -> Parsed<()> {
        let (offset, all) = (self.tokens.offset, &self.types.all);
        let mut ancestors = std::iter::successors(all[id].parent, |&id| all[id].parent);
        if let Some(last) = ancestors.find(|&id| all[id].form == Form::Final) {
            return Err(Fault::new(
                offset,
                format!("{} is final, so a type that extends it has no new fields", all[last].name),
                "remove the field, or `final`",
            ));
        }
        let mut member = self.member()?;
        if self.tokens.accept("[") {
            let least = self.bound()?;
            self.tokens.expect("..")?;
            member.bounds = Some((least, if self.tokens.accept("*") { usize::MAX } else { self.bound()? }));
            self.tokens.expect("]")?;
        }
        if member.bounds.is_some_and(|(least, most)| most < least) {
            return Err(Fault::new(
                offset,
                format!("the bounds of `{}` are the wrong way round", member.name),
                "write the lower one first",
            ));
        }
        self.types.all[id].members.push(member);
        Ok(())
    }

    fn bound(&mut self) -> Parsed<usize> {
        let digits = self.tokens.take(Sort::Integer, "a whole number")?;
        Ok(values::integer(digits).and_then(|bound| bound.try_into().ok()).unwrap_or(usize::MAX))
    }

    fn freeze(&mut self, id: TypeId) -> Parsed<()> {
        let (offset, name, declared) =
            (self.tokens.offset, self.tokens.identifier("a field's name")?, &self.types.all[id]);
        let unknown = || {
            Fault::new(
                offset,
                format!("`{name}` is not a field of {}", declared.name),
                one_of(name, declared.members.iter().map(|it| &it.name)),
            )
        };
        let position = declared.position_of(name).ok_or_else(unknown)?;
        if declared.members[position].frozen.is_some() {
            return Err(Fault::new(offset, format!("`{name}` is frozen already"), "remove one `freeze`"));
        }
        self.tokens.expect("=")?;
        let frozen = Values::read(&mut self.tokens, self.scope, self.types, &declared.members[position])?;
        self.types.all[id].members[position].frozen = Some(frozen);
        Ok(())
    }
}
