rule! {
    /// ## What it does
    /// Reports a `whole: true` claim without a `reason`.
    ///
    /// ## Why it matters
    /// A reviewer should see why the cases cannot be named.
    ///
    /// ## Example
    /// `{target: //pump:smoke, whole: true}`. Add `reason: the script writes no per-case results`.
    "whole-target-reference", Claims, Default(Warning)
}
