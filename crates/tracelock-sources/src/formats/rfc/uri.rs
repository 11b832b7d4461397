//! The addresses under which RFCs are published.

use crate::formats::is_number;

/// Where the plain-text edition of an RFC is, if `uri` is a common URL of one.
pub fn plain_rfc_uri(uri: &str) -> Option<String> {
    let uri = uri.to_ascii_lowercase();
    let address = uri.strip_prefix("https://").or_else(|| uri.strip_prefix("http://"))?;
    let (host, path) = address.split(['?', '#']).next()?.split_once('/')?;
    let (folder, file) = path.trim_end_matches('/').rsplit_once('/')?;
    let known = matches!(
        (host.strip_prefix("www.").unwrap_or(host), folder),
        ("rfc-editor.org", "rfc" | "info")
            | ("datatracker.ietf.org", "doc" | "doc/html")
            | ("tools.ietf.org", "html" | "rfc")
            | ("ietf.org", "rfc")
    );
    let (stem, extension) = file.split_once('.').unwrap_or((file, "txt"));
    let number: u32 = stem.strip_prefix("rfc").filter(|digits| is_number(digits))?.parse().ok()?;
    (known && matches!(extension, "txt" | "html" | "xml" | "pdf" | "txt.html"))
        .then(|| format!("https://www.rfc-editor.org/rfc/rfc{number}.txt"))
}
