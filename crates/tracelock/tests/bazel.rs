//! Results of real Bazel, which a script in `../shared` installs. So this test runs only on request.

#![cfg(unix)]

mod support;

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use support::{Sandbox, shared, tally};

const VERSION: &str = "8.7.0";

/// Writes a green report, and then does what `$THEN` says.
const SCRIPT: &str = r#"#!/bin/sh
[ -z "$TEST_SHARD_STATUS_FILE" ] || touch "$TEST_SHARD_STATUS_FILE"
outcome=
[ "$THEN" != red ] || outcome='<failure/>'
echo "<testsuite name='s'><testcase name='case$TEST_SHARD_INDEX'>$outcome</testcase></testsuite>" > "$XML_OUTPUT_FILE"
[ "$THEN" = pass ]
"#;

struct Workspace {
    sandbox: Sandbox,
    bazel: PathBuf,
}

impl Workspace {
    fn new() -> Self {
        // The installer takes only plain paths, which a checkout need not have.
        let home = std::env::temp_dir().join(format!("tracelock-bazel-{VERSION}"));
        let installed =
            Command::new("bash").arg(shared("tools/bazel-offline.sh")).arg(&home).arg(VERSION).output().unwrap();
        assert!(installed.status.success(), "{installed:?}");
        let sandbox = Sandbox::new();
        sandbox.write("MODULE.bazel", "bazel_dep(name = 'rules_shell', version = '0.1')");
        sandbox.write("test.sh", SCRIPT);
        std::fs::set_permissions(sandbox.path("test.sh"), std::fs::Permissions::from_mode(0o755)).unwrap();
        Self { sandbox, bazel: home.join("bin/bazel") }
    }

    fn bazel(&self, arguments: &str) -> Option<i32> {
        let output =
            Command::new(&self.bazel).args(arguments.split(' ')).current_dir(self.sandbox.path("")).output().unwrap();
        eprintln!("{}", String::from_utf8_lossy(&output.stderr));
        output.status.code()
    }

    /// `tests` are names, each with what it does and further attributes.
    fn define(&self, generator: &str, tests: &[(&str, &str, &str)]) {
        let mut build = format!(
            "load('@rules_shell//shell:sh_test.bzl', 'sh_test')\ngenrule(name = 'data', outs = ['data.txt'], cmd = '{generator}')\n"
        );
        for (name, then, more) in tests {
            build += &format!("sh_test(name = '{name}', srcs = ['test.sh'], env = {{'THEN': '{then}'}}, {more})\n");
        }
        self.sandbox.write("BUILD", build);
    }

    /// Each target in the evidence, and whether it has passes and nothing else.
    fn passes(&self, flags: &str) -> BTreeMap<String, bool> {
        let mut rows: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for row in self.sandbox.run(&format!("tracelock cases --json{flags}")).json().as_array().unwrap() {
            rows.entry(row["target"].as_str().unwrap().into()).or_default().push(row.clone());
        }
        rows.into_iter()
            .map(|(target, rows)| (target, matches!(tally(&rows.into()), ([passed, 0, 0, 0, 0], 0) if passed > 0)))
            .collect()
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.bazel("clean --expunge");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn build_events_expose_what_failed_to_build_and_what_is_left_over() {
    let workspace = Workspace::new();
    let steady =
        [("steady", "pass", "shard_count = 2"), ("exits_one", "exit", ""), ("breaks", "pass", "data = [':data']")];
    workspace.define(
        "touch $@",
        &[&steady[..], &[("deleted", "pass", ""), ("resharded", "red", "shard_count = 3")]].concat(),
    );
    assert_eq!(workspace.bazel("test --keep_going //..."), Some(3));
    workspace.define("exit 1", &[&steady[..], &[("resharded", "pass", "shard_count = 2")]].concat());
    assert_eq!(workspace.bazel("test --keep_going //... --build_event_json_file=events.json"), Some(1));

    let expect = |targets: &[(&str, bool)]| {
        targets.iter().map(|(name, passes)| (format!("//:{name}"), *passes)).collect::<BTreeMap<_, _>>()
    };
    let by_files = [("steady", true), ("exits_one", false), ("breaks", true), ("deleted", true), ("resharded", false)];
    assert_eq!(workspace.passes(""), expect(&by_files));
    let by_events = [("steady", true), ("exits_one", false), ("breaks", false), ("resharded", true)];
    assert_eq!(workspace.passes(" --build-events events.json"), expect(&by_events));
}
