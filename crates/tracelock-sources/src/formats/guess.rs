//! Proposes a format and a scope for a new source.

use foldhash::HashSet;

use super::{Document, Unit, decode, parse, text};

/// For a new source: its format, by name and content, and a scope whose units are non-empty and do not nest.
pub fn guess(uri: &str, bytes: &[u8]) -> Result<(&'static str, String), String> {
    let content = decode::html(bytes);
    let head = content[..content.floor_char_boundary(8192)].trim_start().to_ascii_lowercase();
    if head.starts_with("%pdf-") || head.contains('\0') {
        return Err("the document is not text; use its HTML, XML, Markdown or plain-text edition".into());
    }
    let mut format = format(uri, &head, bytes);
    let mut document = parse(format, bytes)?;
    if format == "rfc" && document.select("*")?.is_empty() {
        format = "text";
        document = parse(format, bytes)?;
    }
    let document = &*document;
    let scopes = match format {
        "rfc" => vec!["*".into()],
        "text" => vec![format!("lines:1-{}", text::lines(content.trim_end()).count())],
        "json" => json_scopes(document),
        "ietf" => vec![blocks(document, "t", &["li", "dd", "td"]), ":root".into()],
        "xml" => vec![
            blocks(document, "p", &[]),
            blocks(document, "para", &[]),
            ":not(:has(*)):not(:blank)".into(),
            ":root".into(),
        ],
        _ => vec![blocks(document, "p", &["li", "dd", "td"]), "body".into()],
    };
    let scope = scopes.into_iter().find(|scope| document.select(scope).is_ok_and(|units| is_sound(&units)));
    Ok((format, scope.ok_or_else(|| format!("the document has no text when read as `{format}`; check its address"))?))
}

fn format(uri: &str, head: &str, bytes: &[u8]) -> &'static str {
    let name =
        uri.split(['?', '#']).next().and_then(|path| path.rsplit('/').next()).unwrap_or(uri).to_ascii_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let has = |marks: &[&str]| marks.iter().any(|mark| head.contains(mark));
    let is_markup = head.starts_with('<');
    match extension {
        "md" | "markdown" if !head.starts_with("<!doctype html") => "markdown",
        "html" | "htm" | "xhtml" => "html",
        "json" => "json",
        _ if is_markup && has(&["<rfc ", "<rfc>", "<rfc\n", "<rfc\r"]) => "ietf",
        _ if is_markup && has(&["<!doctype html", "<html"]) => "html",
        "xml" => "xml",
        _ if head.starts_with("<?xml") || (is_markup && parse("xml", bytes).is_ok()) => "xml",
        _ if is_markup && extension != "txt" => "html",
        _ if head.starts_with(['{', '[']) && parse("json", bytes).is_ok() => "json",
        _ if name.starts_with("rfc") || name.starts_with("draft-") => "rfc",
        _ if has(&["request for comments:", "\ninternet-draft "]) => "rfc",
        _ if extension != "txt" && (head.starts_with("# ") || has(&["\n## "])) => "markdown",
        _ => "text",
    }
}

/// Paragraphs, and the outermost `others` that hold none. A filter is written only where it changes the result.
fn blocks(document: &dyn Document, paragraph: &str, others: &[&str]) -> String {
    let count = |selector: &str| document.select(selector).map_or(0, |units| units.len());
    let refine = |selector: String, filter: &str| {
        let refined = format!("{selector}:not({filter})");
        if count(&refined) < count(&selector) { refined } else { selector }
    };
    let mut kinds = vec![paragraph.to_owned()];
    kinds.extend(others.iter().map(|&name| refine(name.into(), &format!(":has({paragraph})"))));
    kinds.retain(|kind| count(kind) > 0);
    let filters: Vec<_> = kinds.iter().map(|kind| format!("{kind} *")).chain([":blank".into()]).collect();
    let parts = kinds.iter().map(|kind| filters.iter().fold(kind.clone(), |part, filter| refine(part, filter)));
    parts.filter(|part| count(part) > 0).collect::<Vec<_>>().join(", ")
}

/// The members of the document, or of the one value that wraps it; failing that, the whole.
fn json_scopes(document: &dyn Document) -> Vec<String> {
    let only = document.select("$.*").ok().filter(|members| members.len() == 1);
    let wrapper = only.and_then(|members| document.selector_for(&members[0].location));
    wrapper.map(|wrapper| wrapper + "[*]").into_iter().chain(["$[*]".into(), "$".into()]).collect()
}

fn is_sound(units: &[Unit]) -> bool {
    let locations: HashSet<&str> = units.iter().map(|unit| unit.location.as_str()).collect();
    let nests = |location: &str| location.match_indices('/').any(|(end, _)| locations.contains(&location[..end]));
    !units.is_empty() && units.iter().all(|unit| !unit.text.is_empty() && !nests(&unit.location))
}
