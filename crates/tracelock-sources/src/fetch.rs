//! The bytes of a document: from a file, from the network or from its snapshot.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use foldhash::HashMap;
use tracelock_core::documents::Source;

use crate::sha256;

const MAX_SIZE: u64 = 16 << 20;
const TIMEOUT: Duration = Duration::from_secs(20);
const MAX_REDIRECTS: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Nothing is fetched, started or written.
    Offline,
    /// A snapshot stands for its document, and is made if it is absent.
    Configured,
    /// Snapshots are neither read nor written.
    Live,
}

type Bytes = Result<Arc<Vec<u8>>, String>;
/// Writes a snapshot.
type Save = fn(&Path, &[u8]) -> Result<(), String>;

pub struct Loader {
    pub access: Access,
    save: Save,
    /// So that all sources of one document see the same bytes, or the same failure.
    read: Mutex<HashMap<String, Arc<OnceLock<Bytes>>>>,
}

pub fn is_remote(uri: &str) -> bool {
    uri.split_once("://").is_some_and(|(scheme, _)| ["http", "https"].iter().any(|it| scheme.eq_ignore_ascii_case(it)))
}

impl Loader {
    pub fn new(access: Access, save: Save) -> Self {
        Self { access, save, read: Mutex::default() }
    }

    /// The error says what is wrong and, behind a `; `, what to do.
    pub fn load(&self, source: &Source) -> Bytes {
        let verified = |name: &str, bytes: Arc<Vec<u8>>, fix: &str| match source
            .sha256
            .as_ref()
            .map(|pin| (pin, sha256(&[&bytes])))
        {
            Some((pin, digest)) if *pin != digest => {
                Err(format!("{name} has the SHA-256 {digest}, not the pinned {pin}; {fix}"))
            }
            _ => Ok(bytes),
        };
        let original = || self.read(&source.uri, &source.directory);
        let pinned = || verified(&source.uri, original()?, "if the document has changed, review that and pin it anew");
        let Some(snapshot) = &source.snapshot else { return pinned() };
        let path = source.directory.join(snapshot);
        match self.access {
            Access::Live => original(),
            _ if path.exists() => verified(
                snapshot,
                self.read(snapshot, &source.directory)?,
                "delete that snapshot and run `tracelock check`, or correct `sha256`",
            ),
            Access::Offline if is_remote(&source.uri) => {
                Err(format!("its snapshot {snapshot} is absent; run `tracelock check`, which fetches it"))
            }
            Access::Offline => pinned(),
            Access::Configured => pinned().and_then(|bytes| (self.save)(&path, &bytes).map(|()| bytes)),
        }
    }

    fn read(&self, uri: &str, directory: &Path) -> Bytes {
        let path = directory.join(uri);
        let name = if is_remote(uri) { uri.into() } else { path.display().to_string() };
        let slot = self.read.lock().map(|mut read| read.entry(name).or_default().clone()).unwrap_or_default();
        let read = || match is_remote(uri) {
            true if self.access == Access::Offline => Err(format!(
                "{uri} is on the network, and has no snapshot; give it a `snapshot` and a `sha256`, and run `tracelock check`"
            )),
            true => fetch(uri)
                .map_err(|why| format!("{uri} cannot be fetched: {why}; check the address and the connection")),
            false if uri.contains("://") => {
                Err(format!("{uri} has a scheme that is not read; use a path, http or https"))
            }
            false => {
                read_file(&path).map_err(|why| format!("{uri} cannot be read: {why}; check the file and its path"))
            }
        };
        slot.get_or_init(|| read().map(Arc::new)).clone()
    }
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if metadata.is_file() {
        limited(File::open(path)?, metadata.len())
    } else {
        Err(io::Error::other("it is not a plain file"))
    }
}

fn fetch(uri: &str) -> io::Result<Vec<u8>> {
    let config = ureq::Agent::config_builder().timeout_global(Some(TIMEOUT)).max_redirects(MAX_REDIRECTS);
    let agent = config.user_agent("requirements/1").http_status_as_error(false).build().new_agent();
    let describe = |error| match error {
        ureq::Error::Timeout(_) => io::Error::other(format!("it took more than {} seconds", TIMEOUT.as_secs())),
        ureq::Error::TooManyRedirects => io::Error::other(format!("it redirects more than {MAX_REDIRECTS} times")),
        other => other.into_io(),
    };
    let response = agent.get(uri).call().map_err(describe)?;
    if !response.status().is_success() {
        return Err(io::Error::other(format!("the server answered {}", response.status())));
    }
    let announced = response.body().content_length().unwrap_or_default();
    limited(response.into_body().into_reader(), announced).map_err(|error| describe(error.into()))
}

fn limited(stream: impl Read, announced: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(announced.min(MAX_SIZE) as usize + 1);
    match announced > MAX_SIZE || stream.take(MAX_SIZE + 1).read_to_end(&mut bytes)? as u64 > MAX_SIZE {
        true => Err(io::Error::other("it is larger than 16 MiB")),
        false => Ok(bytes),
    }
}
