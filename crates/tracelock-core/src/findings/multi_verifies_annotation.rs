rule! {
    /// ## What it does
    /// Stands for a source annotation that says that one test verifies several ids. `config.rules` accepts the name;
    /// source code is not scanned yet, so it is never raised.
    ///
    /// ## Why it matters
    /// Such a test is quarantined as `multi-tag` once it runs.
    ///
    /// ## Example
    /// `@rr.verifies("REQ-1", "REQ-2")`. Keep one id.
    "multi-verifies-annotation", Evidence, Default(Warning)
}
