//! `init`: a small project that passes the gate, to be edited into a real one.

use std::path::{Path, PathBuf};

use crate::relock::Edits;
use crate::{Error, Project, Request, output, settings};

const LOCK: &str = "requirements/verification.rrlock";
const FILES: &[(&str, &str)] = &[
    (settings::FILE, include_str!("../starter/settings.toml")),
    ("requirements/kettle.yaml", include_str!("../starter/kettle.yaml")),
    ("results/kettle.xml", include_str!("../starter/kettle.xml")),
];

/// Writes the project into the current directory, which is `root`, and returns the files that it wrote.
pub fn write(root: PathBuf) -> Result<Vec<&'static str>, Error> {
    // Files that are already in these folders would become part of the sample, and the sample's passes of theirs.
    let is_taken =
        |name: &&str| Path::new(name).read_dir().map_or(Path::new(name).exists(), |mut files| files.next().is_some());
    if let Some(taken) = [settings::FILE, "requirements", "results"].into_iter().find(is_taken) {
        return Err(Error::Usage(format!(
            "{taken} is already in that directory, so nothing was written; name a new directory: `tracelock init DIR`"
        )));
    }
    for (name, text) in FILES {
        output::write_file(Path::new(name), |out| out.write_all(text.as_bytes()))?;
    }
    Project::open(root)?.relock(&Request::default(), &Edits::default())?.write()?;
    Ok(FILES.iter().map(|(name, _)| *name).chain([LOCK]).collect())
}
