rule! {
    /// ## What it does
    /// Reports a Markdown file in a model that does not open with front matter between two `---` lines.
    ///
    /// ## Why it matters
    /// It may be an element that has lost its head, and whatever it says would not be verified.
    ///
    /// ## Example
    /// A `README.md` among the elements. List it in `.sysmlignore`.
    "no-front-matter" = "E001", Shape, Fixed(Error)
}
