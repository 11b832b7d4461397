//! A running process and its group.

use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::{detach, live, os};

/// How long a process has to tidy up once it is asked to end.
pub const GRACE: Duration = Duration::from_secs(1);

/// Dropping it ends the process and its group.
pub struct Child {
    id: u32,
    exit: Receiver<ExitStatus>,
    has_ended: bool,
    /// Until when the rest of its group may outlive it.
    reprieve: Arc<OnceLock<Instant>>,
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

    pub(super) fn watch(mut process: std::process::Child) -> Result<Self, String> {
        let (id, (sender, exit)) = (process.id(), mpsc::channel());
        let reprieve = Arc::new(OnceLock::new());
        let until = Arc::clone(&reprieve);
        let waiting = detach(move || {
            _ = process.wait();
            while until.get().is_some_and(|until| Instant::now() < *until) && os::has_members(id) {
                std::thread::sleep(Duration::from_millis(10));
            }
            reap(process).into_iter().for_each(|status| _ = sender.send(status));
        });
        if waiting.is_err() {
            os::kill(id);
            live::forget_group(id);
        }
        waiting.map(|()| Self { id, exit, has_ended: false, reprieve })
    }

    /// Asks the whole group to end, and kills what is left of it after `grace`.
    pub fn end_group(mut self, grace: Duration) {
        _ = self.reprieve.set(Instant::now() + grace);
        os::ask_to_end(self.id);
        if self.wait(grace).is_none() {
            os::kill(self.id);
        }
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
