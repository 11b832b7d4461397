rule! {
    /// ## What it does
    /// Reports two elements with one qualified name.
    ///
    /// ## Why it matters
    /// A reference by that name could mean either.
    ///
    /// ## Example
    /// `Pump.md` beside `Pump/_index.md`. Rename one.
    "duplicate-name" = "E108", Shape, Fixed(Error)
}
