rule! {
    /// ## What it does
    /// Reports a scenario outline that has no `Examples:`.
    ///
    /// ## Why it matters
    /// An outline runs once for each row of its examples, so without them it never runs.
    ///
    /// ## Example
    /// Add an `Examples:` table, or make it a `Scenario:`.
    "outline-without-examples" = "E014", Shape, Fixed(Error)
}
