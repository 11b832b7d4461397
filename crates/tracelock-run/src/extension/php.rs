//! Starts a PHP class through the bridge.

use std::ffi::OsString;
use std::path::Path;

use crate::Role;
use crate::process::Scratch;

/// Starts the bridge's messages. All other output, be it from `echo`, a warning or a child, is only logged.
pub const MARKER: &[u8] = b"\x1etracelock ";

const API: &str = include_str!("../../php/api.php");
const BRIDGE: &str = include_str!("../../php/bridge.php");

pub fn command(class: &str, bootstrap: Option<&Path>, scratch: &Scratch) -> Result<Vec<OsString>, String> {
    scratch.write("api.php", API.as_bytes())?;
    let bridge = scratch.write("bridge.php", BRIDGE.as_bytes())?;
    let words = ["php", "-d", "display_errors=stderr", "-d", "log_errors=0", &bridge, class];
    Ok(words.into_iter().map(OsString::from).chain(bootstrap.map(OsString::from)).collect())
}

pub fn lacks(class: &str, role: Role) -> String {
    match role {
        Role::Source => format!(r"{class} does not implement Requirements\Source\SourceExtension"),
        Role::Runner => format!(r"{class} does not implement Requirements\Test\RunnerExtension"),
        Role::Ingestor => "an ingestor has to be a command, not a PHP class".into(),
    }
}
