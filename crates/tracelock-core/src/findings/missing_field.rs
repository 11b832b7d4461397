rule! {
    /// ## What it does
    /// Reports a requirement or test case that lacks a field that its kind needs.
    ///
    /// ## Why it matters
    /// Without an id nothing can refer to it, and its status and level decide what it counts for.
    ///
    /// ## Example
    /// A TestCase without `testLevel`. Add `testLevel: L1`.
    "missing-field" = "E004", Shape, Fixed(Error)
}
