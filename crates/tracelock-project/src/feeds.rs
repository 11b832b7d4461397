//! The `[[evidence]]` entries of `tracelock.toml`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use jiff::{SignedDuration, Span, SpanRelativeTo};
use tracelock_core::Text;
use tracelock_core::evidence::Feed;
use tracelock_evidence::{FeedDefaults, is_attempt};
use tracelock_input::files::Found;
use tracelock_input::tree::{Entry, Node};
use tracelock_model::Reader;

use crate::settings::paths;

const KEYS: &[&str] =
    &["name", "paths", "lane", "level", "config", "environment", "shards", "max_age", "skips_run_elsewhere"];

pub(crate) const NAME_CHARACTERS: &str = "letters, digits, spaces and . _ -";

#[derive(Debug, Default)]
pub(crate) struct FeedSettings {
    pub feed: Feed,
    pub defaults: FeedDefaults,
    pub paths: Vec<PathBuf>,
    pub shards: Option<usize>,
}

pub(crate) fn read(reader: &mut Reader, node: Node, earlier: &[FeedSettings]) -> FeedSettings {
    let mut settings = FeedSettings::default();
    for entry in node.entries().unwrap_or_default() {
        let Entry { key, value, .. } = entry;
        let mut text = || reader.text(value, key).map(Text::from);
        let expected = match key {
            "name" => {
                settings.feed.name = text().unwrap_or_default();
                (!is_name(&settings.feed.name)).then_some(NAME_CHARACTERS)
            }
            "paths" | "path" => {
                settings.paths.extend(paths(reader, value, key));
                None
            }
            "lane" | "level" | "config" | "environment" => {
                let FeedSettings { feed, defaults, .. } = &mut settings;
                match key {
                    "lane" => feed.lane = text(),
                    "level" => defaults.level = text().map(|level| level.to_lowercase()),
                    "config" => defaults.configuration = text(),
                    _ => defaults.rig = text(),
                }
                None
            }
            "shards" => {
                settings.shards = value.text().and_then(|count| count.parse().ok()).filter(|&count| count > 0);
                settings.shards.is_none().then_some("a whole number, such as 4")
            }
            "max_age" => {
                settings.feed.max_age = value.text().and_then(age);
                settings.feed.max_age.is_none().then_some("a time span, such as \"7d\", \"12h\" or \"2 weeks\"")
            }
            "skips_run_elsewhere" => {
                settings.feed.skips_run_elsewhere = value.boolean() == Some(true);
                value.boolean().is_none().then_some("true or false")
            }
            _ => {
                reader.unknown_key(&entry, "a feed", KEYS);
                None
            }
        };
        if let Some(expected) = expected {
            reader.fail(value.offset(), format!("this is not a feed's `{key}`"), format!("write {expected}"));
        }
    }
    settings.defaults.name = settings.feed.name.clone();
    settings.feed.configuration = settings.defaults.configuration.clone();
    settings.defaults.needs_dates = settings.feed.max_age.is_some();
    if settings.feed.name.is_empty() || settings.paths.is_empty() {
        reader.fail(node.offset(), "a feed needs a `name` and `paths`", "add what is missing");
    } else if earlier.iter().any(|other| other.feed.name == settings.feed.name) {
        reader.fail(node.offset(), format!("two feeds are called {}", settings.feed.name), "give each its own name");
    }
    settings
}

pub(crate) fn is_name(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || " ._-".contains(c))
}

/// A bare number counts days.
fn age(text: &str) -> Option<SignedDuration> {
    let span: Span =
        if text.bytes().all(|byte| byte.is_ascii_digit()) { format!("{text}d").parse() } else { text.parse() }.ok()?;
    span.to_duration(SpanRelativeTo::days_are_24_hours()).ok().filter(|age| !age.is_negative())
}

/// How many shards a feed's result files make up. Where their paths have a part like `shard-2`, that tells;
/// otherwise each file or directory that a path names, matches or directly holds is one.
pub(crate) fn count_shards<'f>(files: impl Iterator<Item = &'f Found>, lists_each_shard: bool) -> usize {
    let shard = |file: &'f Found| {
        let parts: Vec<&str> = file.shown.split('/').collect();
        if let Some(number) = parts.iter().rev().find_map(|part| shard_number(part)) {
            return vec![number];
        }
        let (given, below) = parts.split_at(parts.len().saturating_sub(file.depth));
        let own = |part: &&&str| is_attempt(part).is_none();
        let below = below.iter().filter(own).take(usize::from(!lists_each_shard));
        given.iter().filter(own).chain(below).copied().collect()
    };
    files.map(shard).collect::<BTreeSet<Vec<&str>>>().len()
}

fn shard_number(part: &str) -> Option<&str> {
    let rest = part.split_once("shard")?.1.trim_start_matches(['-', '_']);
    Some(&rest[..rest.bytes().take_while(u8::is_ascii_digit).count()]).filter(|digits| !digits.is_empty())
}
