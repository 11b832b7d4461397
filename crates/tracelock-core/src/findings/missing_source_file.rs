rule! {
    /// ## What it does
    /// Reports an active test case whose source file does not exist. Only `validate` looks.
    ///
    /// ## Why it matters
    /// The test has moved or is gone.
    ///
    /// ## Example
    /// `sourceFile: tests/dose.rs` is relative to the model. For a path from the root of the repository, write
    /// `repo:tests/dose.rs`.
    "missing-source-file" = "W004", References, Default(Warning)
}
