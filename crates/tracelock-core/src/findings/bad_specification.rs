rule! {
    /// ## What it does
    /// Reports a formal test specification that is not valid reStructuredText, or has other content than a title, a
    /// goal, a focus and steps.
    ///
    /// ## Why it matters
    /// All that a reviewer reads in the file must end up in the coverage lock.
    ///
    /// ## Example
    /// A step has `:Result:` where `:Expected:` belongs. Rename the field.
    "bad-specification", Shape, Fixed(Error)
}
