//! GitLab's code quality report.

use std::io;

use foldhash::HashMap;
use serde_json::json;
use tracelock_core::findings::Severity;

use super::Remark;
use crate::Sink;

pub fn write(out: &mut Sink, remarks: &[Remark]) -> io::Result<()> {
    // GitLab compares branches by fingerprint and shows one remark of each, so it holds no line, and is never repeated.
    let mut seen: HashMap<String, u32> = HashMap::default();
    let mut row = |remark: &Remark| {
        let (path, line) = remark.anchor();
        let identity = [remark.code, path, &remark.message].join("\n");
        let repeat = *seen.entry(identity.clone()).and_modify(|count| *count += 1).or_default();
        json!({
            "check_name": remark.code,
            "description": format!("{}; {}", remark.message, remark.fix),
            "fingerprint": &blake3::hash(format!("{identity}\n{repeat}").as_bytes()).to_hex()[..32],
            "severity": match remark.severity {
                Severity::Error => "major",
                Severity::Warning => "minor",
                Severity::Info => "info",
            },
            "location": {"path": path, "lines": {"begin": line}},
        })
    };
    crate::json::write(out, &remarks.iter().map(&mut row).collect::<Vec<_>>())
}
