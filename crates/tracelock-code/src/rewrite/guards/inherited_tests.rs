//! A subclass gets the tests and declarations of its bases, which a change to either would reach unseen.

use super::index::{At, Index};
use super::{Context, Guard, Guarded};

const GUARD: Guard = Guard { name: "inherited-tests", fix: "change the tags of these classes by hand" };

pub fn check(context: &Context, file: usize, found: &mut Guarded) {
    let index = &context.index;
    for class in context.running(file).filter(|at| !index[*at].bases.is_empty()) {
        let is_reached = context.changed[file].touches(&index.qualified(class));
        let inherited = |base: At| {
            if base.file == file && context.changes_within(base) {
                Some(if index.has_own_tests(base) { "tests" } else { "declarations" })
            } else if is_reached && index.has_own_tests(base) {
                Some("tests")
            } else {
                (is_reached && may_declare(index, base) && index.has_tests(class)).then_some("declarations")
            }
        };
        if let Some((base, what)) = index.lineage(class)[1..].iter().find_map(|at| Some((*at, inherited(*at)?))) {
            let place = if base.file == file { String::new() } else { format!(" in {}", index.path(base.file)) };
            let (name, base) = (index[class].name, index[base].name);
            let reason = format!("`{name}` inherits {what} from `{base}`{place}, which the change would reach unseen");
            found.refusals.push(GUARD.refusal(context, file, index[class].line, reason));
        }
    }
}

fn may_declare(index: &Index, class: At) -> bool {
    let is_marker =
        |name: &_| index.resolve(index.parent(class), name).is_any(&["pytest.mark.rr", "pytest.mark.requirements"]);
    !index[class].bound("pytestmark").is_empty()
        || index.has_active_decorator(class)
        || index[class].decorators.iter().any(|name| is_marker(name.as_slice()))
}
