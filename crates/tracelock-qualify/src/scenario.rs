//! A scenario: some files, the lines to run among them, and the exit statuses. CONTRIBUTING.md describes the format.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Error, Result};
use std::path::Path;

use serde_json::Value;

use crate::{Run, Sandbox};

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Scenario {
    run: Vec<String>,
    exit: Exits,
    #[serde(default)]
    files: BTreeMap<String, Content>,
}

/// The status of all `tracelock` commands, or of each.
#[derive(serde::Deserialize)]
#[serde(untagged)]
enum Exits {
    All(i32),
    Each(Vec<i32>),
}

#[derive(serde::Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Bytes(Vec<u8>),
}

/// Returns the transcript. It is an error if a line cannot be carried out, or an exit status is another.
pub fn play(scenario: &str, binary: &Path) -> Result<String> {
    let scenario: Scenario = toml::from_str(scenario).map_err(Error::other)?;
    let sandbox = Sandbox::new(binary)?;
    for (name, content) in &scenario.files {
        match content {
            Content::Text(text) => sandbox.write(name, text)?,
            Content::Bytes(bytes) => sandbox.write(name, bytes)?,
        }
    }
    let (mut transcript, mut exits) = (String::new(), Vec::new());
    for line in &scenario.run {
        transcript += &format!("$ {line}\n");
        let exit = step(&sandbox, line, &mut transcript);
        exits.extend(exit.map_err(|error| Error::other(format!("{error}:\n{transcript}")))?);
    }
    let expected = match scenario.exit {
        Exits::All(exit) => vec![exit; exits.len()],
        Exits::Each(exits) => exits,
    };
    match exits == expected {
        true => Ok(transcript),
        false => Err(Error::other(format!("the exit statuses are {exits:?}, not {expected:?}:\n{transcript}"))),
    }
}

/// Carries out one line, and returns the exit status if it is a `tracelock` command.
fn step(sandbox: &Sandbox, line: &str, transcript: &mut String) -> Result<Option<i32>> {
    let words = shlex::split(line).ok_or_else(|| Error::other("a quote is not closed"))?;
    let mut stages = words.split(|word| word == "|");
    let (command, filters) = (stages.next().unwrap_or_default(), stages.collect::<Vec<_>>());
    match command.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["cat", file] => show(&sandbox.read(file)?, &filters, transcript)?,
        ["cp", from, to] => sandbox.write(to, fs::read(sandbox.path(from))?)?,
        ["rm", name] => fs::remove_file(sandbox.path(name)).or_else(|_| fs::remove_dir_all(sandbox.path(name)))?,
        ["replace", file, old, new] => sandbox.replace(file, old, new)?,
        ["absent", file] if sandbox.path(file).exists() => return Err(Error::other(format!("{file} exists"))),
        ["absent", _] => {}
        ["same", one, other] if fs::read(sandbox.path(one))? == fs::read(sandbox.path(other))? => {}
        ["same", one, other] => return Err(Error::other(format!("{one} and {other} differ"))),
        ["git", ..] => match sandbox.run(command)? {
            Run { exit: 0, stdout, .. } => transcript.push_str(&stdout),
            Run { stderr, .. } => return Err(Error::other(stderr)),
        },
        _ => {
            let Run { exit, stdout, stderr } = sandbox.run(command)?;
            if !filters.iter().any(|filter| *filter == ["quiet"]) {
                show(&stdout, &filters, transcript)?;
                transcript.extend(stderr.lines().map(|line| format!("2> {line}").trim_end().to_owned() + "\n"));
            }
            *transcript += &format!("[exit {exit}]\n");
            return Ok(Some(exit));
        }
    }
    Ok(None)
}

/// All of `text`, or what each `pick PATH [KEY…]` takes from it as JSON.
fn show(text: &str, filters: &[&[String]], transcript: &mut String) -> Result<()> {
    if filters.is_empty() || text.is_empty() {
        transcript.push_str(text);
        return Ok(());
    }
    let json: Value = serde_json::from_str(text)?;
    for filter in filters {
        let (path, keys) = match filter {
            [pick, path, keys @ ..] if pick == "pick" => (path, keys),
            _ => return Err(Error::other(format!("{filter:?} is no filter"))),
        };
        let mut values = vec![&json];
        for key in path.split('.').filter(|key| !key.is_empty()) {
            let found: Vec<_> = rows(&values).filter_map(|value| value.get(key)).collect();
            if found.is_empty() && rows(&values).next().is_some() {
                return Err(Error::other(format!("nothing has the key `{key}`")));
            }
            values = found;
        }
        *transcript += &format!("{path}:\n");
        for row in rows(&values) {
            let fields: Vec<_> = keys.iter().filter_map(|key| Some(format!("{key}={}", row.get(key)?))).collect();
            *transcript += &format!("  {}\n", if keys.is_empty() { row.to_string() } else { fields.join(" ") });
        }
    }
    Ok(())
}

/// The values, with each list replaced by its items.
fn rows<'v>(values: &[&'v Value]) -> impl Iterator<Item = &'v Value> {
    values.iter().flat_map(|value| value.as_array().map_or(std::slice::from_ref(*value), Vec::as_slice))
}
