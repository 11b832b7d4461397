//! Badges: images whose alt text is an item's kind, status, origin, category or label.

use pulldown_cmark::Tag;

use super::inline::Keep;
use super::syntax::Element;
use super::{Reader, url};

const ROLES: [&str; 5] = ["kind", "status", "origin", "category", "label"];

impl Reader<'_> {
    /// The role and the value.
    pub(super) fn badge(&mut self, image: &Element) -> Option<(&'static str, String)> {
        let Tag::Image { dest_url, title, .. } = image.tag()? else { return None };
        let value = self.text_of(&image.children, Keep::Emphasis);
        let mut fail = |cause: String, fix| self.problems.add(image.offset(), cause, fix);
        let (prefix, message) = shield(dest_url).unzip();
        let prefix = prefix.unwrap_or_default();
        if let Some(message) = message.filter(|message| *message != value) {
            let cause = format!("the badge shows `{message}`, but its alt text is `{value}`");
            fail(cause, "make them agree; in the URL, write `--` for `-` and `__` for `_`");
        }
        if !title.is_empty() && **title != prefix && ROLES.contains(&&*prefix) {
            fail(format!("the badge shows the role `{prefix}`, but its title is `{title}`"), "make them agree");
        }
        let named = [title, prefix.as_str()].into_iter().find(|name| !name.is_empty()).unwrap_or("label");
        let role = ROLES.into_iter().find(|role| *role == named);
        if role.is_none() {
            fail(format!("`{named}` is not the role of a badge"), "use kind, status, origin, category or label");
        }
        Some((role?, value))
    }
}

/// The prefix, which may be empty, and the message of `…/badge/[PREFIX-]MESSAGE-COLOUR`.
fn shield(address: &str) -> Option<(String, String)> {
    let (_, name) = address.split(['?', '#']).next()?.split_once("/badge/")?;
    let (mut parts, mut part, mut chars) = (Vec::new(), String::new(), name.chars().peekable());
    while let Some(c) = chars.next() {
        match c {
            '-' | '_' if chars.next_if_eq(&c).is_some() => part.push(c),
            '-' => parts.push(url::decode(&std::mem::take(&mut part)).into_owned()),
            '_' => part.push(' '),
            _ => part.push(c),
        }
    }
    // What is left in `part` is the colour.
    match &parts[..] {
        [] => None,
        [message] => Some((String::new(), message.clone())),
        [prefix, message @ ..] => Some((prefix.clone(), message.join("-"))),
    }
}
