use super::unknown_id;
use super::{Finding, Scanned};

rule! {
    /// ## What it does
    /// Reports a source annotation that names an id that the model does not define. It fails `scan`.
    ///
    /// ## Why it matters
    /// The requirement that was meant has no link to this code, and a reviewer who follows the tag finds nothing.
    ///
    /// ## Example
    /// `// @rr(REQ-31)` for REQ-13. Correct the id.
    "unknown-annotation", Evidence, Fixed(Warning), annotations: check
}

fn check(scanned: &Scanned, found: &mut Vec<Finding>) {
    for annotation in &scanned.annotated.all {
        for id in annotation.ids.iter().filter(|id| scanned.model.annotated_as(id).is_none()) {
            let message = format!("an annotation names {id}, which is not defined");
            found.push(
                RULE.raise(message, unknown_id::fix(scanned.model, id))
                    .at(scanned.annotated.place(annotation))
                    .about(id),
            );
        }
    }
}
