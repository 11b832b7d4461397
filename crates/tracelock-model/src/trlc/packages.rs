//! Packages, and which of them a file may name.

use foldhash::HashMap;
use tracelock_core::findings::dangling_reference;
use tracelock_core::{Text, suggest};

use super::tokens::{Name, Tokens};
use super::{Fault, File, Parsed};

pub(super) struct Preamble<'a> {
    pub package: Text,
    offset: u32,
    imports: Vec<Import>,
    /// What follows it.
    pub body: Tokens<'a>,
}

struct Import {
    package: Text,
    /// It ends in `.*`.
    has_subpackages: bool,
    offset: u32,
}

impl Import {
    fn covers(&self, package: &str) -> bool {
        let rest = package.strip_prefix(self.package.as_str());
        rest.is_some_and(|rest| rest.is_empty() || (self.has_subpackages && rest.starts_with('.')))
    }
}

pub(super) fn dotted(parts: &[&str]) -> Text {
    parts.iter().flat_map(|part| [".", part]).skip(1).collect()
}

/// Two names of one scope must differ in this form.
pub(super) fn simplified(name: &str) -> Text {
    name.chars().filter(|&c| c != '_').map(|c| c.to_ascii_lowercase()).collect()
}

pub(super) fn clash(name: &str, earlier: &str, offset: u32) -> Fault {
    let cause = match name == earlier {
        true => format!("`{name}` is declared twice"),
        false => format!("`{name}` differs from `{earlier}` only in capitals or `_`"),
    };
    Fault::new(offset, cause, "give each a name of its own")
}

impl<'a> Preamble<'a> {
    pub fn read(text: &'a str) -> Parsed<Self> {
        let mut tokens = Tokens::new(text);
        tokens.expect("package")?;
        let (Name { parts, offset }, mut imports) = (tokens.name("the package's name")?, Vec::new());
        while tokens.accept("import") {
            let Name { parts, offset } = tokens.name("a package's name")?;
            imports.push(Import {
                package: dotted(&parts),
                has_subpackages: tokens.accept(".") && tokens.accept("*"),
                offset,
            });
        }
        Ok(Self { package: dotted(&parts), offset, imports, body: tokens })
    }
}

/// Each package, and the position of its `.rsl` file if it has one.
pub(super) struct Packages(HashMap<Text, Option<usize>>);

impl Packages {
    pub fn declare(files: &mut [File]) -> Self {
        let (mut packages, mut spellings) = (HashMap::default(), HashMap::default());
        for position in 0..files.len() {
            let Preamble { package, offset, .. } = &files[position].preamble;
            let (with_types, spelling) = (
                packages.entry(package.clone()).or_default(),
                spellings.entry(simplified(package)).or_insert(package.clone()),
            );
            let fault = match *with_types {
                Some::<usize>(first) if files[position].has_types() => {
                    let cause = format!("the package {package} already has its types in {}", files[first].source.path);
                    Some(Fault::new(*offset, cause, "keep one `.rsl` file for each package"))
                }
                _ => (spelling != package).then(|| clash(package, spelling, *offset)),
            };
            *with_types = with_types.or(files[position].has_types().then_some(position));
            files[position].report(fault);
        }
        let packages = Self(packages);
        for file in files {
            file.report(packages.check(&file.preamble));
        }
        packages
    }

    fn check(&self, Preamble { package, offset, imports, .. }: &Preamble) -> Vec<Fault> {
        let parent = package.rsplit_once('.').map(|(parent, _)| (parent, *offset));
        let named = imports.iter().map(|import| (import.package.as_str(), import.offset)).chain(parent);
        let unknown = named.filter(|(name, _)| !self.0.contains_key(*name)).map(|(name, offset)| {
            let mut known: Vec<_> = self.0.keys().map(Text::as_str).collect();
            known.sort_unstable();
            let fix = suggest::closest(name, known)
                .map_or("add the directory that has it to --model".into(), |it| format!("did you mean {it}?"));
            Fault::new(offset, format!("no file declares the package {name}"), fix).under(&dangling_reference::RULE)
        });
        let own = imports.iter().filter(|import| import.package == package && !import.has_subpackages);
        unknown
            .chain(own.map(|import| {
                Fault::new(import.offset, format!("the package {package} imports itself"), "remove the import")
            }))
            .collect()
    }
}

/// A package's `import own.*` does not wait for what lies below it and imports it back.
fn is_needed(import: &Import, own: &Preamble, other: &Preamble) -> bool {
    import.covers(&other.package)
        && !(import.package == own.package && other.imports.iter().any(|it| it.covers(&own.package)))
}

/// The positions of the `.rsl` files, each after those that it imports.
pub(super) fn in_import_order(files: &mut [File]) -> Vec<usize> {
    let (mut waiting, mut order): (Vec<_>, Vec<_>) =
        ((0..files.len()).filter(|&it| files[it].has_types()).collect(), Vec::new());
    while !waiting.is_empty() {
        let awaited = |own: usize| {
            let is_awaited = |import: &&Import| {
                waiting
                    .iter()
                    .any(|&other| other != own && is_needed(import, &files[own].preamble, &files[other].preamble))
            };
            files[own].preamble.imports.iter().find(is_awaited)
        };
        let (ready, later): (Vec<_>, Vec<_>) = waiting.iter().partition(|&&own| awaited(own).is_none());
        if let Some(Import { package, offset, .. }) = awaited(waiting[0]).filter(|_| ready.is_empty()) {
            let fault = Fault::new(
                *offset,
                format!("the import of {package} leads into a circle of imports"),
                "move the types that they share to a package of their own",
            );
            files[waiting[0]].report([fault]);
            break;
        }
        order.extend(ready);
        waiting = later;
    }
    order
}

/// What names mean in one file.
#[derive(Clone, Copy)]
pub(super) struct Scope<'s> {
    packages: &'s Packages,
    preamble: &'s Preamble<'s>,
}

impl<'s> Scope<'s> {
    pub fn new(packages: &'s Packages, preamble: &'s Preamble<'s>) -> Self {
        Self { packages, preamble }
    }

    pub fn own(self, name: &str) -> Text {
        dotted(&[&self.preamble.package, name])
    }

    /// The full name of the type or record that `parts` stand for.
    pub fn qualify(self, parts: &[&str], offset: u32) -> Parsed<Text> {
        let full = match parts {
            [name] => return Ok(self.own(name)),
            _ => dotted(parts),
        };
        let package = full.rsplit_once('.').map_or("", |(package, _)| package);
        if package == self.preamble.package
            || (self.packages.0.contains_key(package) && self.preamble.imports.iter().any(|it| it.covers(package)))
        {
            return Ok(full);
        }
        let (cause, fix) = match self.packages.0.contains_key(package) {
            true => (format!("the package {package} is not imported"), format!("add `import {package}` at the top")),
            false => (
                format!("there is no package {package}"),
                suggest::one_of(
                    package,
                    self.preamble.imports.iter().map(|it| &it.package).chain([&self.preamble.package]),
                ),
            ),
        };
        Err(Fault::new(offset, cause, fix).under(&dangling_reference::RULE))
    }
}
