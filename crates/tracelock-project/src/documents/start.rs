//! `init --source`: a pinned snapshot of a document, and a draft requirement for each of its units.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use tracelock_core::documents::Source;
use tracelock_core::model::Kind;
use tracelock_core::text::{quoted, shortened};
use tracelock_input::files::slashed;
use tracelock_sources::formats::{self, Unit};
use tracelock_sources::{Access, Loader, is_remote, sha256};

use crate::{Error, Project, Request, output, settings};

/// Beside the model and not in it, where a `.json` or `.md` would be taken for a model file.
const SNAPSHOTS: &str = "sources";

impl Project {
    /// `format` and `selector` are guessed unless they are given. Returns the files that it wrote.
    pub fn start_from(&self, uri: &str, format: Option<&str>, selector: Option<&str>) -> Result<Vec<String>, Error> {
        let request = Request::default();
        let directory = self.model_paths(&request).into_iter().find(|path| !path.is_file());
        let directory = directory.unwrap_or_else(|| PathBuf::from(crate::load::DEFAULT_MODEL));
        let model = match self.valid_model(&request) {
            Err(Error::ModelPath(_) | Error::NoModel(_)) => None,
            other => Some(other?),
        };
        let uri = formats::plain_rfc_uri(uri).filter(|_| format.is_none()).unwrap_or_else(|| uri.into());
        let bytes = Loader::new(Access::Live, super::save)
            .load(&Source { uri: uri.clone(), ..Source::default() })
            .map_err(Error::Usage)?;
        let refuse = |why| Error::Usage(format!("{uri}: {why}"));
        let (format, scope) = match format.zip(selector) {
            Some((format, selector)) => (format, selector.into()),
            None => formats::guess(&uri, &bytes)
                .map(|(guessed, scope)| (format.unwrap_or(guessed), selector.map_or(scope, Into::into)))
                .map_err(refuse)?,
        };
        let document = formats::open(format, &uri, &bytes).map_err(Error::Usage)?;
        let units = tracelock_sources::units_in_scope(&*document, &scope).map_err(refuse)?;

        let (id, extension) = name_of(&uri);
        if model.as_ref().is_some_and(|model| model.setup.source(&id).is_some()) {
            return Err(Error::Usage(format!(
                "the model has a source {id} already, so nothing was written; rename one of the two"
            )));
        }
        // The usual `requirements/*.yaml` of a configuration would take it for a definition file.
        let suffix = if Path::new(tracelock_model::CONFIGURATION).exists() { "yml" } else { "yaml" };
        let (file, snapshot) =
            (directory.join(format!("{id}.{suffix}")), Path::new(SNAPSHOTS).join(format!("{id}{extension}")));
        let is_other = std::fs::read(&snapshot).is_ok_and(|known| known != *bytes);
        if let Some(taken) = [(&file, file.exists()), (&snapshot, is_other)].into_iter().find(|it| it.1) {
            return Err(Error::Usage(format!(
                "{} is already there, so nothing was written; move it away first",
                taken.0.display()
            )));
        }
        let from_model =
            |path: &Path| match (path.is_absolute(), directory.is_absolute() || directory.starts_with("..")) {
                (false, false) => {
                    "../".repeat(slashed(&directory).split('/').filter(|it| !it.is_empty()).count()) + &slashed(path)
                }
                _ => slashed(&self.workspace.root.join(path)),
            };
        let named = if is_remote(&uri) { uri.clone() } else { from_model(Path::new(&self.feed_for_path(&uri))) };
        let mut text = format!(
            "sources:\n  - id: {}\n    uri: {}\n    format: {format}\n    selector: {}\n",
            quoted(&id),
            quoted(&named),
            quoted(&scope)
        );
        let _ = writeln!(
            text,
            "    snapshot: {}\n    sha256: {}\n",
            quoted(&from_model(&snapshot)),
            quoted(&sha256(&[&bytes]))
        );
        text.push_str(
            "# A draft accounts for nothing. Make it `approved`, or `unsupported` with a `rationale`.\nrequirements:\n",
        );
        let policy = model.as_ref().map(|model| model.policy.clone()).unwrap_or_default();
        let prefix = policy.prefixes[Kind::Requirement as usize].as_str();
        let taken = model
            .iter()
            .flat_map(|model| model.entities())
            .filter_map(|(_, it)| it.id.strip_prefix(prefix)?.strip_prefix('-')?.parse::<u32>().ok());
        for (Unit { location, text: quote, .. }, number) in units.iter().zip(u64::from(taken.max().unwrap_or(0)) + 1..)
        {
            let selector = document
                .selector_for(location)
                .ok_or_else(|| refuse(format!("no selector leads to {location} alone")))?;
            let _ = writeln!(
                text,
                "  - id: {prefix}-{number}\n    title: {}\n    status: draft\n    quotes:",
                quoted(&shortened(quote))
            );
            let _ = writeln!(
                text,
                "      - source: {}\n        selector: {}\n        quote: {}",
                quoted(&id),
                quoted(&selector),
                quoted(quote)
            );
        }

        let attributes = Path::new(SNAPSHOTS).join(".gitattributes");
        let mut files = vec![(snapshot, &bytes[..]), (file, text.as_bytes())];
        // A snapshot is pinned byte by byte, so git must leave its line ends alone.
        files.extend((!attributes.exists()).then_some((attributes, &b"* -text\n"[..])));
        files.extend(
            (!self.settings.exists && model.is_none())
                .then_some((settings::FILE.into(), &b"model = [\"requirements\"]\n"[..])),
        );
        files.iter().try_for_each(|(path, bytes)| output::write_file(path, |out| out.write_all(bytes)))?;
        Ok(files.iter().map(|(path, _)| slashed(path)).collect())
    }
}

/// `rfc9110` and `.txt`.
fn name_of(uri: &str) -> (String, String) {
    let name =
        uri.split(['?', '#']).next().unwrap_or(uri).trim_end_matches('/').rsplit(['/', '\\']).next().unwrap_or(uri);
    let (stem, extension) =
        name.rsplit_once('.').filter(|(_, it)| it.chars().all(|c| c.is_ascii_alphabetic())).unwrap_or((name, ""));
    let stem = Some(crate::slug(stem)).filter(|stem| !stem.is_empty()).unwrap_or("source".into());
    (stem, if extension.is_empty() { String::new() } else { format!(".{}", extension.to_ascii_lowercase()) })
}
