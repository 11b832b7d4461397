rule! {
    /// ## What it does
    /// Reports a selector that no case could match, and a claim whose keys contradict each other. A selector may not
    /// be empty, padded, outside Unicode form C or exactly `[target]`; it may not hold an `[rr:…]` tag; and a
    /// backslash may only escape `*` or a backslash. A claim needs either a non-empty list of `cases` or `whole:
    /// true`.
    ///
    /// ## Why it matters
    /// The claim would not pick the cases that its author had in mind.
    ///
    /// ## Example
    /// `cases: "Pump::*"`. Make it a list: `cases: ["Pump::*"]`.
    "bad-selector", Claims, Fixed(Error)
}
