//! What a result file's path says: its Bazel target, and which shard, run and attempt it is.

use tracelock_core::evidence::Slot;
use tracelock_core::label;
use tracelock_input::files::{Found, slashed};

#[derive(Debug, Default)]
pub struct Location {
    /// It is a `test.xml` or an attempt's, which Bazel always leaves as JUnit.
    pub is_bazel_report: bool,
    /// It lies in `test.outputs`, where a test may put anything.
    pub is_test_output: bool,
    pub slot: Slot,
}

impl Location {
    pub fn of(file: &Found) -> Self {
        let path = slashed(&file.path);
        let parts: Vec<&str> = path.split('/').collect();
        let (name, directories) = parts.split_last().map_or(("", &[][..]), |(name, rest)| (*name, rest));
        let in_tree = tree_root(directories).and_then(|root| Self::in_tree(name, directories, root));
        in_tree.unwrap_or_else(|| Self::elsewhere(name, directories))
    }

    /// A CI job that was run again keeps each run's files in a directory like `attempt_2`.
    fn elsewhere(name: &str, directories: &[&str]) -> Self {
        let attempt = directories.iter().rev().find_map(|part| is_attempt(part));
        let directory =
            directories.iter().copied().filter(|part| is_attempt(part).is_none()).collect::<Vec<_>>().join("/");
        Self {
            slot: Slot {
                job: if directory.is_empty() { name.into() } else { format!("{directory}/{name}") },
                attempt,
                directory,
                ..Slot::default()
            },
            ..Self::default()
        }
    }

    fn in_tree(name: &str, directories: &[&str], root: usize) -> Option<Self> {
        let outputs = directories.iter().skip(root).position(|part| *part == "test.outputs");
        let mut own = &directories[..outputs.map_or(directories.len(), |position| root + position)];
        let mut slot = Slot::default();
        if let Some(rest) = own.strip_suffix(&["test_attempts"]) {
            own = rest;
            slot.attempt = name.strip_prefix("attempt_").and_then(|rest| rest.strip_suffix(".xml")?.parse().ok());
        }
        let job = if outputs.is_some() { directories } else { own };
        slot.job = job.join("/");
        while let Some((last, rest)) = own.split_last()
            && let Some([shard, run]) = shard_and_run(last)
        {
            (slot.shard, slot.run, own) = (slot.shard.or(shard), slot.run.or(run), rest);
        }
        slot.directory = if outputs.is_some() { slot.job.clone() } else { own.join("/") };

        let (repository, local) = match own.get(root..)? {
            ["external", repository, local @ ..] if !local.is_empty() => (*repository, local),
            local => ("", local),
        };
        let (target, package) = local.split_last()?;
        let target = label::canonical(&format!("@{repository}//{}:{target}", package.join("/")), "")
            .unwrap_or_else(|_| label::pseudo(label::SUITE, &own[root..].join("/")));
        let is_bazel_report = outputs.is_none() && (name == "test.xml" || slot.attempt.is_some());
        slot.target = Some(target);
        Some(Self { is_bazel_report, is_test_output: outputs.is_some(), slot })
    }
}

/// The number in `attempt_2` or `attempt-2`.
pub fn is_attempt(directory: &str) -> Option<u32> {
    directory.strip_prefix("attempt")?.strip_prefix(['_', '-'])?.parse().ok()
}

/// The position of the first directory below the root of a testlogs tree.
fn tree_root(directories: &[&str]) -> Option<usize> {
    let is_root = |&at: &usize| matches!(directories[..=at], [.., "bazel-testlogs"] | [.., "bazel-out", _, "testlogs"]);
    let by_bazel = (0..directories.len()).find(is_root);
    by_bazel.or_else(|| directories.iter().rposition(|part| *part == "testlogs")).map(|at| at + 1)
}

/// Reads `shard_1_of_2`, `run_1_of_3` and `shard_1_of_2_run_1_of_3`.
fn shard_and_run(directory: &str) -> Option<[Option<(u32, u32)>; 2]> {
    let nth = |index: &str, count: &str| index.parse().ok().zip(count.parse().ok());
    match directory.split('_').collect::<Vec<_>>()[..] {
        ["shard", i, "of", n] => Some([Some(nth(i, n)?), None]),
        ["run", k, "of", m] => Some([None, Some(nth(k, m)?)]),
        ["shard", i, "of", n, "run", k, "of", m] => Some([Some(nth(i, n)?), Some(nth(k, m)?)]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use tracelock_input::files::Origin;

    use super::*;

    #[test]
    fn the_path_gives_the_target() {
        for (path, expected) in [
            ("bazel-testlogs/a/b/t/test.xml", Some("//a/b:t")),
            ("x/testlogs/y/testlogs/t/test.xml", Some("//:t")),
            ("bazel-testlogs/testlogs/t/test.xml", Some("//testlogs:t")),
            ("/o/bazel-out/k8-opt/testlogs/p/testlogs/test.xml", Some("//p:testlogs")),
            ("testlogs/p/t/shard_1_of_2_run_2_of_3/test_attempts/attempt_1.xml", Some("//p:t")),
            ("testlogs/p/t/run_1_of_2/test.outputs/deep/more.xml", Some("//p:t")),
            ("testlogs/external/dep+/t/test.xml", Some("@dep//:t")),
            ("testlogs/two words/test.xml", Some("suite:two words")),
            ("testlogs/test.xml", None),
            ("results/p/t/test.xml", None),
        ] {
            let file = Found { path: path.into(), shown: path.into(), origin: Origin::Named, depth: 0, is_link: false };
            assert_eq!(Location::of(&file).slot.target.as_deref(), expected, "{path}");
        }
    }
}
