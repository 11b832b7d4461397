//! The types that `.rsl` files declare.

use foldhash::HashMap;
use tracelock_core::findings::dangling_reference;
use tracelock_core::{Text, suggest};

use super::packages::{Scope, clash, simplified};
use super::tokens::Name;
use super::values::Valued;
use super::{Fault, Parsed};

/// A position in [`Types::all`].
pub(super) type TypeId = usize;

#[derive(Clone, PartialEq)]
pub(super) enum Type {
    Boolean,
    Integer,
    Decimal,
    String,
    /// A string that can refer to records.
    Markup,
    Enum(TypeId),
    Tuple(TypeId),
    /// A reference to a record of one of these types.
    Record(std::sync::Arc<[TypeId]>),
}

#[derive(Clone)]
pub(super) struct Member {
    pub name: Text,
    pub of: Type,
    pub is_optional: bool,
    /// The least and the most items, if it is an array.
    pub bounds: Option<(usize, usize)>,
    /// What stands before it in a tuple.
    pub separator: Option<Text>,
    pub frozen: Option<Valued>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Enum,
    Tuple,
    Record,
    Abstract,
    Final,
}

pub(super) struct Declared {
    /// With its package.
    pub name: Text,
    pub form: Form,
    pub parent: Option<TypeId>,
    /// With those of its ancestors, which come first.
    pub members: Vec<Member>,
    pub literals: Vec<Text>,
    /// How many tuples or ancestors lie within it, one in the other.
    pub depth: usize,
}

impl Declared {
    pub fn is_record(&self) -> bool {
        !matches!(self.form, Form::Enum | Form::Tuple)
    }

    pub fn position_of(&self, member: &str) -> Option<usize> {
        self.members.iter().position(|it| it.name == member)
    }
}

#[derive(Default)]
pub(super) struct Types {
    pub all: Vec<Declared>,
    by_name: HashMap<Text, TypeId>,
    by_simplified_name: HashMap<Text, TypeId>,
}

impl Types {
    pub fn add(&mut self, declared: Declared, offset: u32) -> Parsed<TypeId> {
        let id = self.all.len();
        if let Some(earlier) = self.by_simplified_name.insert(simplified(&declared.name), id) {
            return Err(clash(&declared.name, &self.all[earlier].name, offset));
        }
        self.by_name.insert(declared.name.clone(), id);
        self.all.push(declared);
        Ok(id)
    }

    pub fn named(&self, full_name: &str) -> Option<TypeId> {
        self.by_name.get(full_name).copied()
    }

    pub fn find(&self, scope: Scope, Name { parts, offset }: &Name) -> Parsed<TypeId> {
        let name = scope.qualify(parts, *offset)?;
        self.named(&name).ok_or_else(|| {
            let names = || self.all.iter().map(|it| it.name.as_str());
            let elsewhere = names().find(|other| other.rsplit('.').next() == parts.last().copied());
            let similar = elsewhere.or_else(|| suggest::closest(&name, names()));
            let fix = similar
                .map_or("declare it in an `.rsl` file, above its first use".into(), |it| format!("did you mean {it}?"));
            Fault::new(*offset, format!("there is no type {name}"), fix).under(&dangling_reference::RULE)
        })
    }

    pub fn find_record(&self, scope: Scope, name: &Name) -> Parsed<TypeId> {
        let id = self.find(scope, name)?;
        let refuse = || {
            Fault::new(
                name.offset,
                format!("{} is not a record type", self.all[id].name),
                "name one that is declared with `type`",
            )
        };
        if self.all[id].is_record() { Ok(id) } else { Err(refuse()) }
    }

    /// Whether `id` is one of `wanted`, or extends one.
    pub fn is_one_of(&self, id: TypeId, wanted: &[TypeId]) -> bool {
        std::iter::successors(Some(id), |&id| self.all[id].parent).any(|id| wanted.contains(&id))
    }
}
