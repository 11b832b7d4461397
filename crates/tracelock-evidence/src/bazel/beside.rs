//! The files that Bazel leaves beside a `test.xml`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use tracelock_core::evidence::Report;

// The values of `status` in Bazel's TestResultData message.
const PASSED: u64 = 1;
const FLAKY: u64 = 2;
const TIMED_OUT: u64 = 3;

pub fn files_beside(xml: &Path) -> [PathBuf; 3] {
    ["test.exited_prematurely", "test.cache_status", "test_attempts/attempt_1.xml"]
        .map(|name| xml.with_file_name("").join(name))
}

pub fn apply_files_beside(xml: &Path, report: &mut Report) {
    let [premature_exit, cache_status, first_attempt] = files_beside(xml);
    if premature_exit.exists() {
        return super::fail(report, "the test exited prematurely", true);
    }
    let mut bytes = Vec::new();
    // The status comes first; what follows can be long.
    if File::open(cache_status).and_then(|file| file.take(64).read_to_end(&mut bytes)).is_err() {
        return;
    }
    match status(&bytes) {
        Some((true, PASSED)) => {}
        Some((true, FLAKY)) if first_attempt.exists() => {}
        Some((true, FLAKY)) => super::mark_flaky(report),
        Some((_, TIMED_OUT)) => super::fail(report, "Bazel says that the test timed out", true),
        Some(_) => super::fail(report, "Bazel says that the test failed", false),
        None => report
            .file
            .remarks
            .push(format!("{}: the test.cache_status beside it cannot be read; pass --build-events", report.file.path)),
    }
}

/// Fields 2 and 3 of the protobuf message: whether the test passed, and its status.
fn status(mut bytes: &[u8]) -> Option<(bool, u64)> {
    let mut passed = false;
    loop {
        match (varint(&mut bytes)?, varint(&mut bytes)?) {
            (0x08, _) => {}
            (0x10, value) => passed = value == 1,
            (0x18, status) => return Some((passed, status)),
            _ => return None,
        }
    }
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let (own, rest) = bytes.split_at(bytes.iter().take(9).position(|byte| byte & 0x80 == 0)? + 1);
    *bytes = rest;
    Some(own.iter().rev().fold(0, |value, byte| value << 7 | u64::from(byte & 0x7f)))
}
