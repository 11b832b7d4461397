//! SARIF 2.1.0, for code scanning and editors.

use std::io;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use tracelock_core::findings::Severity;
use tracelock_core::glossary;

use super::Remark;
use crate::Sink;

const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn write(out: &mut Sink, remarks: &[Remark]) -> io::Result<()> {
    let used = glossary::terms().into_iter().filter(|term| remarks.iter().any(|remark| remark.code == term.code));
    let rules = used.map(|term| {
        json!({
            "id": term.code,
            "shortDescription": {"text": term.summary},
            "help": {"text": term.page, "markdown": term.page},
        })
    });
    let run = json!({
        "tool": {"driver": {"name": "tracelock", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules)}},
        "columnKind": "unicodeCodePoints",
        "results": Vec::from_iter(remarks.iter().map(result)),
    });
    let schema = "https://json.schemastore.org/sarif-2.1.0.json";
    crate::json::write(out, &json!({"$schema": schema, "version": "2.1.0", "runs": [run]}))
}

fn result(remark: &Remark) -> Value {
    let (path, line) = remark.anchor();
    let mut region = json!({"startLine": line});
    if let Some(column @ 1..) = remark.place.as_ref().map(|place| place.column) {
        region["startColumn"] = column.into();
    }
    // In a message, `{0}` is a placeholder and `[text](target)` a link.
    let text = remark.text().replace('{', "{{").replace('}', "}}").replace("](", "] (");
    json!({
        "ruleId": remark.code,
        "level": if remark.severity == Severity::Info { "note" } else { remark.severity.name() },
        "message": {"text": text},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": utf8_percent_encode(path, NOT_IN_A_PATH).to_string()},
            "region": region,
        }}],
    })
}
