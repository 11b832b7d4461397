//! Runs a command and hands on its output as it comes.

use std::io::{self, Write};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, SyncSender};
use std::time::{Duration, Instant};

use super::{Child, GRACE, detach, no_pipe, pipe};

/// How long a command that is out of time has between SIGTERM and SIGKILL.
const TIME_TO_END: Duration = Duration::from_secs(2);
const QUEUED_PIECES: usize = 16;
/// More than a pipe and the queue can hold. What comes beyond it after the end is a daemon's.
const LEFT_AT_END: usize = 2 << 20;

enum Event {
    Output(Vec<u8>),
    Ended(Option<ExitStatus>),
}

struct Pieces(SyncSender<Event>);

impl Write for Pieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(Event::Output(bytes.into())).map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Gives standard output and standard error to `each`, in the order in which they were written. However slow that
/// is, no output is lost and the time limit holds. `None` if the command timed out.
pub fn stream(
    mut command: Command,
    timeout: Duration,
    mut each: impl FnMut(&[u8]),
) -> Result<Option<ExitStatus>, String> {
    let (mut reader, writer) = pipe()?;
    command.stderr(writer.try_clone().map_err(no_pipe)?).stdout(writer);
    let mut child = Child::start(command)?;
    let (sender, events) = mpsc::sync_channel(QUEUED_PIECES);
    let mut pieces = Pieces(sender.clone());
    detach(move || _ = io::copy(&mut reader, &mut pieces))?;
    detach(move || {
        let exit = child.wait(timeout);
        match exit {
            Some(_) => drop(child),
            None => child.end_group(TIME_TO_END),
        }
        _ = sender.send(Event::Ended(exit));
    })?;
    let exit = loop {
        match events.recv() {
            Ok(Event::Output(bytes)) => each(&bytes),
            Ok(Event::Ended(exit)) => break exit,
            Err(_) => return Err("the command's end was not seen".into()),
        }
    };
    // A daemon that left the group may hold the pipe. Only the time spent waiting for it counts.
    let (mut patience, mut since, mut taken) = (GRACE, Instant::now(), 0);
    while taken < LEFT_AT_END
        && let Ok(Event::Output(bytes)) = events.recv_timeout(patience)
    {
        patience = patience.saturating_sub(since.elapsed());
        each(&bytes);
        (since, taken) = (Instant::now(), taken + bytes.len());
    }
    Ok(exit)
}
