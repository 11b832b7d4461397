//! Child processes, which end together with all that they started.

mod capture;
mod child;
#[cfg(target_os = "linux")]
mod linux;
mod live;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod os;
mod scratch;
mod stream;

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

pub use capture::{Capture, Output, Tail};
pub use child::{Child, GRACE};
pub use os::shell_status;
pub use scratch::{Scratch, remove_spent};
pub use stream::stream;

/// A command that has run.
pub struct Finished {
    /// `None` if it timed out.
    pub exit: Option<ExitStatus>,
    /// Standard output and standard error, in the order in which they were written.
    pub output: Output,
}

pub fn command(words: &[impl AsRef<OsStr>], directory: &Path) -> Result<Command, String> {
    let (program, arguments) = words.split_first().ok_or("the command is empty")?;
    // The standard library leaves open which directory a relative program starts at. A bare name is for `PATH`.
    let program = Path::new(program);
    let mut command =
        Command::new(if program.components().count() > 1 { directory.join(program) } else { program.into() });
    command.args(arguments).current_dir(directory);
    Ok(command)
}

/// Runs a command without input, and keeps the last `keep` bytes of its output.
pub fn run(words: &[String], directory: &Path, timeout: Duration, keep: usize) -> Result<Finished, String> {
    let mut command = command(words, directory)?;
    let (reader, writer) = pipe()?;
    command.stdin(Stdio::null()).stderr(writer.try_clone().map_err(no_pipe)?).stdout(writer);
    let (process, started, tail) = (child::spawn(command)?, Instant::now(), Tail::new(keep));
    remove_spent();
    #[cfg(target_os = "linux")]
    if linux::follow(&process, &reader, &mut tail.clone(), timeout) {
        let exit = child::reap(process);
        linux::drain(&reader, &mut tail.clone(), GRACE);
        return Ok(Finished { exit, output: tail.take() });
    }
    let mut child = Child::watch(process)?;
    let capture = Capture::start(reader, tail)?;
    // A process that ends just after its time is up is late all the same.
    let exit = timeout.checked_sub(started.elapsed()).and_then(|left| child.wait(left));
    drop(child);
    Ok(Finished { exit, output: capture.finish() })
}

pub fn pipe() -> Result<(std::io::PipeReader, std::io::PipeWriter), String> {
    std::io::pipe().map_err(no_pipe)
}

fn no_pipe(error: std::io::Error) -> String {
    format!("cannot open a pipe: {error}")
}

/// Starts a thread that nobody joins: it may be stuck on a pipe that a daemon has inherited.
pub fn detach(work: impl FnOnce() + Send + 'static) -> Result<(), String> {
    std::thread::Builder::new().spawn(work).map(drop).map_err(|error| format!("cannot start a thread: {error}"))
}
