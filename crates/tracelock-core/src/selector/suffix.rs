//! Matching a function's name against the end of a case's path.

const SEPARATORS: [char; 4] = [':', '.', '#', '/'];

/// The last segment of `path`, less its parameters. Whatever matches shares it, so it serves as a hash key.
pub fn leaf(path: &str) -> &str {
    segments(split_parameters(path).0).next().unwrap_or_default()
}

/// Whether `path` ends in `name`. A name without parameters matches every instance of its test.
pub fn matches(name: &str, path: &str) -> bool {
    let ((name, wanted), (path, parameters)) = (split_parameters(name), split_parameters(path));
    let mut path = segments(path);
    (wanted.is_empty() || wanted == parameters) && segments(name).all(|segment| path.next() == Some(segment))
}

/// The segments of `path`, last first.
fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit(SEPARATORS).filter(|segment| !segment.is_empty())
}

/// Splits off pytest's `[…]`, PHPUnit's ` with data set …` or googletest's `/N`.
fn split_parameters(path: &str) -> (&str, &str) {
    let numbered = |&at: &usize| at + 1 < path.len() && path[at + 1..].bytes().all(|byte| byte.is_ascii_digit());
    let start = path
        .find(" with data set ")
        .or_else(|| path.find('[').filter(|&at| at > 0 && path.ends_with(']')))
        .or_else(|| path.rfind('/').filter(numbered));
    path.split_at(start.unwrap_or(path.len()))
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
            ("P.Even", "Speeds/P::Even/1", true),
            ("speed", "A::speed with data set \"x.y\"", true),
        ] {
            assert_eq!(matches(name, path), expected, "{name} on {path}");
            assert!(!expected || leaf(name) == leaf(path));
        }
    }
}
