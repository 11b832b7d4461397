//! Whether a test under an `if`, `try`, `with` or loop exists, and in which form, is only known at run time.

use super::index::Kind;
use super::{Context, Guard, Guarded};

const GUARD: Guard = Guard {
    name: "test-in-block",
    fix: "define it outside the block, with `pytest.mark.skipif` if need be, or change this file's tags by hand",
};

pub fn check(context: &Context, file: usize, found: &mut Guarded) {
    let index = &context.index;
    for at in index.scopes(file).filter(|at| index[*at].is_in_block) {
        let (parent, name) = (index.parent(at), index.qualified(at));
        let is_test = || if index[at].kind == Kind::Class { index.has_tests(at) } else { index.is_test(at) };
        let is_reached = context.changed[file].touches(&name) || context.decided[file].is_within(&name);
        if is_reached && context.import_time.runs(parent) && !index.is_in_function(parent) && is_test() {
            let reason =
                format!("`{}` is defined inside a block, where the change would reach it unseen", name.join("."));
            found.refusals.push(GUARD.refusal(context, file, index[at].line, reason));
        }
    }
}
