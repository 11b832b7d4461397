//! The process groups and directories that must not be left behind when this process is interrupted.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, RwLock};

static GROUPS: Mutex<Vec<u32>> = Mutex::new(Vec::new());
static GROUP_ENDED: Condvar = Condvar::new();
static DIRECTORIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
/// Locked for writing from an interruption on, so that nothing starts and no killed test is reported as failed.
static RUNNING: RwLock<()> = RwLock::new(());

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn spawn(command: &mut Command) -> io::Result<Child> {
    let _running = RUNNING.read();
    command.spawn().inspect(|child| lock(&GROUPS).push(child.id()))
}

pub fn forget_group(id: u32) {
    lock(&GROUPS).retain(|&other| other != id);
    GROUP_ENDED.notify_all();
}

pub fn add_directory(path: &Path) {
    lock(&DIRECTORIES).push(path.into());
}

pub fn forget_directory(path: &Path) {
    lock(&DIRECTORIES).retain(|other| other != path);
}

pub fn halt_if_interrupted() {
    drop(RUNNING.read());
}

/// Tells each group to end with `ask`, kills those that do not, and leaves all other users of this module waiting.
#[cfg_attr(not(unix), expect(dead_code))]
pub fn shut_down(ask: impl Fn(u32)) {
    std::mem::forget(RUNNING.write());
    let groups = lock(&GROUPS);
    groups.iter().copied().for_each(ask);
    let waited = GROUP_ENDED.wait_timeout_while(groups, super::GRACE, |groups| !groups.is_empty());
    waited.unwrap_or_else(PoisonError::into_inner).0.iter().copied().for_each(super::os::kill);
    lock(&DIRECTORIES).iter().for_each(|path| _ = std::fs::remove_dir_all(path));
}
