//! Results go to standard output or a file; notes, progress and errors to standard error.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice, StripStream};
use indicatif::{ProgressBar, ProgressStyle};
use tracelock_project::{Progress, output};
use tracelock_report::Sink;
use tracelock_report::terminal::{WARN, safe};

use crate::exit::Failure;

/// How many findings of one code are shown beside a command's own output.
pub const FINDINGS_SHOWN: usize = 10;

/// Ignores that the reader has gone, as `head` does, so that the exit status still tells the outcome.
struct Tolerant<W>(W);

fn unless_closed<T>(result: io::Result<T>, otherwise: T) -> io::Result<T> {
    result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(otherwise) } else { Err(error) })
}

impl<W: Write> Write for Tolerant<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

fn buffered<W: Write>(stream: W) -> BufWriter<Tolerant<W>> {
    BufWriter::with_capacity(1 << 16, Tolerant(stream))
}

/// Writes data to standard output.
pub fn data(write: impl FnOnce(&mut Sink) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = buffered(io::stdout());
    Ok(write(&mut out).and_then(|()| out.flush())?)
}

/// Writes data to `path`, where `-` is standard output.
pub fn data_to(path: &Path, write: impl FnOnce(&mut Sink) -> io::Result<()>) -> Result<(), Failure> {
    if is_standard_output(path) { data(write) } else { Ok(output::write_file(path, write)?) }
}

pub fn is_standard_output(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Checked before any work is done.
pub fn distinct_outputs<'p>(paths: impl IntoIterator<Item = &'p PathBuf>) -> Result<(), Failure> {
    let mut seen = std::collections::HashSet::new();
    match paths.into_iter().find(|path| !seen.insert(*path)) {
        Some(path) => Err(Failure::Usage(format!("two outputs go to {}; give each its own path", path.display()))),
        None => Ok(()),
    }
}

pub fn warnings(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), Failure> {
    notes(|out| texts.into_iter().try_for_each(|text| writeln!(out, "{WARN}warning{WARN:#}: {}", safe(text.as_ref()))))
}

/// Writes styled text to standard output.
pub fn text(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    styled(io::stdout(), write)
}

/// Writes styled text to standard error.
pub fn notes(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    styled(io::stderr(), write)
}

fn styled<S>(stream: S, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure>
where
    S: anstream::stream::RawStream + anstream::stream::AsLockedWrite + 'static,
{
    // Styles are dropped ahead of the buffer, so that long output is still written in large pieces.
    let mut out: Box<dyn Write> = match AutoStream::choice(&stream) {
        ColorChoice::Never => Box::new(StripStream::new(Box::new(buffered(stream)) as Box<dyn Write>)),
        _ => Box::new(buffered(AutoStream::auto(stream))),
    };
    Ok(write(&mut out).and_then(|()| out.flush())?)
}

/// Runs `work`, with a progress bar on a terminal if it takes long enough for anyone to wonder.
pub fn with_progress<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (finished, waiting) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let (mut bar, mut pause) = (None, Duration::from_millis(300));
            while waiting.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let bar = bar.get_or_insert_with(|| {
                    let style = ProgressStyle::with_template("reading results {bar:30} {pos}/{len} files, {elapsed}");
                    ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                });
                bar.set_length(progress.total.load(Relaxed) as u64);
                bar.set_position(progress.done.load(Relaxed) as u64);
                pause = Duration::from_millis(100);
            }
            bar.inspect(ProgressBar::finish_and_clear);
        });
        let result = work();
        drop(finished);
        result
    })
}
