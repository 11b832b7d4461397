rule! {
    /// ## What it does
    /// Quarantines a case that two entities claim, unless both are `shared`. Usually `shared-case` reports this
    /// first, from the model alone.
    ///
    /// ## Why it matters
    /// Under exclusive sharing a case verifies one entity, and choosing one would be a guess.
    ///
    /// ## Example
    /// REQ-1 claims `engages`, which picks its namesake `engages [2]` too, and REQ-2 claims that. Rename one of the
    /// tests.
    "attribution-conflict", Evidence, Fixed(Error)
}
