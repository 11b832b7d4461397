//! What the code of a scope refers to.

use super::effects::{self, Effect};
use super::facts::{Role, Use};
use super::resolve::{Resolved, Target};
use super::{At, Index};

pub struct Reference<'a> {
    pub line: u32,
    pub manner: Manner,
    /// For a call that gets a module, that module.
    pub resolved: Resolved<'a>,
    pub effect: Option<Effect<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Import,
    StarImport,
    Base,
    /// The use at this index of the scope's.
    Use(usize),
}

impl Reference<'_> {
    /// The modules of which any name may be taken.
    pub fn whole_modules(&self) -> impl Iterator<Item = usize> {
        self.resolved.modules().filter(|_| self.manner != Manner::Import)
    }
}

impl<'a> Index<'a> {
    /// Worked out on first use, which for the body of a test seldom comes.
    pub fn references(&self, at: At) -> &[Reference<'a>] {
        self.files[at.file].references[at.scope].get_or_init(|| {
            let imports = self[at].imports.iter().map(|import| {
                let member = import.member.filter(|member| *member != "*");
                let manner = if member == import.member { Manner::Import } else { Manner::StarImport };
                let resolved = self.resolve_import(at.file, &import.module, member.as_slice());
                Reference { line: import.line, manner, resolved, effect: None }
            });
            let uses = self[at].uses.iter().enumerate().map(|(position, used)| self.reference(at, position, used));
            imports.chain(uses).collect()
        })
    }

    /// The effects in a scope, each with its line and the name that has it.
    pub fn effects(&self, at: At) -> impl Iterator<Item = (&Effect<'a>, &Use<'a>)> {
        self.references(at).iter().filter_map(move |reference| match (&reference.effect, reference.manner) {
            (Some(effect), Manner::Use(position)) => Some((effect, &self[at].uses[position])),
            _ => None,
        })
    }

    fn reference(&self, at: At, position: usize, used: &Use<'a>) -> Reference<'a> {
        let mut resolved = self.resolve(at, &used.name);
        if let Role::Base = used.role {
            return Reference { line: used.line, manner: Manner::Base, resolved, effect: None };
        }
        let effect = effects::of(used, &resolved, &self.sources.files[at.file].text);
        match &effect {
            Some(Effect::Modules(Some(name))) if name == "." => {
                resolved.targets = vec![Target::Module(self.modules.of(at.file))];
            }
            Some(Effect::Import(Some(name)) | Effect::Modules(Some(name))) => {
                resolved = self.resolve_import(at.file, name, &[]);
            }
            Some(Effect::Dictionary(object)) => resolved = self.resolve(at, object),
            _ => {}
        }
        Reference { line: used.line, manner: Manner::Use(position), resolved, effect }
    }
}
