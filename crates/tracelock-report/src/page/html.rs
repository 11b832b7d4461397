//! The report as one file: its scripts and styles, and every part of the page.

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use flate2::Compression;
use flate2::write::GzEncoder;
use quick_xml::escape::escape;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::Page;
use crate::{Sink, web};

/// Up to this many cases and entities the parts stay as they are, so that the file can be searched and compared.
const PLAIN_UP_TO: usize = 5_000;

/// `view` is where it opens.
pub fn write(out: &mut Sink, page: &Page, view: &str) -> io::Result<()> {
    let is_packed = page.shown.len() + page.assessment.evidence.case_count() > PLAIN_UP_TO;
    let element = |name: String| {
        let json = page.part(&name).unwrap_or_default();
        let (format, content) = match is_packed && name != "overview" {
            true => ("gzip", packed(&json)?),
            // In JSON it can stand only in a string, where it could end the element.
            false => ("json", String::from_utf8_lossy(&json).replace('<', r"\u003c")),
        };
        Ok(format!("<script type=\"application/{format}\" id=\"part-{name}\">{content}</script>\n"))
    };
    let parts: Vec<String> = page.names().into_par_iter().with_max_len(1).map(element).collect::<io::Result<_>>()?;

    // Inline modules cannot import each other, so each gets an address that holds its text.
    let address = |text: &str| {
        format!("data:text/javascript;base64,{}", BASE64.encode(text.replace("from \"./", "from \"tracelock/")))
    };
    let modules: serde_json::Map<_, _> =
        web::files(".js").map(|(name, text)| (format!("tracelock/{name}"), address(&text).into())).collect();
    let (imports, start) = (serde_json::json!({"imports": modules}).to_string(), "import \"tracelock/report.js\";");
    let styles = web::styles();
    let [of_imports, of_start, of_styles] = [&imports, start, &styles].map(|text| BASE64.encode(Sha256::digest(text)));

    let (title, gate) = (escape(&page.settings.title), page.gate);
    let outcome = if gate.passes() { "passes" } else { "fails" };
    write!(
        out,
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src data: 'sha256-{of_imports}' 'sha256-{of_start}'; style-src 'sha256-{of_styles}'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{styles}</style>
<body data-view="{view}">
<noscript><h1>{title}</h1><p>The gate {outcome}: {} of {} requirements are verified. The rest of this report needs JavaScript.</p></noscript>
"#,
        gate.verified, gate.in_scope
    )?;
    parts.iter().try_for_each(|part| out.write_all(part.as_bytes()))?;
    writeln!(
        out,
        "<script type=\"importmap\">{imports}</script>\n<script type=\"module\">{start}</script>\n</body>\n</html>"
    )
}

fn packed(json: &[u8]) -> io::Result<String> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(2));
    encoder.write_all(json)?;
    Ok(BASE64.encode(encoder.finish()?))
}
