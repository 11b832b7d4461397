use super::Finding;
use crate::attribute::Attribution;
use rayon::prelude::*;

rule! {
    /// ## What it does
    /// Reports a test that says what it does in two ways, of which one is ignored: a `test-spec` replaces
    /// Given/When/Then, and any one of those properties replaces the name.
    ///
    /// ## Why it matters
    /// The ignored text still reads as if it counted, and a part that only it has is lost.
    ///
    /// ## Example
    /// `GivenEmptyStack_ExpectError` records `when`, so it has no Given and no Then. Record all three, or none.
    "ignored-description", Evidence, Fixed(Warning), evidence: check
}

pub fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    found.par_extend(attribution.evidence.par_cases().filter_map(|(id, case)| {
        let stated = case.stated()?;
        let has_name = || case.behaviour_in_name().is_some();
        let (what, fix) = match (stated.specification.is_empty(), stated.has_behaviour()) {
            (false, true) => {
                ("has a `test-spec`, so its `given`, `when` and `then` are ignored", "keep one or the other")
            }
            (false, false) if has_name() => {
                ("has a `test-spec`, so the Given/When/Then in its name is ignored", "rename the test")
            }
            (true, true) if has_name() => (
                "records `given`, `when` or `then`, so the Given/When/Then in its name is ignored",
                "record none of them, or rename the test",
            ),
            _ => return None,
        };
        Some(
            RULE.raise(format!("{} {what}", attribution.evidence.key(case)), fix)
                .on_case(attribution, attribution.decided(id)),
        )
    }));
}
