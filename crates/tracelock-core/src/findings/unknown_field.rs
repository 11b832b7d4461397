rule! {
    /// ## What it does
    /// Reports a key that means nothing where it stands: at the top of a file, in an entity, a note or a claim.
    ///
    /// ## Why it matters
    /// A mistyped `verified_by` or `method` would otherwise lower the bar without a word.
    ///
    /// ## Example
    /// `satisfy: [UN-1]`. Write `satisfies`. Fields of your own go under `custom:`.
    "unknown-field", Shape, Default(Error)
}
