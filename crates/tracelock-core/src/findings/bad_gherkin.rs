rule! {
    /// ## What it does
    /// Reports a first `gherkin` block that has no `Feature:`, and a block in another language than English that cannot
    /// be parsed.
    ///
    /// ## Why it matters
    /// No runner accepts such a block, and its scenarios may not be the ones that were meant.
    ///
    /// ## Example
    /// A block that opens with `Scenario:`. Put `Feature: …` above it.
    "bad-gherkin" = "E015", Shape, Fixed(Error)
}
