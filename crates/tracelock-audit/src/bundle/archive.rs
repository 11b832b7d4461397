//! The zip. What is written depends on the names and the contents alone.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tracelock_sources::sha256;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::manifest::{self, Sums};

/// The most that is unpacked.
const MAX_FILE_SIZE: u64 = 4 << 30;
const MAX_SIZE: u64 = 32 << 30;
/// The least that an entry takes in a zip, and more than the descriptor that may follow one.
const SMALLEST_ENTRY: u64 = 30;

/// `files` are on the disk, by their names in the bundle. The manifest is added.
pub fn write(files: &BTreeMap<String, PathBuf>) -> io::Result<Vec<u8>> {
    let named = |path: &Path, error: io::Error| io::Error::other(format!("{}: {error}", path.display()));
    // Each is packed by itself, so that all cores help.
    let pack = |(name, path): (&String, &PathBuf)| {
        let bytes = fs::read(path).map_err(|error| named(path, error))?;
        Ok((name.clone(), (sha256(&[&bytes]), single(name, &bytes)?)))
    };
    let packed: BTreeMap<_, _> = files.par_iter().map(pack).collect::<io::Result<_>>()?;
    let sums: Sums = packed.iter().map(|(name, (sum, _))| (name.clone(), sum.clone())).collect();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for one in [single(manifest::NAME, manifest::write(&sums).as_bytes())?]
        .into_iter()
        .chain(packed.into_values().map(|it| it.1))
    {
        zip.merge_archive(ZipArchive::new(Cursor::new(one))?)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn single(name: &str, bytes: &[u8]) -> io::Result<Vec<u8>> {
    let options = SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Deflated);
    let options = options.compression_level(Some(3)).system(zip::System::Unix).unix_permissions(0o644);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, options.large_file(bytes.len() as u64 >= u32::MAX.into()))?;
    zip.write_all(bytes)?;
    Ok(zip.finish()?.into_inner())
}

/// Whether `name` stays below the directory that it is unpacked in, on any system, and fits on a line of the manifest.
pub fn is_plain(name: &str) -> bool {
    let is_odd = |part: &str| matches!(part, "" | "." | "..") || part.contains(|c: char| c == '\\' || c.is_control());
    !name.split('/').any(is_odd)
        && Path::new(name).components().all(|part| matches!(part, std::path::Component::Normal(_)))
}

#[derive(Default)]
pub struct Unpacked {
    pub sums: Sums,
    /// The entries that could not be unpacked, and why.
    pub faults: Vec<String>,
}

/// Writes the files that are `wanted` below `directory`, as plain files whatever the zip says they are.
pub fn unpack(bytes: &[u8], directory: &Path, wanted: impl Fn(&str) -> bool + Sync) -> io::Result<Unpacked> {
    let (mut zip, mut unpacked) = (ZipArchive::new(Cursor::new(bytes))?, Unpacked::default());
    let (mut entries, mut extents, mut size) = (Vec::new(), Vec::new(), 0u64);
    for index in 0..zip.len() {
        let name = zip.name_for_index(index).transpose()?.unwrap_or_default().into_owned();
        match zip.by_index_raw(index) {
            Err(error) => unpacked.faults.push(format!("{name} is damaged: {error}")),
            Ok(entry) => {
                extents.push((
                    entry.header_start(),
                    entry.data_start().unwrap_or_default().saturating_add(entry.compressed_size()),
                ));
                size = size.saturating_add(entry.size());
                entries.extend((!entry.is_dir()).then_some((index, name)));
            }
        }
    }
    if size > MAX_SIZE {
        return Err(io::Error::other("it unpacks to more than 32 GiB"));
    }
    // Of two entries with one name only one is read here, and another program may show the other.
    extents.extend([(0, 0), (zip.central_directory_start(), 0)]);
    extents.sort_unstable();
    if unpacked.faults.is_empty()
        && extents.windows(2).any(|pair| pair[1].0.saturating_sub(pair[0].1) >= SMALLEST_ENTRY)
    {
        unpacked.faults.push("the zip holds a name twice, or data that belongs to no file".into());
    }
    let extract = |(index, name): (usize, String)| {
        let sum = extract(&mut zip.clone(), index, wanted(&name).then(|| directory.join(&name)), is_plain(&name));
        sum.map(|sum| (name.clone(), sum)).map_err(|error| format!("{name} is damaged: {error}"))
    };
    for outcome in entries.into_par_iter().with_max_len(8).map(extract).collect::<Vec<_>>() {
        match outcome {
            Ok((name, sum)) => drop(unpacked.sums.insert(name, sum)),
            Err(fault) => unpacked.faults.push(fault),
        }
    }
    Ok(unpacked)
}

fn extract(
    zip: &mut ZipArchive<Cursor<&[u8]>>,
    index: usize,
    to: Option<PathBuf>,
    is_plain: bool,
) -> io::Result<String> {
    let entry = zip.by_index(index)?;
    let size = entry.size();
    if !is_plain || size > MAX_FILE_SIZE {
        return Err(io::Error::other(if is_plain {
            "it is larger than 4 GiB"
        } else {
            "its name is no plain, relative path"
        }));
    }
    let mut bytes = Vec::with_capacity(size.min(1 << 26) as usize);
    if entry.take(size + 1).read_to_end(&mut bytes)? as u64 != size {
        return Err(io::Error::other("it does not have the size that the zip gives"));
    }
    if let Some(path) = to {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::create_new(path)?.write_all(&bytes)?;
    }
    Ok(sha256(&[&bytes]))
}
