rule! {
    /// ## What it does
    /// Reports TRLC records of which none is of a type that counts as a requirement.
    ///
    /// ## Why it matters
    /// There is then nothing to verify.
    ///
    /// ## Example
    /// The model has its own type `Product.Req`. In `tracelock.toml`, write `requirements = ["Product.Req"]` under
    /// `[trlc]`.
    "no-requirement-type", Shape, Fixed(Warning)
}
