//! The value of a field, read by its declared type.

use std::sync::Arc;

use serde_json::Value;
use tracelock_core::Text;
use tracelock_core::suggest::one_of;
use tracelock_core::text::counted;

use super::packages::Scope;
use super::tokens::{Name, Sort, Tokens};
use super::types::{Declared, Member, Type, TypeId, Types};
use super::{Fault, Parsed, strings};

#[derive(Clone)]
pub(super) struct Valued {
    pub value: Value,
    pub offset: u32,
    pub references: Vec<Reference>,
}

#[derive(Clone)]
pub(super) struct Reference {
    pub id: Text,
    pub offset: u32,
    /// `None` for one within a text, which may name any record.
    pub wanted: Option<Arc<[TypeId]>>,
    /// The 2 of `Name@2`.
    pub version: Option<Box<str>>,
    /// The type of the record that it names, once that is found.
    pub found: Option<TypeId>,
}

pub(super) struct Values<'v, 'a> {
    tokens: &'v mut Tokens<'a>,
    scope: Scope<'v>,
    types: &'v Types,
    references: Vec<Reference>,
}

/// `None` if it is too large.
pub(super) fn integer(token: &str) -> Option<i128> {
    let radix =
        [("0x", 16), ("0b", 2)].into_iter().find_map(|(prefix, radix)| Some((token.strip_prefix(prefix)?, radix)));
    let (digits, radix) = radix.unwrap_or((token, 10));
    i128::from_str_radix(&digits.chars().filter(|&c| c != '_').collect::<Text>(), radix).ok()
}

/// A scalar as the user would write it in a setting.
pub(super) fn as_text(value: &Value) -> Text {
    value.as_str().map_or_else(|| value.to_string().into(), Text::from)
}

impl<'v, 'a> Values<'v, 'a> {
    pub fn read(tokens: &'v mut Tokens<'a>, scope: Scope<'v>, types: &'v Types, member: &Member) -> Parsed<Valued> {
        let offset = tokens.offset;
        let mut values = Self { tokens, scope, types, references: Vec::new() };
        let value = match member.bounds {
            Some(bounds) => values.array(member, bounds)?,
            None => values.single(&member.of)?,
        };
        Ok(Valued { value, offset, references: values.references })
    }

    fn array(&mut self, member: &Member, (least, most): (usize, usize)) -> Parsed<Value> {
        let (offset, mut items) = (self.tokens.offset, Vec::new());
        self.tokens.expect("[")?;
        while !self.tokens.accept("]") {
            items.push(self.single(&member.of)?);
            if !self.tokens.accept(",") && self.tokens.text != "]" {
                return Err(self.tokens.unexpected("`,` or `]`"));
            }
        }
        let fix = match items.len() {
            count if count < least => format!("give it at least {least}"),
            count if count > most => format!("give it at most {most}"),
            _ => return Ok(items.into()),
        };
        Err(Fault::new(offset, format!("`{}` has {}", member.name, counted(items.len(), "item")), fix))
    }

    fn single(&mut self, of: &Type) -> Parsed<Value> {
        match of {
            Type::Boolean if matches!(self.tokens.text, "true" | "false") => {
                Ok((self.tokens.advance() == "true").into())
            }
            Type::Boolean => Err(self.tokens.unexpected("`true` or `false`")),
            Type::Integer | Type::Decimal => self.number(*of == Type::Integer),
            Type::String | Type::Markup => {
                let (offset, token) = (self.tokens.offset, self.tokens.take(Sort::String, "a string")?);
                if *of == Type::Markup {
                    self.markup(token, offset)?;
                }
                Ok(strings::value(token).into())
            }
            Type::Enum(id) => self.literal(&self.types.all[*id]),
            Type::Tuple(id) => self.tuple(&self.types.all[*id]),
            Type::Record(wanted) => {
                let name = self.tokens.name("a record's name")?;
                self.refer(&name, Some(wanted.clone())).map(|id| id.as_str().into())
            }
        }
    }

