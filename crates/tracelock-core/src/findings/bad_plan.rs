rule! {
    /// ## What it does
    /// Reports a Markdown test plan that lacks `id`, `name` or `status`, or whose id is not like `TP-AREA-001`.
    ///
    /// ## Why it matters
    /// A plan is named by its id in commands and reports, and its status decides which checks bind it.
    ///
    /// ## Example
    /// `id: TP-1`. Write `TP-SMOKE-001`.
    "bad-plan" = "E600", Shape, Fixed(Error)
}
