rule! {
    /// ## What it does
    /// Reports a source file or function that does not exist, for a test case that is not active yet.
    ///
    /// ## Why it matters
    /// It tells which planned tests are still to be written.
    ///
    /// ## Example
    /// Write the test, then make the test case `active`.
    "planned-source" = "I010", References, Default(Info)
}
