//! A second process that waits for the lock during a change. It gets the lock only if the first one is killed, and
//! then recovers at once, so that the tree does not stay half-written until the next command.

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

const ROOT_VARIABLE: &str = "TRACELOCK_WATCHDOG_ROOT";

static IS_ENABLED: AtomicBool = AtomicBool::new(false);

/// To be called first in `main`: `commit` may then start this program again as its watchdog. In that process, this
/// function does not return.
pub fn enable_watchdog() {
    let Some(root) = std::env::var_os(ROOT_VARIABLE) else { return IS_ENABLED.store(true, Ordering::Relaxed) };
    let outcome = super::recover(root.as_ref());
    let status = i32::from(outcome.is_err());
    if let Some(told) = outcome.unwrap_or_else(|error| Some(error.to_string())) {
        _ = writeln!(std::io::stderr(), "tracelock: {told}");
    }
    std::process::exit(status);
}

/// To be dropped before the lock is.
pub struct Watchdog(Child);

impl Watchdog {
    /// A change goes ahead without one, for the journal still protects it.
    pub fn start(root: &Path) -> Option<Self> {
        let program = IS_ENABLED.load(Ordering::Relaxed).then(std::env::current_exe)?.ok()?;
        let mut command = Command::new(program);
        // It shares our output, so that whoever reads that to its end has also waited for the recovery.
        command.env(ROOT_VARIABLE, root.join(".")).stdin(Stdio::null());
        // In a group of its own, it is spared when a terminal or a time limit ends ours.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);
        }
        command.spawn().ok().map(Self)
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
