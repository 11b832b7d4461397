//! The one place where a signal ends this process, so that work can put that off or tidy up first.

use std::sync::{OnceLock, PoisonError, RwLock, RwLockReadGuard};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

static MAY_END: RwLock<()> = RwLock::new(());
static TIDY_UP: OnceLock<fn(i32)> = OnceLock::new();

/// A signal ends the process only when the result has been dropped.
pub fn put_off() -> Result<RwLockReadGuard<'static, ()>, String> {
    watch().map(|()| MAY_END.read().unwrap_or_else(PoisonError::into_inner))
}

/// Has `tidy_up` called with the signal before it ends the process. The first function given stays.
pub fn tidy_up_with(tidy_up: fn(i32)) -> Result<(), String> {
    _ = TIDY_UP.set(tidy_up);
    watch()
}

/// From now on, a signal removes the files that are half written before it ends the process.
pub fn watch() -> Result<(), String> {
    static WATCHING: OnceLock<Result<(), String>> = OnceLock::new();
    let watch = || {
        let ignored = ignored_signals();
        let fatal = [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0);
        let mut signals = Signals::new(fatal)?;
        std::thread::Builder::new().spawn(move || signals.forever().next().map(end)).map(drop)
    };
    WATCHING.get_or_init(|| watch().map_err(|error| format!("cannot watch for signals: {error}"))).clone()
}

fn end(signal: i32) {
    let _nothing_may_start = MAY_END.write();
    if let Some(tidy_up) = TIDY_UP.get() {
        tidy_up(signal);
    }
    let _nothing_may_be_written = crate::replace::remove_unfinished();
    _ = signal_hook::low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal);
}

/// A mask of the signals that must stay ignored, as under `nohup`. It is empty where there is no `/proc`.
fn ignored_signals() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok()).unwrap_or(0)
}
