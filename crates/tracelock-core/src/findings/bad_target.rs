use super::Finding;
use crate::model::Model;

rule! {
    /// ## What it does
    /// Reports a target, in a claim or in `config.variants`, that is neither an absolute Bazel label nor a `suite:`
    /// or `record:` name.
    ///
    /// ## Why it matters
    /// No evidence could ever belong to it.
    ///
    /// ## Example
    /// `target: :pump_test`. Write `//pump:pump_test`, or `suite:pump_test` for results from outside Bazel.
    /// `tracelock cases` lists the targets that you have.
    "bad-target", Claims, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (id, target) in model.written_targets() {
        if let Err(why) = crate::label::canonical(&target.value, "") {
            let fix = "write `//package:name`, `suite:NAME` or `record:NAME`, as `tracelock cases` lists it";
            found.push(
                RULE.raise(format!("`{}` is not a target: {why}", target.value), fix)
                    .at(model.place(target.span))
                    .about(id),
            );
        }
    }
}
