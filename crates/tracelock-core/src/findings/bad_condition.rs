use super::Finding;
use crate::model::{Condition, Field, Model};
use foldhash::{HashMap, HashSet};

rule! {
    /// ## What it does
    /// Reports a condition on features that is malformed, or names something that is no feature.
    ///
    /// ## Why it matters
    /// It decides in which configurations a requirement must be proven, and which tests count there.
    ///
    /// ## Example
    /// `appliesWhen: Radio && Battery`. Write `Radio and Battery`.
    "bad-condition" = "E209", References, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    // What a package says is repeated in all that it holds.
    let (mut problems, mut seen) = (HashMap::default(), HashSet::default());
    for (_, entity) in model.entities() {
        for text in entity.items(Field::AppliesWhen).filter(|text| seen.insert((text.span, &text.value))) {
            if let Some(why) = problems.entry(&text.value).or_insert_with(|| Condition::parse(&text.value, model).err())
            {
                let message = format!("the condition `{}` cannot be used: {why}", text.value);
                found.push(
                    RULE.raise(
                        message,
                        "name features that the model has, and join them with `not`, `and`, `or` and parentheses",
                    )
                    .on(model, entity, text.span),
                );
            }
        }
    }
}
