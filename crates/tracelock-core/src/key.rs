//! Case keys: `<target>#<path>`. Locks store them, so these rules must not change.

use std::borrow::Cow;

use crate::text::{Text, is_nfc, nfc};

/// The path of a result that stands for a whole target without per-case output.
pub const WHOLE_TARGET: &str = "[target]";
pub const UNNAMED: &str = "[unnamed]";
const TAG_OPEN: &str = "[rr:";

pub fn join(target: &str, path: &str) -> String {
    [target, "#", path].concat()
}

/// The target and the path of a key.
pub fn split(key: &str) -> Option<(&str, &str)> {
    key.split_once('#')
}

/// The path of a case. Ids that `[rr:…]` tags in `name` declare are added to `declared`.
pub fn path(classname: &str, name: &str, declare: impl FnMut(&str)) -> Box<str> {
    joined(&nfc(classname.trim()), &nfc(without_tags(name, declare).trim()))
}

/// The path of a case whose names are so plain, as nearly all are, that nothing has to be done to them.
pub fn plain_path(classname: &str, name: &str) -> Option<Box<str>> {
    let is_plain = |text: &str| text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'Z' | b'\\'..=b'~'));
    (is_plain(classname) && is_plain(name)).then(|| joined(classname.trim_ascii(), name.trim_ascii()))
}

fn joined(classname: &str, name: &str) -> Box<str> {
    match (classname, name) {
        ("", "") => UNNAMED.into(),
        ("", name) => name.into(),
        (classname, name) => {
            let mut path = String::with_capacity(classname.len() + 2 + name.len());
            path.extend([classname, "::", name]);
            path.into()
        }
    }
}

fn without_tags(name: &str, mut declare: impl FnMut(&str)) -> Cow<'_, str> {
    let mut name = Cow::Borrowed(name);
    while let Some((before, ids, after)) = find_tag(&name) {
        declare(ids);
        name = Cow::Owned([before.strip_suffix([' ', '\t']).unwrap_or(before), after].concat());
    }
    name
}

fn find_tag(name: &str) -> Option<(&str, &str, &str)> {
    let start = memchr::memchr_iter(b'[', name.as_bytes()).find(|&at| name[at..].starts_with(TAG_OPEN))?;
    let (ids, after) = name[start + TAG_OPEN.len()..].split_once(']')?;
    Some((&name[..start], ids, after))
}

/// `name`, if `path` is `name [2]` or a later namesake.
pub fn without_ordinal(path: &str) -> Option<&str> {
    let (name, ordinal) = path.strip_suffix(']')?.rsplit_once(" [")?;
    ordinal.parse::<u32>().is_ok_and(|ordinal| ordinal > 1).then_some(name)
}

/// The ids in a tag or property value.
pub fn ids(list: &str) -> impl Iterator<Item = Text> {
    list.split(|c: char| c == ',' || c.is_whitespace()).filter(|id| !id.is_empty()).map(|id| nfc(id).into())
}

/// Why no case can have `path`, if that is so. `tail` is the part of it in which a tag would have been cut out.
pub fn flaw(path: &str, tail: &str) -> Option<&'static str> {
    if path.is_empty() {
        Some("it is empty")
    } else if path.trim().len() != path.len() {
        Some("it starts or ends with white space")
    } else if !is_nfc(path) {
        Some("it is not in Unicode normal form C")
    } else if find_tag(tail).is_some() && find_tag(tail.rsplit("::").next().unwrap_or(tail)).is_some() {
        Some("it holds an `[rr:…]` tag, which is cut out of every case's name")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_leave_the_name_and_declare_ids() {
        for (classname, name, expected, expected_ids) in [
            ("", "boots [rr:R-1] fast", "boots fast", "R-1"),
            ("C", "[rr:A, B] x  [rr:C]", "C::x", "A B C"),
            ("C [rr:A]", "x [rr:open", "C [rr:A]::x [rr:open", ""),
            (" ", " [rr:A]", "[unnamed]", "A"),
            ("e\u{301}", "t[a::b]", "\u{e9}::t[a::b]", ""),
        ] {
            let mut declared = Vec::new();
            let path = path(classname, name, |list| declared.extend(ids(list)));
            assert_eq!((&*path, declared.join(" ").as_str()), (expected, expected_ids));
            assert_eq!(flaw(&path, &path), None);
        }
    }
}
