//! Finds all that some code may run: whatever it imports or names. A method runs once its class is in use and an
//! attribute of its name is read anywhere.

use foldhash::{HashMap, HashSet};

use super::index::{At, Effect, Index, Kind, Manner, Reference, Target};
use super::main_guard::MainCode;

/// These run when a class is derived or created.
pub const CLASS_CREATION: [&str; 4] = ["__init_subclass__", "__class_getitem__", "__set_name__", "__mro_entries__"];

/// The scopes that run and the files that are imported, if the functions and modules among `starts` run and the
/// classes are instantiated.
pub fn from(index: &Index, main: &MainCode, starts: Vec<At>) -> (HashSet<At>, HashSet<usize>) {
    let mut spread = Spread { index, main, state: State::default() };
    starts.into_iter().for_each(|at| spread.take(at));
    while let Some(at) = spread.state.pending.pop() {
        spread.follow(at);
    }
    (spread.state.running, spread.state.imported)
}

#[derive(Default)]
struct State<'a> {
    running: HashSet<At>,
    pending: Vec<At>,
    imported: HashSet<usize>,
    /// Classes and modules that running code holds as objects.
    in_use: HashSet<At>,
    /// Those whose members it also looks up by computed names.
    searched: HashSet<At>,
    attributes: HashSet<&'a str>,
    /// The members of what is in use, until their name is among the attributes.
    waiting: HashMap<&'a str, Vec<At>>,
}

struct Spread<'i, 'a> {
    index: &'i Index<'a>,
    main: &'i MainCode,
    state: State<'a>,
}

impl<'a> Spread<'_, 'a> {
    fn run(&mut self, at: At) {
        if self.state.running.insert(at) {
            self.state.pending.push(at);
        }
    }

    fn follow(&mut self, at: At) {
        let index = self.index;
        for child in index.children(at) {
            if index[child].kind != Kind::Function && !self.main.is_left_out(child) {
                self.run(child);
            }
            if self.main.is_kept(child) || !index.is_run_by_runner(child) && index.has_active_decorator(child) {
                self.take(child);
            }
        }
        for import in &index[at].imports {
            index.modules.find(at.file, &import.module).into_iter().for_each(|module| self.import(module));
        }
        index[at].uses.iter().flat_map(|used| &used.name[1..]).for_each(|name| self.read_attribute(name));
        index.references(at).iter().for_each(|reference| self.refer(at, reference));
    }

    fn refer(&mut self, at: At, reference: &Reference<'a>) {
        let (index, resolved) = (self.index, &reference.resolved);
        resolved.modules().for_each(|module| self.import(module));
        for (file, _) in &resolved.members {
            self.import(index.modules.of(*file));
            if resolved.targets.contains(&Target::Unbound) {
                self.run_members(At::module(*file), |name| name == "__getattr__");
            }
        }
        match reference.manner {
            Manner::Import | Manner::StarImport => {}
            Manner::Base => {
                for class in resolved.defined().flat_map(|base| index.lineage(base)) {
                    self.run_members(class, |name| CLASS_CREATION.contains(&name));
                }
            }
            Manner::Use(_) => {
                resolved.definitions.iter().for_each(|definition| self.take(*definition));
                self.files_of(reference.whole_modules()).into_iter().for_each(|module| self.put_to_use(module));
            }
        }
        match &reference.effect {
            Some(Effect::Get { name: Some(name), .. }) => self.read_attribute(name),
            Some(Effect::Get { object, name: None } | Effect::Dictionary(object)) => {
                let found = index.resolve(at, object);
                let own = index
                    .outwards(at)
                    .find(|at| index[*at].kind == Kind::Class && matches!(object[..], ["self" | "cls"]));
                let classes = found.defined().chain(own).flat_map(|class| index.lineage(class));
                self.files_of(found.modules()).into_iter().chain(classes).for_each(|holder| self.search(holder));
                if object.first() == Some(&"") {
                    self.search(At::module(at.file));
                }
            }
            Some(Effect::Namespace { is_global: true, .. } | Effect::Execute { .. }) => {
                self.search(At::module(at.file))
            }
            _ => {}
        }
    }

    fn files_of(&self, modules: impl Iterator<Item = usize>) -> Vec<At> {
        modules.flat_map(|module| &self.index.modules.all[module].files).map(|file| At::module(*file)).collect()
    }

    fn import(&mut self, module: usize) {
        for at in self.files_of(self.index.modules.with_packages(module)) {
            self.state.imported.insert(at.file);
            self.run(at);
        }
    }

    /// Running code has got hold of a function or class.
    fn take(&mut self, at: At) {
        match self.index[at].kind {
            Kind::Class => self.put_to_use(at),
            _ => self.run(at),
        }
    }

    fn put_to_use(&mut self, holder: At) {
        let index = self.index;
        if self.state.in_use.contains(&holder) {
            return;
        }
        for holder in index.lineage(holder) {
            if !self.state.in_use.insert(holder) {
                continue;
            }
            for member in index.children(holder).filter(|at| index[*at].kind == Kind::Function) {
                let name = index[member].name;
                if !name.ends_with("__") && !self.state.attributes.contains(name) {
                    self.state.waiting.entry(name).or_default().push(member);
                } else if !index.is_fixture(member) {
                    self.run(member);
                }
            }
        }
    }

    fn read_attribute(&mut self, name: &'a str) {
        if self.state.attributes.insert(name) {
            let members = self.state.waiting.remove(name).into_iter().flatten();
            members
                .filter(|at| !self.index.is_fixture(*at))
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|at| self.run(at));
        }
    }

    fn search(&mut self, holder: At) {
        let index = self.index;
        if self.state.searched.insert(holder) {
            let members = index.children(holder).filter(|at| index[*at].kind != Kind::MainBlock);
            members.filter(|at| !index.is_test(*at) && !index.is_fixture(*at)).for_each(|at| self.take(at));
        }
    }

    fn run_members(&mut self, holder: At, is_wanted: impl Fn(&str) -> bool) {
        let index = self.index;
        index.children(holder).filter(|at| is_wanted(index[*at].name)).for_each(|at| self.run(at));
    }
}
