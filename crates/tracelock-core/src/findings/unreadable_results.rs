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
        let (path, cause) = (&evidence[taint.worst().report].path, taint.cause());
        // The cause may start with the place in the file.
        let (place, cause) = match cause.strip_prefix(path.as_str()).and_then(|rest| rest.split_once(": ")) {
            Some((at, rest)) => {
                let mut numbers = at.split(':').filter_map(|number| number.parse().ok());
                (
                    Place {
                        line: numbers.next().unwrap_or(0),
                        column: numbers.next().unwrap_or(0),
                        ..Place::file(path)
                    },
                    rest,
                )
            }
            None => (Place::file(path), cause.as_str()),
        };
        found.push(RULE.raise(cause, "correct the file, or run its tests again").at(place));
    }
}
