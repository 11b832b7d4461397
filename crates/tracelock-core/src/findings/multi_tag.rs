rule! {
    /// ## What it does
    /// Quarantines a case that is tagged with two or more ids, unless every entity involved is `shared`. The case
    /// counts for nobody, and each entity that it names, or that claims it, is INVALID.
    ///
    /// ## Why it matters
    /// Under exclusive sharing a case verifies one entity, and choosing one would be a guess.
    ///
    /// ## Example
    /// A test has the property `requirement` with the value `REQ-1, REQ-2`. Keep one id, or split the test.
    "multi-tag", Evidence, Fixed(Error)
}
