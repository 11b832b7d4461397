//! Process groups, signals and permissions on Unix.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::OnceLock;

use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

use super::{detach, live};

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
    static WATCHING: OnceLock<Result<(), String>> = OnceLock::new();
    let watch = || {
        let ignored = ignored_signals();
        let fatal = [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0);
        let mut signals = Signals::new(fatal).map_err(|error| format!("cannot watch for signals: {error}"))?;
        detach(move || {
            if let Some(signal) = signals.forever().next() {
                live::shut_down(|group| send(group, Signal::from_named_raw(signal).unwrap_or(Signal::TERM)));
                _ = signal_hook::low_level::emulate_default_handler(signal);
                std::process::exit(128 + signal);
            }
        })
    };
    WATCHING.get_or_init(watch).clone()
}

/// A mask of the signals that must stay ignored, as under `nohup`. It is empty where there is no `/proc`.
fn ignored_signals() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok()).unwrap_or(0)
}
