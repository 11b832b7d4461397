//! Keeps the end of what a process writes, however much that is.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Write};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};

use super::live::lock;
use super::{GRACE, detach};

/// How many bytes of output a message shows.
const SHOWN: usize = 4096;

pub struct Output {
    pub bytes: Vec<u8>,
    /// Its start was dropped.
    pub is_cut: bool,
}

impl Output {
    /// `headline`, with the end of the output below it.
    pub fn below(&self, headline: &str) -> String {
        let start = self.bytes.len().saturating_sub(SHOWN);
        let ellipsis = if start > 0 { "…" } else { "" };
        match String::from_utf8_lossy(&self.bytes[start..]).trim() {
            "" => headline.into(),
            tail => format!("{headline}\n{ellipsis}{tail}"),
        }
    }
}

#[derive(Clone)]
pub struct Tail {
    /// The bytes, and whether any were dropped.
    kept: Arc<Mutex<(VecDeque<u8>, bool)>>,
    limit: usize,
}

impl Tail {
    pub fn new(limit: usize) -> Self {
        Self { kept: Arc::default(), limit }
    }

    pub fn take(&self) -> Output {
        let (bytes, is_cut) = std::mem::take(&mut *lock(&self.kept));
        Output { bytes: bytes.into(), is_cut }
    }
}

impl Write for Tail {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let (bytes, is_cut) = &mut *lock(&self.kept);
        bytes.extend(more);
        let excess = bytes.len().saturating_sub(self.limit);
        bytes.drain(..excess);
        *is_cut |= excess > 0;
        Ok(more.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Capture {
    tail: Tail,
    closed: Receiver<()>,
}

impl Capture {
    /// Enough for a message.
    pub const SHORT: usize = 2 * SHOWN;

    pub fn start(mut pipe: PipeReader, tail: Tail) -> Result<Self, String> {
        let (sender, closed) = mpsc::channel();
        let mut writer = tail.clone();
        detach(move || io::copy(&mut pipe, &mut writer).into_iter().for_each(|_| _ = sender.send(())))?;
        Ok(Self { tail, closed })
    }

    /// For adding what was written elsewhere.
    pub fn writer(&self) -> Tail {
        self.tail.clone()
    }

    /// To be called when the process has ended. The wait is limited, for a daemon that left the group may hold the pipe.
    pub fn finish(self) -> Output {
        _ = self.closed.recv_timeout(GRACE);
        self.tail.take()
    }
}
