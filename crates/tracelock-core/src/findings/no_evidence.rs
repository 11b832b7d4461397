rule! {
    /// ## What it does
    /// Reports that no evidence was named and the default, `bazel-testlogs`, holds none.
    ///
    /// ## Why it matters
    /// Every requirement is then unverified, for a reason that has nothing to do with the tests.
    ///
    /// ## Example
    /// Pass `--evidence DIR`, or set `evidence` in `tracelock.toml`.
    "no-evidence", Evidence, Fixed(Warning)
}
