//! Process trees on Windows. Children share the console, so they get its Ctrl-C by themselves.

use std::process::{Command, ExitStatus, Stdio};

pub fn own_group(_: &mut Command) {}

pub fn ask_to_end(id: u32) {
    kill(id);
}

pub fn kill(id: u32) {
    let mut command = Command::new("taskkill");
    _ = command.args(["/T", "/F", "/PID", &id.to_string()]).stdout(Stdio::null()).stderr(Stdio::null()).status();
}

/// A tree cannot be found once its root has ended.
pub fn sweep(_: u32) {}

pub fn has_members(_: u32) -> bool {
    false
}

pub fn shell_status(exit: ExitStatus) -> i32 {
    exit.code().unwrap_or(1)
}

/// The temporary directory is the user's own already.
pub fn make_private(_: &mut tempfile::Builder) {}

pub fn watch_signals() -> Result<(), String> {
    Ok(())
}
