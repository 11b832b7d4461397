rule! {
    /// ## What it does
    /// Reports that fewer units are accounted for than a threshold demands, and units that have left the scope since a
    /// coverage snapshot. It fails `coverage` and `gate`.
    ///
    /// ## Why it matters
    /// What no requirement quotes is neither built nor tested, and nobody has decided that.
    ///
    /// ## Example
    /// An RFC has a MUST sentence that nothing quotes. Quote it in a requirement, if need be in an `unsupported` one
    /// with the reason.
    "low-coverage", Sources, Fixed(Warning)
}
