use super::Finding;
use crate::attribute::Attribution;

rule! {
    /// ## What it does
    /// Reports a document that cannot be read, or that is not the one that is pinned, and a scope without units or with
    /// empty or nested ones. It fails `check`, `coverage` and `gate`.
    ///
    /// ## Why it matters
    /// Its units are not known, so nothing can be said of how much of it is covered.
    ///
    /// ## Example
    /// The snapshot of a document on the network is absent. Run `tracelock check`, which fetches it.
    "bad-source", Sources, Fixed(Warning), evidence: check
}

fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    let tracing = &attribution.options.tracing;
    found.extend(tracing.faults.iter().cloned());
    // Against a document that is not read, no threshold means anything.
    if tracing.is_done && tracing.faults.iter().all(|fault| *fault.rule != RULE) {
        found.extend(tracing.missed_thresholds(attribution.model, None));
    }
}
