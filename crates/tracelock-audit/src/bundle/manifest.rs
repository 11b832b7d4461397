//! `SHA256SUMS`, as `sha256sum --check` reads it.

use std::collections::BTreeMap;

pub const NAME: &str = "SHA256SUMS";

/// The SHA-256 of each file, by its name in the bundle.
pub type Sums = BTreeMap<String, String>;

pub fn write(sums: &Sums) -> String {
    sums.iter().map(|(name, sum)| format!("{sum}  {name}\n")).collect()
}

/// How the files that have these `sums` depart from `manifest`.
pub fn check(manifest: &[u8], sums: &Sums) -> Vec<String> {
    let text = String::from_utf8_lossy(manifest);
    let listed: BTreeMap<_, _> =
        text.lines().filter_map(|line| line.split_once("  ")).map(|(sum, name)| (name, sum)).collect();
    let absent = listed.keys().filter(|name| !sums.contains_key(**name));
    let mut faults: Vec<_> =
        absent.map(|name| format!("{name} is listed in {NAME}, but is not in the bundle")).collect();
    faults.extend(sums.iter().filter_map(|(name, sum)| match listed.get(name.as_str()) {
        None => Some(format!("{name} is not listed in {NAME}")),
        Some(stated) => (stated != sum).then(|| format!("{name} does not have the SHA-256 that {NAME} gives")),
    }));
    if faults.is_empty() && manifest != write(sums).as_bytes() {
        faults.push(format!("{NAME} holds more than one line for each file, in the order of their names"));
    }
    faults
}
