//! A decided test that its module does not define is inherited or generated, so it cannot be given its own tag.

use super::{Context, Guard, Guarded};

const GUARD: Guard = Guard {
    name: "undefined-test",
    fix: "change this file's tags by hand, or plan again if the test was renamed or removed",
};

pub fn check(context: &Context, file: usize, found: &mut Guarded) {
    let index = &context.index;
    for name in context.decided[file].iter() {
        if index.defined(file, name).is_none() && context.changed[file].covers(name) {
            let around = (0..name.len()).rev().find_map(|length| index.defined(file, &name[..length]));
            let reason =
                format!("the change would reach the decided test `{}`, which is not defined here", name.join("."));
            found.refusals.push(GUARD.refusal(context, file, around.map_or(1, |at| index[at].line), reason));
        }
    }
}
