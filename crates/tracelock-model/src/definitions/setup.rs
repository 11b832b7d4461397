//! Runners, extensions and thresholds, which `requirements.yaml` and `tracelock.toml` write alike.

use std::path::Path;
use std::time::Duration;

use tracelock_core::documents::{Keyword, Thresholds};
use tracelock_core::findings::{Finding, shape};
use tracelock_core::label;
use tracelock_core::setup::{Extension, Program, Role, Runner, Setup};
use tracelock_core::source::Place;
use tracelock_input::tree::{self, Entry, Node};

use crate::Reader;

pub const KEYS: &[&str] = &["bootstrap", "extensions", "runners", "coverage"];
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// Reads the [`KEYS`] among `entries`. Paths start at `directory`.
pub fn read(reader: &mut Reader, entries: &[Entry], directory: &Path) -> Setup {
    let mut setup = Setup::default();
    let bootstrap = reader.optional(entries, "bootstrap").map(|it| (directory.join(&it.value), it));
    if let Some((_, named)) = bootstrap.as_ref().filter(|(path, _)| !path.is_file()) {
        reader.fail(
            named.span.offset,
            format!("the bootstrap file {} does not exist", named.value),
            "install what makes it, or correct the path",
        );
    }
    let roles = tree::get(entries, "extensions")
        .map(|node| reader.closed(node, "`extensions`", Role::NAMES))
        .unwrap_or_default();
    for (role, of_role) in roles.iter().filter_map(|entry| Some((Role::from_name(entry.key)?, entry))) {
        for entry in reader.mapping(of_role.value, &format!("`{role}`")).unwrap_or_default() {
            let program = match entry.value.text() {
                Some(class) => Program::PhpClass {
                    class: class.into(),
                    bootstrap: bootstrap.as_ref().map(|(path, _)| path.clone()),
                },
                None => Program::Command(command(reader, entry.value)),
            };
            let place = reader.place(entry.key_offset);
            setup.extensions.push(Extension {
                role,
                name: entry.key.into(),
                place,
                program,
                directory: directory.into(),
            });
        }
    }
    let runners = tree::get(entries, "runners").and_then(|node| reader.mapping(node, "`runners`")).unwrap_or_default();
    setup.runners = runners.iter().map(|entry| runner(reader, entry, directory)).collect();
    setup.thresholds = tree::get(entries, "coverage").map(|node| thresholds(reader, node)).unwrap_or_default();
    setup
}

fn command(reader: &mut Reader, node: Node) -> Vec<String> {
    let words =
        node.items().into_iter().flatten().map(|word| word.text().map(String::from)).collect::<Option<Vec<_>>>();
    let words = words.filter(|words| words.first().is_some_and(|program| !program.trim().is_empty()));
    if words.is_none() {
        reader.fail(
            node.offset(),
            "a command must be a list of words",
            "write it like [\"pytest\", \"-q\"]; no shell runs it",
        );
    }
    words.unwrap_or_default()
}

fn runner(reader: &mut Reader, entry: &Entry, directory: &Path) -> Runner {
    let entries = reader.closed(entry.value, "a runner", &["extension", "command", "cwd", "timeout"]);
    if let Err(why) = label::canonical(&[label::RUN, entry.key].concat(), "") {
        reader.fail(entry.key_offset, format!("`{}` cannot be the name of a runner: {why}", entry.key), "rename it");
    }
    let timeout = tree::get(&entries, "timeout").map_or(DEFAULT_TIMEOUT, |node| {
        let seconds = node.text().and_then(|text| Duration::try_from_secs_f64(text.parse().ok()?).ok());
        seconds.filter(|seconds| !seconds.is_zero()).unwrap_or_else(|| {
            reader.fail(node.offset(), "`timeout` must be a number of seconds above 0", "write a number such as 60");
            DEFAULT_TIMEOUT
        })
    });
    Runner {
        name: entry.key.into(),
        place: reader.place(entry.key_offset),
        extension: reader.required(entry.value, &entries, "extension").value,
        command: command(reader, tree::get(&entries, "command").unwrap_or(entry.value)),
        directory: directory.join(reader.optional(&entries, "cwd").unwrap_or_default().value),
        timeout,
    }
}

fn thresholds(reader: &mut Reader, node: Node) -> Thresholds {
    fn percentage(reader: &mut Reader, entry: &Entry) -> Option<(f64, Place)> {
        let least = entry.value.text().and_then(|text| text.parse().ok()).filter(|it| (0.0..=100.0).contains(it));
        if least.is_none() {
            reader.fail(
                entry.value.offset(),
                format!("`{}` must be a percentage", entry.key),
                "write a number from 0 to 100",
            );
        }
        Some((least?, reader.place(entry.key_offset)))
    }
    let mut thresholds = Thresholds::default();
    for entry in &reader.closed(node, "`coverage`", &["minimum", "diff_minimum", "sources", "keywords"]) {
        match entry.key {
            "minimum" => thresholds.minimum = percentage(reader, entry),
            "diff_minimum" => thresholds.diff_minimum = percentage(reader, entry),
            "sources" => {
                let each = reader.mapping(entry.value, "`sources`").unwrap_or_default();
                thresholds.sources =
                    each.iter().filter_map(|it| Some((it.key.into(), percentage(reader, it)?))).collect();
            }
            _ => {
                for it in &reader.mapping(entry.value, "`keywords`").unwrap_or_default() {
                    match Keyword::from_name(&it.key.to_uppercase()) {
                        Some(keyword) => thresholds.keywords[keyword as usize] = percentage(reader, it),
                        None => reader.unknown_key(it, "`keywords`", Keyword::NAMES),
                    }
                }
            }
        }
    }
    thresholds
}

/// Adds what another file sets up. To set one thing in two files is an error.
pub(crate) fn merge(all: &mut Setup, more: Setup, findings: &mut Vec<Finding>) {
    let mut twice = |what: &str, first: &Place, place: &Place| {
        findings.push(shape::RULE.raise(format!("{what} is already set at {first}"), "keep one").at(place.clone()));
    };
    for it in &more.runners {
        all.runner(&it.name)
            .into_iter()
            .for_each(|first| twice(&format!("the runner {}", it.name), &first.place, &it.place));
    }
    for it in &more.extensions {
        all.extension(it.role, &it.name)
            .into_iter()
            .for_each(|first| twice(&format!("the extension {}", it.name), &first.place, &it.place));
    }
    let (own, Thresholds { minimum, diff_minimum, sources, keywords }) = (&mut all.thresholds, more.thresholds);
    let slots = [&mut own.minimum, &mut own.diff_minimum].into_iter().chain(&mut own.keywords);
    for (slot, new) in
        slots.zip([minimum, diff_minimum].into_iter().chain(keywords)).filter_map(|(slot, new)| Some((slot, new?)))
    {
        slot.replace(new.clone()).into_iter().for_each(|(_, first)| twice("this threshold", &first, &new.1));
    }
    own.sources.extend(sources);
    all.runners.extend(more.runners);
    all.extensions.extend(more.extensions);
}
