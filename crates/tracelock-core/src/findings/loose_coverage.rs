use rayon::prelude::*;

use super::Finding;
use crate::attribute::Attribution;
use crate::lock::coverage::Sign;
use crate::model::Field;

rule! {
    /// ## What it does
    /// `coverage-lock` reports a requirement that no test traces to, a trace to an id that is not one of the
    /// component's requirements, and a trace to another version than the requirement has.
    ///
    /// ## Why it matters
    /// The lock can hold all the same, so it is no proof that each requirement is verified. That is what `gate` is for.
    ///
    /// ## Example
    /// A test has `lobster-tracing` with a feature requirement. Trace it to the component requirement that it tests.
    "loose-coverage", Lock, Fixed(Warning)
}

pub fn check(attribution: &Attribution) -> Vec<Finding> {
    let Attribution { model, evidence, .. } = *attribution;
    let unfit = attribution.coverage.iter().flat_map(|it| &it.lines).filter(|line| line.sign == Sign::Unfit);
    let unfit: foldhash::HashSet<_> = unfit.map(|line| &line.requirement).collect();
    let untested = attribution
        .coverage
        .iter()
        .flat_map(|it| &it.updated)
        .filter(|it| it.tests.is_empty() && !unfit.contains(&it.id));
    let mut found: Vec<_> = (untested.filter_map(|covered| Some(&model[model.find(&covered.id)?])))
        .map(|it| {
            RULE.raise(format!("no test traces to {}", it.id), "give one the property `lobster-tracing`")
                .on(model, it, it.span)
        })
        .collect();
    found.par_extend(evidence.par_cases().flat_map_iter(|(id, case)| {
        case.tags().iter().filter_map(move |tag| {
            let (what, fix) = match model.find(tag) {
                None => {
                    let similar = model.similar_id(tag, |kind| kind.is_verifiable());
                    (
                        format!("{tag}, which is not defined"),
                        similar.map_or("correct the id".into(), |it| format!("did you mean {it}?")),
                    )
                }
                Some(entity) if !attribution.is_covered(entity) => (
                    format!("{tag}, which is not one of the component's requirements"),
                    "the lock leaves that trace out".into(),
                ),
                Some(entity) => {
                    let now = model[entity].text(Field::Version);
                    let (_, pinned) =
                        case.worst().facts.versions.iter().find(|(name, pinned)| name == tag && now != Some(pinned))?;
                    (
                        format!("{tag}@{pinned}, which is not its present version"),
                        "check the test against the present text, and correct the pin".into(),
                    )
                }
            };
            Some(
                RULE.raise(format!("{} traces to {what}", evidence.key(case)), fix)
                    .on_case(attribution, attribution.decided(id)),
            )
        })
    }));
    found
}
