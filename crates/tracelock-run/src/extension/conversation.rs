//! One extension process, from its request to its exit.

use std::ffi::OsString;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::{Extension, Program, php, wire};
use crate::process::{self, Capture, Child, GRACE, Scratch, Tail};
use crate::protocol::{Message, Request};

pub struct Conversation {
    child: Child,
    input: Option<SyncSender<String>>,
    output: Receiver<Result<Vec<u8>, String>>,
    started: Instant,
    timeout: Duration,
    pub scratch: Scratch,
}

impl Extension {
    /// Sends `request` to a new process. What `talk` makes of it only counts if the process then ends cleanly.
    pub(super) fn ask<T>(
        &self,
        request: Request,
        timeout: Duration,
        talk: impl FnOnce(&mut Conversation) -> Result<T, String>,
    ) -> Result<T, String> {
        let (mut conversation, log) = Conversation::start(self, timeout).map_err(|why| self.blame(&why))?;
        let answer = conversation.send(request).and_then(|()| talk(&mut conversation));
        let answer = answer.and_then(|answer| conversation.close().map(|()| answer));
        drop(conversation);
        answer.map_err(|why| log.finish().below(&self.blame(&why)))
    }
}

impl Conversation {
    fn start(extension: &Extension, timeout: Duration) -> Result<(Self, Capture), String> {
        let scratch = Scratch::new()?;
        let (words, marker) = match &extension.program {
            Program::Command(words) => (words.iter().map(OsString::from).collect(), &[][..]),
            Program::PhpClass { class, bootstrap } => {
                (php::command(class, bootstrap.as_deref(), &scratch)?, php::MARKER)
            }
        };
        let mut command = process::command(&words, &extension.directory)?;
        let (stdin, stdout, stderr) = (process::pipe()?, process::pipe()?, process::pipe()?);
        command.stdin(stdin.0).stdout(stdout.1).stderr(stderr.1);
        let child = Child::start(command)?;
        let log = Capture::start(stderr.0, Tail::new(Capture::SHORT))?;
        let (input, output) = (Some(wire::writer(stdin.1)?), wire::reader(stdout.0, marker, log.writer())?);
        Ok((Self { child, input, output, started: Instant::now(), timeout, scratch }, log))
    }

    pub fn send(&self, message: impl Serialize) -> Result<(), String> {
        let line = wire::encode(message)?;
        let sent = self.input.as_ref().and_then(|input| input.try_send(line).ok());
        sent.ok_or_else(|| "it makes calls without reading the replies".into())
    }

    /// The next message, unless that is `error`.
    pub fn receive(&mut self) -> Result<Message, String> {
        // A line that is waiting would be received even with no time left.
        let left = Some(self.time_left()).filter(|left| !left.is_zero()).ok_or_else(|| self.timed_out())?;
        match self.output.recv_timeout(left) {
            Ok(line) => match wire::decode(&line?)? {
                Message::Error { message } => Err(message),
                message => Ok(message),
            },
            Err(RecvTimeoutError::Timeout) => Err(self.timed_out()),
            Err(RecvTimeoutError::Disconnected) => Err(match self.child.wait(GRACE) {
                Some(exit) => format!("it ended without an answer ({exit})"),
                None => "it closed its output without an answer".into(),
            }),
        }
    }

    /// A second answer or a late crash puts the first answer in doubt.
    fn close(&mut self) -> Result<(), String> {
        self.input = None;
        let exit = self.child.wait(self.time_left());
        match (self.output.recv_timeout(if exit.is_some() { GRACE } else { Duration::ZERO }), exit) {
            (Ok(_), _) => Err("it went on writing after its answer".into()),
            (_, None) => Err(format!("it answered, but did not exit within {:.1?}", self.timeout)),
            (_, Some(exit)) if !exit.success() => Err(format!("it failed after its answer ({exit})")),
            _ => Ok(()),
        }
    }

    fn time_left(&self) -> Duration {
        self.timeout.saturating_sub(self.started.elapsed())
    }

    fn timed_out(&self) -> String {
        format!("timed out after {:.1?}", self.timeout)
    }
}
