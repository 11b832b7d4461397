//! Tags a test with the requirement that it verifies.
//!
//! ```
//! fn stops_on_occlusion() {
//!     rr::verifies!("REQ-1");
//! }
//! ```
//!
//! Each call appends a line to the file that `RR_TRACE_FILE` names, and does nothing if that is not set.
//! `tracelock wrap -- cargo test` sets it, and joins the lines to the tests' results.

#![forbid(unsafe_code)]

mod json;

use std::env;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;

use json::Object;

/// Says that the running test verifies a requirement. Make it the test's first line.
///
/// ```
/// rr::verifies!("REQ-1");
/// rr::verifies!("REQ-1"; level = "sil");
/// ```
///
/// Several ids are all recorded, with a warning: by default such a test counts for none of them.
///
/// # Panics
///
/// If `RR_TRACE_FILE` is relative or cannot be written, or `TRACELOCK_BUILD` is malformed.
#[macro_export]
macro_rules! verifies {
    ($($id:expr),+ $(,)?) => {
        $crate::verifies!($($id),+; level = "")
    };
    ($($id:expr),+ ; level = $level:expr $(,)?) => {{
        struct Here;
        $crate::record(
            &[$(::std::convert::AsRef::<str>::as_ref(&$id)),+],
            ::std::convert::AsRef::<str>::as_ref(&$level),
            ::std::any::type_name::<Here>(),
        )
    }};
}

/// `here` is the path of a type that is declared where the macro stands.
#[doc(hidden)]
#[track_caller]
pub fn record(ids: &[&str], level: &str, here: &str) {
    let path = match env::var_os("RR_TRACE_FILE") {
        Some(path) if !path.is_empty() => path,
        _ => return,
    };
    // A failing test that lost its tag would leave its requirement to the tests that passed.
    if let Err(why) = trace(ids, level, here).and_then(|line| append(path.as_ref(), &line)) {
        panic!("rr::verifies!: {why}");
    }
    if ids.len() > 1 {
        eprintln!("warning: [RR-E101] this test names several requirements ({}); split it", ids.join(", "));
    }
}

fn trace(ids: &[&str], level: &str, here: &str) -> Result<String, String> {
    let mut line = Object::default();
    // A process that a test starts inherits nextest's variables, but not its arguments.
    match env::var("NEXTEST_TEST_NAME").ok().filter(|test| env::args_os().any(|word| word == **test)) {
        Some(test) => {
            line.text("test", &test);
            line.text("nextest_binary", &env::var("NEXTEST_BINARY_ID").unwrap_or_default());
            line.text("nextest_run", &env::var("NEXTEST_RUN_ID").unwrap_or_default());
        }
        None => line.text("test", std::thread::current().name().unwrap_or_default()),
    }
    match ids {
        [id] => line.text("requirement", id),
        _ => line.list("requirements", ids),
    }
    if !level.is_empty() {
        line.text("level", level);
    }
    let executable = env::current_exe().ok().or_else(|| env::args_os().next().map(Into::into)).unwrap_or_default();
    line.text("binary", &executable.file_stem().unwrap_or_default().to_string_lossy());
    line.text("function", &function(here));
    if let Some(build) = env::var_os("TRACELOCK_BUILD") {
        line.object("artifact", stamps(build.to_str().ok_or("TRACELOCK_BUILD is not UTF-8")?)?);
    }
    Ok(line.finish() + "\n")
}

/// `tests::stops` from `pump::tests::stops::{{closure}}::Here`, which is how libtest would name it.
fn function(here: &str) -> String {
    let mut parts: Vec<&str> = here.split("::").skip(1).filter(|part| !part.starts_with('{')).collect();
    parts.pop();
    parts.join("::")
}

fn stamps(build: &str) -> Result<Object, String> {
    let mut stamps = Object::default();
    for item in build.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        let (key, value) = item.split_once('=').unwrap_or(("commit", item));
        match (key.trim(), value.trim()) {
            ("", _) | (_, "") => return Err(format!("TRACELOCK_BUILD: `{item}` lacks a key or a value")),
            (key, value) => stamps.text(key, value),
        }
    }
    Ok(stamps)
}

/// In one write, so that the lines of parallel tests do not mix.
fn append(path: &Path, line: &str) -> Result<(), String> {
    if path.is_relative() {
        return Err("RR_TRACE_FILE must be an absolute path, for each package is tested in its own directory".into());
    }
    let file = OpenOptions::new().append(true).create(true).open(path);
    file.and_then(|mut file| file.write_all(line.as_bytes()))
        .map_err(|error| format!("cannot write RR_TRACE_FILE, {}: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::stamps;

    #[test]
    fn a_build_is_a_list_of_stamps() {
        let stamps = |build| stamps(build).map(super::Object::finish);
        assert_eq!(stamps(" abc , ,fw = a=\"\\\t1"), Ok(r#"{"commit":"abc","fw":"a=\"\\\u00091"}"#.into()));
        assert_eq!(stamps(" "), Ok("{}".into()));
        assert!(stamps("fw=").is_err() && stamps("=1").is_err());
    }
}
