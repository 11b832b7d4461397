//! The declared source, and which selectors a link to it can say.

use super::url;

/// What the front matter gives. Whether that is complete is for the rules that both forms share.
#[derive(Default)]
pub(crate) struct Source {
    pub uri: Option<String>,
    pub format: Option<String>,
}

impl Source {
    /// The selector that a link's fragment stands for.
    pub fn selector(&self, fragment: &str) -> Option<String> {
        let format = self.format.as_deref().unwrap_or("html");
        if fragment.contains(":~:") {
            return (format == "html").then(|| format!("#{fragment}"));
        }
        if fragment.is_empty() || !matches!(format, "html" | "xml" | "ietf" | "markdown") {
            return None;
        }
        let id = url::decode(fragment);
        // In CSS, `#a.b` would be the id `a` with the class `b`.
        Some(match is_css_name(&id) {
            true => format!("#{id}"),
            false => format!("[id=\"{}\"]", id.replace('\\', "\\\\").replace('"', "\\\"")),
        })
    }

    /// The fragment, with its `#`, that stands for exactly `selector`.
    pub fn anchor<'s>(&self, selector: &'s str) -> Option<&'s str> {
        let fragment = selector.strip_prefix('#').filter(|fragment| url::is_safe_in_link(fragment))?;
        (self.selector(fragment)? == selector).then_some(selector)
    }

    /// The URL for a quote in the file at `path`.
    pub fn link(&self, path: &str, selector: &str) -> Option<String> {
        Some(url::to_source(path, self.uri.as_deref()?)? + self.anchor(selector).unwrap_or_default())
    }
}

pub(super) fn is_css_name(name: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphabetic() || c == '_' || !c.is_ascii();
    name.strip_prefix('-').unwrap_or(name).starts_with(is_letter)
        && name.chars().all(|c| is_letter(c) || c.is_ascii_digit() || c == '-')
}
