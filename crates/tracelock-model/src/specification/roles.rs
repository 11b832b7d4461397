//! The text between single backquotes, under a role or as a link, and backslash escapes.

use super::inline::EMBED_URL;

/// Stands for a backslash that escapes the next character. No accepted file holds it.
pub(super) const ESCAPE: char = '\0';

/// What is not supported, and the fix.
type Refusal = (String, &'static str);

/// An escaped space or line break goes with its backslash.
pub(super) fn unescape(chars: &[char]) -> String {
    let is_escaped_space = |at: usize| at > 0 && chars[at - 1] == ESCAPE && matches!(chars[at], ' ' | '\n');
    (0..chars.len()).filter(|&at| chars[at] != ESCAPE && !is_escaped_space(at)).map(|at| chars[at]).collect()
}

pub(super) fn with_backslashes(chars: &[char]) -> String {
    chars.iter().map(|&c| if c == ESCAPE { '\\' } else { c }).collect()
}

/// `prefix` and `suffix` are what touches the backquotes: a role in its colons, underscores or nothing.
pub(super) fn text(prefix: &str, content: &[char], suffix: &str) -> Result<String, Refusal> {
    let role = match (prefix, suffix) {
        ("", "_" | "__") => return link_text(content).ok_or(("a link without a plain URL".to_owned(), EMBED_URL)),
        ("", role) | (role, "") if !role.ends_with('_') => role.trim_matches(':').to_ascii_lowercase(),
        _ => return Err(("a role together with a link or another role".to_owned(), "keep one of them")),
    };
    let text = unescape(content);
    let number = |digits: &str| digits.parse::<u32>().ok().filter(|_| !digits.starts_with('+'));
    let numbered = match role.as_str() {
        "" | "t" | "title" | "title-reference" | "emphasis" | "strong" | "literal" | "sub" | "subscript" | "sup"
        | "superscript" | "ab" | "abbreviation" | "ac" | "acronym" => return Ok(text),
        "code" | "math" => return Ok(with_backslashes(content)),
        "pep" | "pep-reference" => number(&text).filter(|&it| it <= 9999).map(|_| format!("PEP {text}")),
        "rfc" | "rfc-reference" => number(&text).filter(|&it| it > 0).map(|it| format!("RFC {it}")),
        _ => {
            return Err((format!("the role `:{role}:`"), "remove the role, or put the text between double backquotes"));
        }
    };
    numbered.ok_or((format!("this text for the role `:{role}:`"), "give only the number of the document"))
}

/// The text of `text <URL>`, or the URL if it stands alone.
fn link_text(content: &[char]) -> Option<String> {
    let content = content.strip_suffix(&['>'])?;
    let open = content.iter().rposition(|&c| c == '<')?;
    let url: String = content[open + 1..].iter().collect();
    if url.is_empty() || url.trim() != url || url.contains(['>', ESCAPE]) || url.ends_with('_') {
        return None;
    }
    match content[..open].iter().rposition(|c| !matches!(c, ' ' | '\n')) {
        Some(last) => (last + 1 < open).then(|| unescape(&content[..=last])),
        // docutils puts `mailto:` before some of those with an `@`.
        None => (url.contains(':') || !url.contains('@')).then(|| url.split_whitespace().collect()),
    }
}
