//! Matching a function's name against the end of a case's path.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

/// The hashes of the last segment of `path`, of its last two, and so on. The last hash of a name is among those of
/// each path that it matches.
pub fn hashes(path: &str) -> impl Iterator<Item = u64> {
    segments(split_parameters(path).0.trim_ascii_end()).scan(0, |hash, segment| {
        *hash = FixedState::default().hash_one((*hash, segment));
        Some(*hash)
    })
}

/// The last segment of `path`, less its parameters.
pub fn leaf(path: &str) -> &str {
    segments(split_parameters(path).0.trim_ascii_end())
        .next()
        .and_then(|leaf| str::from_utf8(leaf).ok())
        .unwrap_or_default()
}

/// Whether `path` ends in `name`. A name without parameters matches every instance of its test.
pub fn matches(name: &str, path: &str) -> bool {
    let ((name, wanted), (path, parameters)) = (split_parameters(name), split_parameters(path));
    let mut path = segments(path.trim_ascii_end());
    (matches!(wanted, "" | "()") || wanted == parameters)
        && segments(name.trim_ascii_end()).all(|segment| path.next() == Some(segment))
}

/// The segments of `path`, last first.
fn segments(path: &str) -> impl Iterator<Item = &[u8]> {
    path.as_bytes().rsplit(is_separator).filter(|segment| !segment.is_empty())
}

fn is_separator(byte: &u8) -> bool {
    matches!(byte, b':' | b'.' | b'#' | b'/')
}

/// Splits off pytest's `[…]`, JUnit 5's `(…)[N]`, PHPUnit's ` with data set …` or googletest's `/N`.
pub fn split_parameters(path: &str) -> (&str, &str) {
    let bytes = path.as_bytes();
    if !bytes.iter().fold(false, |any, byte| any | matches!(byte, b' ' | b']' | b')' | b'/')) {
        return (path, "");
    }
    let numbered = |&at: &usize| at + 1 < path.len() && bytes[at + 1..].iter().all(u8::is_ascii_digit);
    let start = path.find(" with data set ").or_else(|| bracketed(bytes)).or_else(|| path.rfind('/').filter(numbered));
    path.split_at(start.unwrap_or(path.len()))
}

/// Where the brackets at the end of a path open. A pair that is followed by `::` belongs to the class.
fn bracketed(path: &[u8]) -> Option<usize> {
    path.last().filter(|last| matches!(last, b']' | b')'))?;
    let (mut start, mut depth) = (None, 0usize);
    for (at, byte) in path.iter().enumerate() {
        match byte {
            b'[' | b'(' => (start, depth) = (start.or(Some(at)), depth + 1),
            b']' | b')' => depth = depth.saturating_sub(1),
            b':' if depth == 0 && path.get(at + 1) == Some(&b':') => start = None,
            _ => {}
        }
    }
    // `stops (slowly)` is a sentence, not a call.
    start.filter(|&at| at > 0 && (path[at] == b'[' || path[at - 1] != b' '))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_whole_segments() {
        for (name, path, expected) in [
            ("t1", "pkg.A::t1", true),
            ("A#t1", "pkg.A::t1", true),
            ("B.t1", "pkg.A::t1", false),
            ("t1", "A::test_t1", false),
            ("t1", "A::t1[0.5]", true),
            ("t1[1.5]", "A::other[0.5]", false),
            ("t1[1.5]", "A::t1[0.5]", false),
            ("t1", "A[fast]::t1[a::b]", true),
            ("t1", "A::t1[a]b[c]", true),
            ("A.t1", "A::t1(int, String)[2]", true),
            ("t1()", "A::t1", true),
            ("stops", "A::stops (slowly)", false),
            ("b", "A::t1[a::b]", false),
            ("P.Even", "Speeds/P::Even/1", true),
            ("speed", "A::speed with data set \"x.y\"", true),
        ] {
            assert_eq!(matches(name, path), expected, "{name} on {path}");
            assert!(!expected || hashes(path).any(|hash| Some(hash) == hashes(name).last()));
        }
    }
}
