use super::Finding;
use crate::Assessment;
use crate::source::Place;

rule! {
    /// ## What it does
    /// Reports, in `validate`, a result file that is empty, cut off or foreign, and a run that failed outside its
    /// cases.
    ///
    /// ## Why it matters
    /// The results that were lost may have been failures.
    ///
    /// ## Example
    /// A job was killed while it wrote its report. Run it again.
    "unreadable-results", Results, Fixed(Error), results: check
}

fn check(assessment: &Assessment, found: &mut Vec<Finding>) {
let evidence = assessment.evidence;
for taint in evidence.targets().iter().flat_map(|target| target.taints()) {
let place = Place::file(&evidence[taint.worst().report].path);
found.push(RULE.raise(taint.summary(), "correct the file, or run its tests again").at(place));
}
}
