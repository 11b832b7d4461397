rule! {
    /// ## What it does
    /// Reports a model file that cannot be read as a model: bad YAML, a repeated key, a value of the wrong form, an
    /// entity without `id` or `title`, an id that is used twice, a bad note, a claim without `target`, or a bad
    /// `config` value.
    ///
    /// ## Why it matters
    /// What cannot be read cannot be verified, and must not vanish in silence.
    ///
    /// ## Example
    /// `requirements: REQ-1` where a list of mappings is expected. The message names the place and the form that fits
    /// there.
    "shape" ["E002"], Shape, Fixed(Error)
}
