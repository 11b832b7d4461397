//! Target labels: Bazel labels, and the pseudo-targets of evidence from elsewhere.

use compact_str::format_compact;

use crate::text::{Text, nfc};

pub const SUITE: &str = "suite:";
pub const RECORD: &str = "record:";
/// The tests that `spec` has a runner run.
pub const RUN: &str = "run:";
const PSEUDO: [&str; 3] = [SUITE, RECORD, RUN];

pub fn is_pseudo(label: &str) -> bool {
    PSEUDO.iter().any(|prefix| label.starts_with(prefix))
}

/// A pseudo-target for any `name` that a runner may write.
pub fn pseudo(prefix: &str, name: &str) -> Text {
    match nfc(name.trim()).as_ref() {
        "" => format_compact!("{prefix}{}", crate::key::UNNAMED),
        name if name.contains(['#', '\n', '\r']) => format_compact!("{prefix}{}", name.replace(['#', '\n', '\r'], "_")),
        name => format_compact!("{prefix}{name}"),
    }
}

/// The one spelling of `label` that claims, locks, lanes and evidence are compared in, or why it is no label.
pub fn canonical(label: &str, main_repo: &str) -> Result<Text, &'static str> {
    let label = label.trim();
    if let Some(name) = PSEUDO.iter().find_map(|prefix| label.strip_prefix(prefix)) {
        return match name {
            "" => Err("the name after the colon is missing"),
            _ if name.contains(['#', '\n', '\r']) => Err("it holds `#` or a line break"),
            _ => Ok(nfc(label).into()),
        };
    }
    if label.contains(|c: char| c.is_whitespace() || c.is_control() || "#*\"'\\".contains(c)) {
        return Err("it holds white space or one of # * \" ' \\");
    }
    let (repository, local) = match label.strip_prefix("@@").or_else(|| label.strip_prefix('@')) {
        Some(rest) => rest.split_once("//").map_or((rest, None), |(repository, local)| (repository, Some(local))),
        None => (
            "",
            Some(label.strip_prefix("//").ok_or("it does not start with `//`, `@`, `suite:`, `record:` or `run:`")?),
        ),
    };
    if !repository.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.~+-".contains(&byte)) {
        return Err("its repository name holds a character outside A-Z a-z 0-9 _ . ~ + -");
    }
    let repository = module_name(repository);
    let (package, name) = match local {
        None => ("", repository),
        Some(local) => local.split_once(':').unwrap_or((local, local.rsplit('/').next().unwrap_or(local))),
    };
    check_parts(package, name)?;
    Ok(match repository {
        _ if repository.is_empty() || repository == main_repo => format_compact!("//{package}:{name}"),
        _ if repository.contains(['~', '+']) => format_compact!("@@{repository}//{package}:{name}"),
        _ => format_compact!("@{repository}//{package}:{name}"),
    })
}

/// Bazel's canonical names `r+`, `r~` and `r~1.2` all stand for the module `r`.
fn module_name(repository: &str) -> &str {
    let Some(end) = repository.find(['~', '+']).filter(|&end| end > 0) else { return repository };
    let rest = &repository[end + 1..];
    let is_version = repository[end..].starts_with('~')
        && rest.starts_with(|c: char| c.is_ascii_digit())
        && !rest.contains(['~', '+']);
    if rest.is_empty() || is_version { &repository[..end] } else { repository }
}

fn check_parts(package: &str, name: &str) -> Result<(), &'static str> {
    let package_segments = || package.split('/').filter(|_| !package.is_empty());
    let segments = || package_segments().chain(name.split('/'));
    if name.is_empty() {
        Err("the target's name is empty")
    } else if name.contains(':') {
        Err("it has a second `:`")
    } else if segments().any(str::is_empty) {
        Err("it has a leading, trailing or doubled `/`")
    } else if segments().any(|segment| matches!(segment, "." | "..")) || package_segments().any(|s| s == "...") {
        Err("it has a `.`, `..` or `...` segment")
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_target_agree() {
        for (written, expected) in [
            (" //p:n ", "//p:n"),
            ("@//p:n", "//p:n"),
            ("@@//p:n", "//p:n"),
            ("@pump//p:n", "//p:n"),
            ("@@pump+//p:n", "//p:n"),
            ("//a/b", "//a/b:b"),
            ("//:n", "//:n"),
            ("//a:dir/n", "//a:dir/n"),
            ("@r", "@r//:r"),
            ("@@r//p", "@r//p:p"),
            ("@r+//p:n", "@r//p:n"),
            ("@@r~//p:n", "@r//p:n"),
            ("@r~1.2//p:n", "@r//p:n"),
            ("@a++ext+b//p:n", "@@a++ext+b//p:n"),
            ("@a~ext~b//p:n", "@@a~ext~b//p:n"),
            ("suite:Two words", "suite:Two words"),
            ("record:1.10", "record:1.10"),
        ] {
            assert_eq!(canonical(written, "pump").as_deref(), Ok(expected), "{written}");
            assert_eq!(canonical(expected, "pump").as_deref(), Ok(expected));
        }
    }

    #[test]
    fn malformed_labels_are_refused() {
        for written in [
            "",
            ":n",
            "p:n",
            "//",
            "@",
            "@r//",
            "//p:",
            "//p:n:m",
            "///p:n",
            "//p/:n",
            "//a//b:n",
            "//p:n/",
            "//./p:n",
            "//p/..:n",
            "//p/...",
            "//p:a b",
            "//p:n#c",
            "//p:*",
            "@r!//p:n",
            "suite: ",
            "record:a#b",
        ] {
            assert!(canonical(written, "").is_err(), "{written}");
        }
    }
}
