rule! {
    /// ## What it does
    /// `lint` reports an extension that does not start, does not speak the protocol, or is not what it is registered
    /// as.
    ///
    /// ## Why it matters
    /// It would fail only when a source is read or a test is run.
    ///
    /// ## Example
    /// A PHP class under `extensions.sources` implements `RunnerExtension`. Move it to `extensions.runners`.
    "bad-extension", Shape, Fixed(Error)
}
