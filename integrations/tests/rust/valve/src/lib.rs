//! It only has a test binary with the same name as one of `pump`.
