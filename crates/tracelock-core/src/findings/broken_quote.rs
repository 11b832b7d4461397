rule! {
    /// ## What it does
    /// Reports a quote that is not the text of the one unit in scope that its selector leads to. It fails `check`,
    /// `coverage` and `gate`.
    ///
    /// ## Why it matters
    /// The requirement may rest on a text that the document no longer has. Until it is mended, it accounts for no unit.
    ///
    /// ## Example
    /// A paragraph was inserted, so `p:nth-of-type(4)` is now the fifth. Run `tracelock check --fix`.
    "broken-quote", Sources, Fixed(Warning)
}
