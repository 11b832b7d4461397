//! pytest collects whatever a test's name holds, also if no `def` or `class` put it there.

use foldhash::HashSet;

use super::index::{At, Binding, Index, Kind, Target, Value};
use super::{Context, Guard, Guarded, dynamic_binding};

const GUARD: Guard =
    Guard { name: "test-name-bound", fix: "change this file's tags by hand, or use another name if it holds no test" };

/// Classes of libraries that are named like tests and have none.
const NOT_TESTS: [&str; 6] = [
    "unittest.Test",
    "django.test.Test",
    "fastapi.testclient.TestClient",
    "starlette.testclient.TestClient",
    "aiohttp.test_utils.Test",
    "pytest.Test",
];

pub fn check(context: &Context, file: usize, found: &mut Guarded) {
    let index = &context.index;
    for at in context.running(file).filter(|at| !index.is_in_function(*at)) {
        for binding in index[at].bindings.iter().filter(|it| context.import_time.runs(at.with(it.origin))) {
            if !may_be_test(index, at, binding) {
                continue;
            }
            let name = [index.qualified(at), vec![binding.name]].concat();
            let is_reached = match traced(index, at, binding) {
                Some(held) => context.changed[file].touches(&name) || context.changes_within(held),
                None => context.is_changing(file),
            };
            if is_reached || index.defined(file, &name).is_none() && context.decided[file].is_within(&name) {
                let reason = match binding.name {
                    "*" => "a star import may bring tests, which the change would reach unseen".into(),
                    _ => format!("`{}` may be a test, but is bound by {}", name.join("."), binding.how),
                };
                found.refusals.push(GUARD.refusal(context, file, binding.line, reason));
            }
        }
    }
}

/// Whether a binding other than a definition may give pytest something to collect.
pub fn may_be_test<'a>(index: &Index<'a>, at: At, binding: &Binding<'a>) -> bool {
    may_hold_tests(index, at, binding, &mut HashSet::from_iter([at.file]))
}

/// `seen` holds the files whose star imports are being followed.
fn may_hold_tests<'a>(index: &Index<'a>, at: At, binding: &Binding<'a>, seen: &mut HashSet<usize>) -> bool {
    let names = &index.sources.names;
    let is_test_name = names.is_test_name(binding.name);
    match &binding.value {
        Value::Definition(_) | Value::Module(_) | Value::Literal => return false,
        Value::Member(module, "*") => {
            let star = index.star_imports(at.file).iter().find(|(name, _)| name == module);
            return star.is_none_or(|(_, files)| {
                files.is_empty() || files.iter().any(|file| exports_tests(index, *file, seen))
            });
        }
        _ => {}
    }
    let resolved = index.resolve_binding(at.file, binding);
    let is_known = resolved.names.iter().any(|name| NOT_TESTS.iter().any(|known| name.starts_with(known)));
    resolved.targets.iter().any(|target| match target {
        Target::Definition(held) if index[*held].kind == Kind::Class => {
            may_have_tests(index, *held, is_test_name) && (is_test_name || index.may_be_test_case(*held))
        }
        Target::Definition(held) => is_test_name && !index.is_fixture(*held),
        Target::Module(_) | Target::Literal => false,
        Target::External | Target::Unbound | Target::Unknown => is_test_name && !is_known,
    })
}

fn may_have_tests(index: &Index, class: At, is_test_name: bool) -> bool {
    let is_open = |at: At| index[at].bases.iter().any(|base| index.is_unresolved(at, base, true));
    index.lineage(class).into_iter().any(|at| index.has_own_tests(at) || is_test_name && is_open(at))
}

fn exports_tests(index: &Index, file: usize, seen: &mut HashSet<usize>) -> bool {
    let module = At::module(file);
    let is_test = |at: At| match index[at].kind {
        Kind::Class => index.has_tests(at),
        _ => index.is_test(at),
    };
    seen.insert(file)
        && (index.children(module).any(is_test)
            || !index[module].bound("pytestmark").is_empty()
            || index.scopes(file).any(|at| dynamic_binding::writes_module(index, at))
            || index[module].bindings.iter().any(|binding| may_hold_tests(index, module, binding, seen)))
}

/// The one `def` or `class` of this file that a binding plainly holds.
fn traced<'a>(index: &Index<'a>, at: At, binding: &Binding<'a>) -> Option<At> {
    let Value::Alias(name) = &binding.value else { return None };
    let resolved = index.resolve(at, name);
    let is_plain = binding.origin == at.scope && (!resolved.is_aliased || name[..] == [binding.name]);
    let held = resolved.defined().next().filter(|held| is_plain && held.file == at.file)?;
    resolved.targets.iter().all(|target| *target == Target::Definition(held)).then_some(held)
}
