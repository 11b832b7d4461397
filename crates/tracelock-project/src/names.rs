//! File names that are legal everywhere, for things whose names are not.

pub fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_ascii_lowercase().chars().take(48).collect()
}

/// Two names get two files, even where capitals do not count.
pub(crate) fn file_name_for(name: &str, suffix: &str) -> String {
    format!("{}_{}{suffix}", slug(name), &blake3::hash(name.as_bytes()).to_hex()[..12])
}
