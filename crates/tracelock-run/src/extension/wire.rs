//! Moves lines to and from an extension. Threads do it, so that a full pipe cannot outlast the time limit.

use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use serde::Serialize;
use serde_json::Value;

use crate::process::detach;
use crate::protocol::{Line, Message, VERSION};

/// For all that one process writes to standard output.
const OUTPUT_LIMIT: u64 = 128 << 20;

/// Dropping the sender closes the pipe.
pub fn writer(mut pipe: PipeWriter) -> Result<SyncSender<String>, String> {
    let (sender, lines) = sync_channel::<String>(2);
    // An extension that stops reading is judged by what it writes.
    detach(move || lines.iter().for_each(|line| _ = pipe.write_all(line.as_bytes())))?;
    Ok(sender)
}

/// Passes on the lines that start with `marker`, without it. Other lines go to `log`.
pub fn reader(
    pipe: PipeReader,
    marker: &'static [u8],
    mut log: impl Write + Send + 'static,
) -> Result<Receiver<Result<Vec<u8>, String>>, String> {
    let (sender, lines) = sync_channel(0);
    let mut pipe = BufReader::new(pipe).take(OUTPUT_LIMIT);
    detach(move || {
        loop {
            let mut line = Vec::new();
            let item = match pipe.read_until(b'\n', &mut line) {
                _ if pipe.limit() == 0 => Err(format!("it wrote more than {} MiB", OUTPUT_LIMIT >> 20)),
                Err(error) => Err(format!("its output cannot be read: {error}")),
                Ok(0) => return,
                Ok(_) if line.trim_ascii().is_empty() => continue,
                Ok(_) if line.starts_with(marker) => Ok(line.split_off(marker.len())),
                Ok(_) => {
                    _ = log.write_all(&line);
                    continue;
                }
            };
            let is_last = item.is_err();
            if sender.send(item).is_err() || is_last {
                return;
            }
        }
    })?;
    Ok(lines)
}

pub fn encode(message: impl Serialize) -> Result<String, String> {
    let line = serde_json::to_string(&Line { protocol: VERSION.into(), message });
    line.map(|line| line + "\n").map_err(|error| error.to_string())
}

pub fn decode(line: &[u8]) -> Result<Message, String> {
    let value: Value = serde_json::from_slice(line).map_err(|error| {
        let start = String::from_utf8_lossy(&line[..line.len().min(80)]);
        format!("it wrote a line that is not JSON ({error}): {:?}; logs belong on standard error", start.trim())
    })?;
    // The version comes first, because another one explains whatever else is wrong.
    match value.get("protocol") {
        Some(version) if version == VERSION => {}
        Some(version) => return Err(format!("it speaks {version}, but this tracelock speaks \"{VERSION}\"")),
        None => return Err(format!("it wrote a message without \"protocol\": \"{VERSION}\"")),
    }
    serde_json::from_value(value).map_err(|error| format!("it wrote a bad message: {error}"))
}
