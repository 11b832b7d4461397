use super::Finding;
use crate::model::{Kind, Model};

rule! {
    /// ## What it does
    /// Reports an id that does not match `config.id_pattern` with the prefix of its kind. In Markdown, the id of a
    /// requirement or test case must be like `REQ-AREA-001` or `TC-AREA-001`.
    ///
    /// ## Why it matters
    /// Ids end up in tests, locks and reports, where a slip is costly to take back.
    ///
    /// ## Example
    /// A requirement `R-1` under the default `REQ-<number>`. Rename it, or set `config.prefixes: {requirement: R}`.
    "bad-id" ["E006"], Shape, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for &kind in Kind::JUDGED {
        let mut entities = model.conventional(kind).peekable();
        let Some(Ok(regex)) = entities.peek().map(|_| model.policy.id_regex(kind)) else { continue };
        let pattern = model.policy.id_pattern.replace("{prefix}", &model.policy.prefixes[kind as usize]);
        for (_, entity) in entities.filter(|(_, entity)| !regex.is_match(entity.id.as_str()).unwrap_or(false)) {
            let message = format!("the {} id {} does not match `{pattern}`", kind.noun(), entity.id);
            let fix = "rename it, or change `config.prefixes` or `config.id_pattern`";
            found.push(RULE.raise(message, fix).on(model, entity, entity.span));
        }
    }
}
