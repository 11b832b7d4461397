rule! {
    /// ## What it does
    /// Reports an id whose number has more digits than `max_digits` under `[ids]` in `.syscribe.toml` allows, by
    /// default 8.
    ///
    /// ## Why it matters
    /// Ids end up in tests, locks and reports, where a slip is costly to take back.
    ///
    /// ## Example
    /// `REQ-DOSE-000000001`. Shorten the number.
    "id-too-long" = "E023", Shape, Fixed(Error)
}
