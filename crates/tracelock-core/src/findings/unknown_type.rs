rule! {
    /// ## What it does
    /// Reports a `type` that looks like a slip for one that tracelock reads. Other types load in silence.
    ///
    /// ## Why it matters
    /// A mistyped requirement or test would drop out of every verdict.
    ///
    /// ## Example
    /// `type: Requirment`. Write `Requirement`.
    "unknown-type" = "E005", Shape, Fixed(Error)
}
