use super::Finding;
use crate::model::{Kind, Model, Relation};
use crate::order::natural;
use crate::text::listed;

rule! {
    /// ## What it does
    /// Reports a risk whose `mitigated_by` differs from the mitigations that name it in `mitigates`.
    ///
    /// ## Why it matters
    /// Only `mitigates` counts, so a reader of the risk would be misled.
    ///
    /// ## Example
    /// RISK-1 has `mitigated_by: [MIT-1]`, but only MIT-2 has `mitigates: [RISK-1]`. Make the two agree, or drop
    /// `mitigated_by`.
    "inconsistent-trace", References, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (id, risk) in model.conventional(Kind::Risk) {
        let Some(first) = risk.links(Relation::MitigatedBy).next() else { continue };
        let mut stated: Vec<&str> = risk.links(Relation::MitigatedBy).map(|link| link.to.as_str()).collect();
        stated.sort_unstable_by(|a, b| natural(a, b));
        let actual = || model.ids_of(model.children(id));
        if !stated.iter().copied().eq(actual()) {
            let message = format!(
                "{} lists [{}] in `mitigated_by`, but the mitigations that name it are [{}]",
                risk.id,
                listed(&stated),
                listed(actual())
            );
            found.push(
                RULE.raise(message, "make both sides agree, or remove `mitigated_by`").on(model, risk, first.span),
            );
        }
    }
}
