use super::Finding;
use crate::model::{Kind, Model};

rule! {
    /// ## What it does
    /// Reports a Markdown requirement that is part of a configuration in which no test counts for it. Draft
    /// requirements are left out.
    ///
    /// ## Why it matters
    /// That variant would ship with the requirement unproven.
    ///
    /// ## Example
    /// The only test needs a feature that the base product lacks. Add a test for the base product.
    "uncovered-in-configuration" = "W015", Coverage, Default(Warning), advice: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for column in model.configuration_ids() {
        let Some(configuration) = model[column].entity.map(|id| &model[id]) else { continue };
        let among = model.configuration_name(model.lens.configuration).filter(|name| *name != configuration.id);
        let among = among.map(|name| format!(" that {name} shares")).unwrap_or_default();
        let counts = |test| model.is_present(test, Some(column)) && model[test].counts_as_test();
        for (id, entity) in
            model.of_kind(Kind::Requirement).filter(|(_, entity)| entity.expects_tests && entity.is_in_scope())
        {
            if entity.presence.includes(Some(column)) && !model.tests_of(id).any(counts) {
                let message = format!("{} is part of {}, but has no test there{among}", entity.id, configuration.id);
                let finding =
                    RULE.raise(message, "add a test case that applies there, or narrow the requirement's condition");
                found.push(finding.on(model, entity, configuration.span).about(&configuration.id));
            }
        }
    }
}
