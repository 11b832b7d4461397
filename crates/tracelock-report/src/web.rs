//! The scripts and styles in `web/`, which the report and the editor share.

use std::borrow::Cow;

use rust_embed::Embed;

/// A debug build reads them from the disk, so that a change shows without a build.
#[derive(Embed)]
#[folder = "web"]
struct Files;

pub fn file(name: &str) -> Option<String> {
    // A checkout on Windows may have other line endings, which a browser would drop before it checks a hash.
    Files::get(name).map(|file| String::from_utf8_lossy(&file.data).replace("\r\n", "\n"))
}

pub fn styles() -> String {
    files(".css").map(|(_, text)| text).collect()
}

/// Those with this ending and their texts, by name.
pub(crate) fn files(ending: &str) -> impl Iterator<Item = (Cow<'static, str>, String)> {
    let mut names: Vec<_> = Files::iter().filter(|name| name.ends_with(ending)).collect();
    names.sort();
    names.into_iter().filter_map(|name| Some((name.clone(), file(&name)?)))
}
