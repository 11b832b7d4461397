rule! {
    /// ## What it does
    /// Reports a function of an active test case that its source file does not define. Only `validate` looks.
    ///
    /// ## Why it matters
    /// The test was renamed or deleted, so no result will come for it.
    ///
    /// ## Example
    /// `test_cap` became `test_limit`. Change it under `testFunctions` too.
    "missing-function" = "W009", References, Default(Warning)
}