    /// One that JSON's numbers cannot hold exactly stays text.
    fn number(&mut self, is_whole: bool) -> Parsed<Value> {
        let sign =
            if matches!(self.tokens.text, "+" | "-") { self.tokens.advance().trim_start_matches('+') } else { "" };
        let (sort, wanted) =
            if is_whole { (Sort::Integer, "a whole number") } else { (Sort::Decimal, "a number with a decimal point") };
        let token = self.tokens.take(sort, wanted)?;
        let written = || [sign, token].concat().replace('_', "");
        let exact = match is_whole {
            true => integer(token).and_then(|it| serde_json::Number::from_i128(if sign.is_empty() { it } else { -it })),
            false => written()
                .parse()
                .ok()
                .filter(|_| token.len() <= f64::DIGITS as usize + 1)
                .and_then(serde_json::Number::from_f64),
        };
        Ok(exact.map_or_else(|| written().into(), Value::Number))
    }

    fn refer(&mut self, name: &Name, wanted: Option<Arc<[TypeId]>>) -> Parsed<Text> {
        let id = self.scope.qualify(&name.parts, name.offset)?;
        self.references.push(Reference { id: id.clone(), offset: name.offset, wanted, version: None, found: None });
        Ok(id)
    }

    /// Collects what `[[A, B]]` refers to in the string `token`, which stands at `offset`.
    fn markup(&mut self, token: &str, offset: u32) -> Parsed<()> {
        const FIX: &str =
            "in this field `[[` and `]]` enclose names of records; in other text, put a space between the brackets";
        let mut rest = token;
        while rest.contains(['[', ']']) {
            let at = |position: usize| offset + (token.len() - rest.len() + position) as u32;
            let (open, close) = match (rest.find("[["), rest.find("]]")) {
                (None, None) => break,
                (Some(open), Some(close)) if open < close => (open, close),
                (open, close) => {
                    return Err(Fault::new(at(close.or(open).unwrap_or(0)), "these brackets have no counterpart", FIX));
                }
            };
            let mut names = Tokens::new(&rest[open + 2..close]);
            loop {
                let name = names.name("").ok().filter(|_| names.sort == Sort::End || names.text == ",");
                let name = name.ok_or_else(|| Fault::new(at(open), "this is not a list of records", FIX))?;
                self.refer(&Name { offset: at(open + 2) + name.offset, ..name }, None)?;
                if !names.accept(",") {
                    break;
                }
            }
            rest = &rest[close + 2..];
        }
        Ok(())
    }

    fn literal(&mut self, of: &Declared) -> Parsed<Value> {
        let spelt = |literal: &Text| format!("{}.{literal}", of.name);
        let name = self
            .tokens
            .name("")
            .map_err(|_| self.tokens.unexpected(&format!("a value such as {}", spelt(&of.literals[0]))))?;
        let (path, literal) = (&name.parts[..name.parts.len() - 1], name.parts[name.parts.len() - 1]);
        let known = of.literals.iter().find(|known| *known == literal);
        if known.is_some() && !path.is_empty() && self.scope.qualify(path, name.offset)? == of.name {
            return Ok(literal.into());
        }
        let fix = known.map_or_else(|| one_of(literal, &of.literals), |known| format!("write {}", spelt(known)));
        Err(Fault::new(name.offset, format!("`{}` is not a value of {}", name.parts.join("."), of.name), fix))
    }

    fn tuple(&mut self, of: &Declared) -> Parsed<Value> {
        let has_brackets = of.members.iter().all(|member| member.separator.is_none());
        let (first_reference, mut fields, mut has_ended) = (self.references.len(), serde_json::Map::new(), false);
        for (position, member) in of.members.iter().enumerate() {
            match &member.separator {
                Some(separator) if member.is_optional => has_ended = has_ended || !self.tokens.accept(separator),
                Some(separator) => self.tokens.expect(separator)?,
                None if has_brackets => self.tokens.expect(if position == 0 { "(" } else { "," })?,
                None => {}
            }
            let value = if has_ended { Value::Null } else { self.single(&member.of)? };
            let is_version = member.name == "version" || member.separator.as_deref() == Some("@");
            if is_version && (value.is_number() || value.is_string()) && !matches!(member.of, Type::Record(_)) {
                self.references[first_reference..]
                    .iter_mut()
                    .for_each(|it| it.version = Some(as_text(&value).as_str().into()));
            }
            fields.insert(member.name.as_str().into(), value);
        }
        if has_brackets {
            self.tokens.expect(")")?;
        }
        Ok(fields.into())
    }
}
