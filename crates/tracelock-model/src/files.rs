//! Which files make up a model.

use std::path::{Path, PathBuf};

use tracelock_core::findings::Finding;
use tracelock_input::files::{self, FindError, Found, Origin, Workspace};

use crate::definitions::{self, Listing};
use crate::markdown::{self, root::Root};
use crate::trlc;

#[derive(Debug)]
pub struct ModelFile {
    pub found: Found,
    /// Its position in [`ModelFiles::roots`].
    pub root: usize,
    /// Set for a `requirements.yaml` and the files that it lists.
    pub listing: Option<Listing>,
    /// It has been read, and is part of the model.
    pub is_part: bool,
    /// The text to read in place of what is on the disk.
    pub(crate) draft: Option<String>,
}

/// The files that may be part of a model. Whether a Markdown file is, shows only once all of its root are read.
#[derive(Debug, Default)]
pub struct ModelFiles {
    /// In the order of the model's sources.
    pub files: Vec<ModelFile>,
    /// One for each path that was named.
    pub roots: Vec<Root>,
    /// The roots that share a file with another, which has kept it.
    pub(crate) repeated: Vec<usize>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) workspace: Workspace,
}

/// The usual name of the file that lists definition files.
pub const CONFIGURATION: &str = "requirements.yaml";

impl ModelFile {
    /// Whether it may be an element of a Markdown model.
    pub(crate) fn is_element(&self) -> bool {
        self.listing.is_none() && markdown::is_markdown(&self.found.shown)
    }

    pub(crate) fn path_in_root(&self) -> &str {
        let shown = self.found.shown.as_str();
        shown.rmatch_indices('/').nth(self.found.depth.max(1) - 1).map_or(shown, |(at, _)| &shown[at + 1..])
    }
}

impl ModelFiles {
    pub fn find(workspace: &Workspace, paths: &[PathBuf]) -> Result<Self, FindError> {
        let mut all = Self { workspace: workspace.clone(), ..Self::default() };
        for (index, path) in paths.iter().enumerate() {
            let root = Root::open(workspace.directory_of(path), workspace, &mut all.findings);
            let mut found = workspace.find(path, false)?;
            // TRLC's own tool looks into hidden directories too.
            if workspace.is_dir(path) && found.iter().any(|file| trlc::is_trlc(&file.shown)) {
                found.extend(workspace.find_hidden(path)?.into_iter().filter(|file| trlc::is_trlc(&file.shown)));
            }
            let found = found.into_iter().map(|found| ModelFile {
                found,
                root: index,
                listing: None,
                is_part: false,
                draft: None,
            });
            all.files.extend(found.filter(|file| {
                file.found.origin == Origin::Named
                    || (has_model_name(&file.found.shown)
                        && !root.ignores(file.path_in_root())
                        && !is_alias(file, &root)
                        && !is_build_output(file))
            }));
            all.roots.push(root);
        }
        all.add_definitions(workspace);
        files::sort_and_dedup(
            &mut all.files,
            |file| &file.found,
            |kept, again| {
                kept.listing = kept.listing.take().or(again.listing);
                all.repeated.extend(Some(again.root).filter(|root| *root != kept.root && !all.repeated.contains(root)));
            },
        );
        all.files.sort_by_cached_key(load_order);
        Ok(all)
    }

    /// Takes `directory`, which does not exist yet, to be a root.
    pub fn suppose_root(&mut self, directory: &Path) {
        self.roots.push(Root::open(directory, &self.workspace, &mut self.findings));
    }

    /// Takes the file at `path` to hold `text`, or to be gone. A new one joins the root that it lies in, if any.
    pub fn suppose(&mut self, path: &Path, shown: &str, text: Option<&str>) {
        let is_new = self.files.iter().all(|file| file.found.shown != shown) && has_model_name(shown);
        let below = |(index, root): (usize, &Root)| {
            Some((index, path.strip_prefix(&root.directory).ok()?.components().count()))
        };
        if let Some((root, depth)) = self.roots.iter().enumerate().find_map(below).filter(|_| is_new) {
            let found =
                Found { path: path.into(), shown: shown.into(), origin: Origin::Directory, depth, is_link: false };
            self.files.push(ModelFile { found, root, listing: None, is_part: false, draft: None });
            self.files.sort_by_cached_key(load_order);
        }
        self.files.retain(|file| text.is_some() || file.found.shown != shown);
        self.files
            .iter_mut()
            .filter(|file| file.found.shown == shown)
            .for_each(|file| file.draft = text.map(Into::into));
    }

    fn add_definitions(&mut self, workspace: &Workspace) {
        let may_configure = |Found { origin, shown, .. }: &Found| {
            *origin == Origin::Named || shown.rsplit('/').next() == Some(CONFIGURATION)
        };
        let mut listed = Vec::new();
        for file in self
            .files
            .iter_mut()
            .filter(|it| may_configure(&it.found) && definitions::is_configuration(workspace, &it.found.path))
        {
            let directory = file.found.path.with_file_name("");
            let listing = |is_configuration| Some(Listing { is_configuration, directory: directory.clone() });
            let found = definitions::configuration::listed(&file.found, &directory, workspace, &mut self.findings);
            listed.extend(found.into_iter().map(|found| ModelFile {
                found,
                root: file.root,
                listing: listing(false),
                is_part: false,
                draft: None,
            }));
            file.listing = listing(true);
        }
        self.files.append(&mut listed);
    }
}

/// Markdown elements go by depth, and a directory's `_index.md` before the rest of it. Other files keep their order.
fn load_order(file: &ModelFile) -> Option<(usize, String, bool)> {
    let (directory, name) = file.found.shown.rsplit_once('/').unwrap_or(("", &file.found.shown));
    file.is_element()
        .then(|| (file.found.shown.matches('/').count(), directory.replace('/', "\0"), name != "_index.md"))
}

/// The directory that `path` names or lies in. For a glob, the one that it starts from.
pub fn directory_of(path: &Path) -> &Path {
    Workspace::default().directory_of(path)
}

/// Whether a file of this name is read where it is found in a directory.
pub fn has_model_name(path: &str) -> bool {
    let Some((stem, extension)) = path.rsplit_once('.') else { return false };
    let is_native = ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known));
    // `._x.md` is what macOS leaves beside `x.md` in an archive, and `.#x.md` is an editor's lock.
    let is_clutter = stem.rsplit('/').next().is_some_and(|name| name.starts_with("._") || name.starts_with(".#"));
    !is_clutter
        && (markdown::is_markdown(path)
            || trlc::is_trlc(path)
            || (is_native && !stem.to_ascii_lowercase().ends_with(".rr")))
}

/// TRLC's own tool passes over these too.
fn is_build_output(file: &ModelFile) -> bool {
    trlc::is_trlc(&file.found.shown) && file.path_in_root().rsplit('/').skip(1).any(|name| name.starts_with("bazel-"))
}

/// A link to an element of the same root would be read twice. Links to elsewhere are how Bazel lays out its inputs.
fn is_alias(file: &ModelFile, root: &Root) -> bool {
    let lies_in_root = || {
        Some(
            file.found.path.canonicalize().ok()?.starts_with(Path::new(".").join(&root.directory).canonicalize().ok()?),
        )
    };
    file.found.is_link && markdown::is_markdown(&file.found.shown) && lies_in_root() == Some(true)
}
