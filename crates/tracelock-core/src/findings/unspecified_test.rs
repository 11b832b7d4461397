rule! {
    /// ## What it does
    /// Reports a test under a coverage lock that has neither a Given and a Then nor a specification that is listed.
    /// It fails `gate`.
    ///
    /// ## Why it matters
    /// A reviewer cannot tell from the lock what the test shows.
    ///
    /// ## Example
    /// Record the properties `given` and `then`, or name the test like `GivenEmptyStack_ExpectError`.
    "unspecified-test", Lock, Fixed(Warning)
}
