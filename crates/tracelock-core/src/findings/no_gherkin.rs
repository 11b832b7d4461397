rule! {
    /// ## What it does
    /// Reports a Markdown test case without a `gherkin` code block.
    ///
    /// ## Why it matters
    /// The block says what the test does, and its scenarios are what a manual test is recorded against.
    ///
    /// ## Example
    /// Add a fenced block marked `gherkin`, with a `Feature:` and a `Scenario:`.
    "no-gherkin" = "E011", Shape, Fixed(Error)
}
