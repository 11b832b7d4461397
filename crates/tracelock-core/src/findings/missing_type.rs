rule! {
    /// ## What it does
    /// Reports front matter without a `type`.
    ///
    /// ## Why it matters
    /// The file is read as an element of no known kind, so nothing in it is verified.
    ///
    /// ## Example
    /// A requirement with only `id` and `name`. Add `type: Requirement`.
    "missing-type" = "W008", Shape, Default(Warning)
}
