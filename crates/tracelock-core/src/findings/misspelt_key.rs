rule! {
    /// ## What it does
    /// Reports a key in front matter that looks like a slip for one that tracelock reads. Other keys load in silence.
    ///
    /// ## Why it matters
    /// The value is ignored, so a link, a condition or a list of functions is lost.
    ///
    /// ## Example
    /// `testFunction:`. Write `testFunctions:`.
    "misspelt-key" = "W047", Shape, Default(Warning)
}
