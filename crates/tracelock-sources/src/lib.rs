//! Reads the documents that requirements come from, cuts them into units, and holds quotes against those.

mod fetch;
pub mod formats;
mod mend;
mod scope;
pub mod snapshot;
mod trace;

pub use fetch::{Access, Loader, is_remote};
pub use scope::units_in_scope;
pub use trace::{selectors_of, trace};

/// The SHA-256 of `parts`, one after the other, in hex.
pub fn sha256(parts: &[&[u8]]) -> String {
    use sha2::Digest;
    let digest = parts.iter().fold(sha2::Sha256::new(), |hasher, part| hasher.chain_update(part)).finalize();
    digest
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}
