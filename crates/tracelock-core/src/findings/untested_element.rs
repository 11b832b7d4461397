use super::Finding;
use crate::model::{Field, Kind, Model, Relation};

rule! {
    /// ## What it does
    /// Reports a component in use that no active test names, and that satisfies no requirement with an active test.
    /// Abstract and exempt ones are left out.
    ///
    /// ## Why it matters
    /// It is part of the product, and nothing exercises it.
    ///
    /// ## Example
    /// Name it under `verifiesElement` in a test case, or say why it needs none with `testExempt`.
    "untested-element" = "W104", Coverage, Default(Warning), advice: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    let is_tested = |id| model.active_tests_of(id).next().is_some();
    for (id, entity) in model.of_kind(Kind::Component) {
        let is_excused = entity.field(Field::Exemption).is_some()
            || entity.has_status(&["draft", "deprecated", "retired", "obsolete", "rejected", "superseded"]);
        let mut satisfied =
            entity.linked(Relation::Realises).filter(|&to| model[to].kind == Kind::Requirement && model.lens.shows(to));
        if !is_excused && !is_tested(id) && !satisfied.any(is_tested) {
            let message =
                format!("no active test exercises the {} {}{}", entity.type_name(), entity.id, model.in_lens());
            found.push(RULE.raise(message, "name it in a test case, or give the reason why it is exempt").on(
                model,
                entity,
                entity.span,
            ));
        }
    }
}
