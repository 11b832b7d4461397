//! Process groups, signals and permissions on Unix.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};

use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
use tracelock_input::interrupt;

use super::live;

pub fn own_group(command: &mut Command) {
    command.process_group(0);
}

pub fn ask_to_end(group: u32) {
    send(group, Signal::TERM);
}

pub fn kill(group: u32) {
    send(group, Signal::KILL);
}

/// Ends what remains of a group whose leader has ended.
pub fn sweep(group: u32) {
    kill(group);
}

pub fn has_members(group: u32) -> bool {
    pid(group).is_some_and(|group| test_kill_process_group(group).is_ok())
}

/// The status as a shell would give it.
pub fn shell_status(exit: ExitStatus) -> i32 {
    exit.code().unwrap_or_else(|| 128 + exit.signal().unwrap_or(0))
}

fn pid(id: u32) -> Option<Pid> {
    i32::try_from(id).ok().and_then(Pid::from_raw)
}

fn send(group: u32, signal: Signal) {
    if let Some(group) = pid(group) {
        // It fails if the group is gone, which is what was wanted.
        _ = kill_process_group(group, signal);
    }
}

pub fn make_private(directory: &mut tempfile::Builder) {
    directory.permissions(Permissions::from_mode(0o700));
}

/// A child in a group of its own does not get the terminal's Ctrl-C, so it has to be passed on.
pub fn watch_signals() -> Result<(), String> {
    let pass_on = |signal| live::shut_down(|group| send(group, Signal::from_named_raw(signal).unwrap_or(Signal::TERM)));
    interrupt::tidy_up_with(pass_on)
}
