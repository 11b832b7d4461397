//! Code that writes into a module or class from outside its statements may add any test to it.

use super::index::{At, Effect, Index, Kind};
use super::{Context, Guard, Guarded};

const GUARD: Guard =
    Guard { name: "dynamic-binding", fix: "change this file's tags by hand, or move the code into a test or fixture" };

pub fn check(context: &Context, file: usize, found: &mut Guarded) {
    if context.is_changing(file) {
        for (line, code) in find(context, file) {
            let reason = format!("`{code}` may bind a test while tests are collected");
            found.refusals.push(GUARD.refusal(context, file, line, reason));
        }
    }
}

/// The line and the code of each.
pub fn find(context: &Context, file: usize) -> Vec<(u32, String)> {
    let index = &context.index;
    let mut found = Vec::new();
    let is_test_name =
        |name: &str| index.sources.names.is_test_name(name) || ["pytestmark", "__test__"].contains(&name);
    for at in context.running(file) {
        for store in index[at].stores.iter().filter(|store| is_test_name(store.name)) {
            let hides_test = || index.scopes(file).any(|at| index[at].name == store.name);
            if !is_own_self(index, at, store.object) && (!store.is_literal || hides_test()) {
                found.push((store.line, format!("{}.{}", store.object, store.name)));
            }
        }
        for (effect, used) in index.effects(at) {
            let is_in_function = index[at].kind == Kind::Function;
            let may_bind = match effect {
                Effect::Execute { .. } => true,
                Effect::Namespace { is_global, .. } if is_in_function => *is_global,
                Effect::Namespace { key, .. } => key.is_none_or(is_test_name),
                Effect::Dictionary(object) => !matches!(object[..], [name] if is_own_self(index, at, name)),
                Effect::Set { object, name } => name.is_none_or(is_test_name) && !is_own_self(index, at, object),
                Effect::Frame => used.name.iter().any(|part| ["f_globals", "f_locals", "__globals__"].contains(part)),
                _ => false,
            };
            if may_bind {
                found.push((used.line, used.spelling()));
            }
        }
    }
    found
}

/// Whether the code of a scope may add names to its own module.
pub fn writes_module(index: &Index, at: At) -> bool {
    index.effects(at).any(|(effect, _)| match effect {
        Effect::Namespace { is_global, .. } => *is_global || at.scope == 0,
        Effect::Execute { .. } => at.scope == 0,
        Effect::Modules(name) => name.as_deref() == Some("."),
        _ => false,
    })
}

/// Whether `object` is the instance that the method around this code was called on. A metaclass's is a class.
fn is_own_self(index: &Index, at: At, object: &str) -> bool {
    let Some(method) = index.outwards(at).find(|at| object == "self" && !index[*at].bound("self").is_empty()) else {
        return false;
    };
    let (function, class) = (&index[method], index.parent(method));
    let is_metaclass = |at: At| {
        index[at].bases.iter().filter_map(|base| base.name.last()).any(|name| *name == "type" || name.ends_with("Meta"))
    };
    index[class].kind == Kind::Class
        && function.first_parameter == "self"
        && function.bound("self").len() == 1
        && !["__new__", "__init_subclass__", "__class_getitem__"].contains(&function.name)
        && !function.decorators.iter().any(|name| matches!(name[..], ["classmethod" | "staticmethod"]))
        && !index.lineage(class).into_iter().any(is_metaclass)
}
