use super::Finding;
use crate::Assessment;
use crate::text::listed;

rule! {
    /// ## What it does
    /// Reports, in `validate`, a test case whose stored results were recorded under another text of it, or of a
    /// requirement that it verifies. Such a pass verifies nothing.
    ///
    /// ## Why it matters
    /// The test ran against the old words. That it passed says nothing about the new ones.
    ///
    /// ## Example
    /// "within 500 ms" became "within 200 ms". Run the test again and ingest the new report; if that is the same byte
    /// for byte, add `--rerun`.
    "stale-result" = "W091", Results, Default(Warning), results: check
}

fn check(assessment: &Assessment, found: &mut Vec<Finding>) {
    let Assessment { model, evidence, attribution, .. } = assessment;
    if evidence.bound_texts().next().is_none() {
        return;
    }
    for (id, entity) in model.shown().filter(|(_, entity)| entity.counts_as_test() || entity.kind.is_verifiable()) {
        let is_own = |&case: &_| {
            attribution
                .decision(case)
                .stakes
                .iter()
                .any(|it| it.entity == id && it.claim.is_none_or(|claim| model.claim(claim).entity == id))
        };
        let own = attribution.held.get(id.index()).iter().copied().filter(is_own);
        let cases = attribution.picked_by(id).iter().map(|(case, _)| *case).chain(own);
        let mut reports: Vec<_> = cases.flat_map(|case| evidence[case].results()).map(|result| result.report).collect();
        reports.sort_unstable();
        reports.dedup();
        reports.retain(|&report| attribution.changed_since(report, id).next().is_some());
        let mut changed: Vec<_> = reports.iter().flat_map(|&report| attribution.changed_since(report, id)).collect();
        changed.sort_unstable();
        changed.dedup();
        if !changed.is_empty() {
            let files = listed(reports.iter().map(|&report| &evidence[report].path));
            let message = format!(
                "the results of {} from {files} were not stored for the present text of {}",
                entity.id,
                listed(model.ids_of(&changed))
            );
            found.push(RULE.raise(message, "run the test again, and ingest its results").on(
                model,
                entity,
                entity.span,
            ));
        }
    }
}
