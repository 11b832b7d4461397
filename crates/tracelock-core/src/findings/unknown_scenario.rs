rule! {
    /// ## What it does
    /// Reports a `scenario` under `testFunctions` that is not the title of a scenario of the test case.
    ///
    /// ## Why it matters
    /// The function no longer says which behaviour it checks.
    ///
    /// ## Example
    /// A scenario was retitled. Change the title under `testFunctions` too.
    "unknown-scenario" = "E106", References, Fixed(Error)
}
