//! A file that cannot be read may import or subclass anything.

use super::{Context, Guarded};

pub fn check(context: &Context, found: &mut Guarded) {
    found.refuse_together(
        context,
        context.index.sources.unreadable.clone(),
        &context.changing(),
        "which cannot be read",
    );
}
