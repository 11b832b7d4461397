//! The editor's own page, scripts and styles, and those that it shares with the report.

use rust_embed::Embed;
use tracelock_report::web;

#[derive(Embed)]
#[folder = "web"]
struct Files;

/// The media type and the content of what is at `path`.
pub fn at(path: &str) -> Option<(&'static str, Vec<u8>)> {
    let path = if path == "/" { "/editor/index.html" } else { path };
    let media = match path.rsplit_once('.').filter(|_| !path.contains(".."))?.1 {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    let content = match path {
        "/shared/all.css" => web::styles().into(),
        // The scripts import the shared ones by the path that they have in the source.
        _ if let Some(name) = path.strip_prefix("/tracelock-report/web/") => web::file(name)?.into(),
        _ => Files::get(path.strip_prefix("/editor/")?)?.data.into(),
    };
    Some((media, content))
}
