//! Follows a process and its output on the calling thread. Waking other threads can take longer than a short test.

use std::io::{PipeReader, Read, Write};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, PidfdFlags, pidfd_open};

/// Copies `pipe` to `out` until the process has ended, which it tells. It gives up early on a kernel without pidfds.
pub fn follow(process: &std::process::Child, pipe: &PipeReader, out: &mut impl Write, timeout: Duration) -> bool {
    let Ok(handle) = pidfd_open(Pid::from_child(process), PidfdFlags::empty()) else { return false };
    let mut watched = [PollFd::new(&handle, PollFlags::IN), PollFd::new(pipe, PollFlags::IN)];
    let (started, mut count) = (Instant::now(), watched.len());
    while wait(&mut watched[..count], started, timeout) {
        if !watched[0].revents().is_empty() {
            return true;
        }
        if !copy_some(pipe, out) {
            count = 1;
        }
    }
    false
}

/// Copies `pipe` to `out` until it is closed or the time is up.
pub fn drain(pipe: &PipeReader, out: &mut impl Write, timeout: Duration) {
    let started = Instant::now();
    while wait(&mut [PollFd::new(pipe, PollFlags::IN)], started, timeout) && copy_some(pipe, out) {}
}

/// Whether one of `watched` became ready in time.
fn wait(watched: &mut [PollFd], started: Instant, timeout: Duration) -> bool {
    while let Some(left) = timeout.checked_sub(started.elapsed()) {
        match poll(watched, Timespec::try_from(left).ok().as_ref()) {
            Err(Errno::INTR) => {}
            ready => return ready.is_ok_and(|count| count > 0),
        }
    }
    false
}

/// Whether the pipe is still open.
fn copy_some(mut pipe: &PipeReader, out: &mut impl Write) -> bool {
    let mut buffer = [0; 16 << 10];
    pipe.read(&mut buffer).is_ok_and(|count| count > 0 && out.write_all(&buffer[..count]).is_ok())
}
