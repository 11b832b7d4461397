//! A running process and its group.

use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::{detach, live, os};

/// How long a process has to tidy up once it is asked to end.
pub const GRACE: Duration = Duration::from_secs(1);

/// Dropping it ends the process and its group.
pub struct Child {
    id: u32,
    exit: Receiver<ExitStatus>,
    has_ended: bool,
}

/// Takes the command, so that its ends of the pipes are closed here.
pub fn spawn(mut command: Command) -> Result<std::process::Child, String> {
    os::watch_signals()?;
    os::own_group(&mut command);
    live::spawn(&mut command).map_err(|error| {
        let directory = command.get_current_dir().unwrap_or(".".as_ref()).display();
        format!("cannot start `{}` in {directory}: {error}", command.get_program().display())
    })
}

/// Waits for the process, and ends what it left running: that would hold the pipes open, and could write reports.
pub fn reap(mut process: std::process::Child) -> Option<ExitStatus> {
    let status = process.wait();
    os::sweep(process.id());
    live::forget_group(process.id());
    live::halt_if_interrupted();
    status.ok()
}

impl Child {
    pub fn start(command: Command) -> Result<Self, String> {
        Self::watch(spawn(command)?)
    }

    pub(super) fn watch(process: std::process::Child) -> Result<Self, String> {
        let (id, (sender, exit)) = (process.id(), mpsc::channel());
        let waiting = detach(move || reap(process).into_iter().for_each(|status| _ = sender.send(status)));
        if waiting.is_err() {
            os::kill(id);
            live::forget_group(id);
        }
        waiting.map(|()| Self { id, exit, has_ended: false })
    }

    /// `None` if it is still running after `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> Option<ExitStatus> {
        let exit = self.exit.recv_timeout(timeout);
        self.has_ended = exit != Err(RecvTimeoutError::Timeout);
        exit.ok()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        for end in [os::ask_to_end, os::kill] {
            if !self.has_ended {
                end(self.id);
                self.wait(GRACE);
            }
        }
        live::halt_if_interrupted();
    }
}
