use super::{Finding, Scanned};

rule! {
    /// ## What it does
    /// Reports a source file that was to be scanned for annotations, but cannot be read.
    ///
    /// ## Why it matters
    /// Its annotations are neither checked nor shown.
    ///
    /// ## Example
    /// A file may not be opened. Mend its permissions, or leave it out with `--exclude`.
    "unreadable-source", Evidence, Default(Warning), annotations: check
}

fn check(scanned: &Scanned, found: &mut Vec<Finding>) {
    for (path, cause) in &scanned.annotated.skipped {
        let finding =
            RULE.raise(format!("the file was not scanned: {cause}"), "mend the file, or leave it out with --exclude");
        found.push(finding.at(scanned.annotated.file(path)));
    }
}
