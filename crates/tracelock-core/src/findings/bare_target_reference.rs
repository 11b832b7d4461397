rule! {
    /// ## What it does
    /// Reports a claim that gives only a target, and so takes all of its cases.
    ///
    /// ## Why it matters
    /// Any test that is later added to the target counts for this entity, whatever it checks.
    ///
    /// ## Example
    /// `verified_by: [//pump:test]`. List the `cases`, or write `whole: true` with a `reason`.
    "bare-target-reference", Claims, Default(Warning)
}
