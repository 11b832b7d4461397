//! A large source tree with few annotations, against ripgrep looking for the same tags.

use std::fmt::Write;
use std::path::Path;

use super::measure::Job;
use super::{Session, row};

const FILES: usize = 20_000;
const ONE_ANNOTATED_IN: usize = 20;
const REQUIREMENTS: usize = 1_000;
/// As fixed strings, which ripgrep finds faster than one expression.
const TAGS: [&str; 7] = ["@rr", "mark.rr", "mark.requirements", "rr::verifies!", "RR_VERIFIES", "RR_CASE", "verifies("];
const WORDS: &[&str] = &[
    "frame", "sender", "window", "checksum", "timeout", "length", "stream", "header", "server", "marker", "version",
    "buffer", "limit", "offset",
];

/// Pieces of a file. In them, `$a` to `$c` stand for names, `$id` for an id and `$statements` for statements.
struct Style {
    extension: &'static str,
    head: &'static str,
    plain: &'static str,
    tagged: [&'static str; 2],
    statements: [&'static str; 3],
}

const C_STATEMENTS: [&str; 3] = [
    "  int $a = read_$b(state, $c + 4);\n",
    "  if ($a > $b) {\n    log_warning(\"the $c is out of range: %d\", $a);\n  }\n",
    "  // Keep the $a until the $b has been checked.\n  state->$a = $b * 2;\n",
];
const STYLES: [Style; 6] = [
    Style {
        extension: "py",
        head: "\"\"\"Handles the $a.\"\"\"\n\nimport os\n\nimport pytest\n\n",
        plain: "def $a($b, $c=None):\n    \"\"\"Returns the $b.\"\"\"\n$statements",
        tagged: [
            "# @rr($id): keeps the $b\ndef $a($b):\n$statements",
            "@pytest.mark.rr(\"$id\")\ndef test_$a($b):\n$statements",
        ],
        statements: [
            "    $a = read_$b(state, $c + 4)\n",
            "    if $a > $b:\n        raise ValueError(f\"the $c is out of range: {$a}\")\n",
            "    # Keep the $a until the $b has been checked.\n    state.$a = [it * 2 for it in $b]\n",
        ],
    },
    Style {
        extension: "rs",
        head: "//! Handles the $a.\n\nuse std::io;\n\nuse crate::$b;\n\n",
        plain: "/// Returns the $b.\npub fn $a<'a>($b: &'a State, $c: usize) {\n$statements}\n",
        tagged: [
            "/// @rr($id): keeps the $b\npub fn $a($b: &State) {\n$statements}\n",
            "#[test]\nfn $a() {\n    rr::verifies!(\"$id\");\n$statements}\n",
        ],
        statements: [
            "    let $a = read_$b(&state, $c + 4);\n",
            "    if $a > $b {\n        warn!(\"the $c is out of range: {}\", $a);\n    }\n",
            "    // Keep the $a until the $b has been checked.\n    state.$a = $b.iter().map(|it| it * 2).sum();\n",
        ],
    },
    Style {
        extension: "c",
        head: "/* Handles the $a. */\n#include <stdio.h>\n\n#include \"$b.h\"\n\n",
        plain: "/* Returns the $b. */\nstatic void $a(struct state *state, int $c) {\n$statements}\n",
        tagged: [
            "/* @rr($id): keeps the $b */\nvoid $a(int $b) {\n$statements}\n",
            "// @rr($id)\nvoid $a(void) {\n$statements}\n",
        ],
        statements: C_STATEMENTS,
    },
    Style {
        extension: "cc",
        head: "// Handles the $a.\n#include <vector>\n\n#include \"$b.h\"\n\n",
        plain: "// Returns the $b.\nvoid Codec::$a(const std::vector<int>& $b, int $c) {\n$statements}\n",
        tagged: [
            "// @rr($id): keeps the $b\nvoid Codec::$a(int $b) {\n$statements}\n",
            "TEST(Codec, $a) {\n  RR_VERIFIES(\"$id\");\n$statements}\n",
        ],
        statements: C_STATEMENTS,
    },
    Style {
        extension: "ts",
        head: "// Handles the $a.\nimport { $b } from \"./$b\";\n\n",
        plain: "/** Returns the $b. */\nexport function $a($b: State, $c: number): void {\n$statements}\n",
        tagged: [
            "// @rr($id): keeps the $b\nexport function $a($b: State) {\n$statements}\n",
            "test(\"keeps the $a\", (t) => {\n  verifies(t, \"$id\");\n$statements});\n",
        ],
        statements: [
            "  const $a = read_$b(state, $c + 4);\n",
            "  if ($a > $b) {\n    throw new Error(`the $c is out of range: ${$a}`);\n  }\n",
            "  // Keep the $a until the $b has been checked.\n  state.$a = $b.map((it) => it / 2);\n",
        ],
    },
    Style {
        extension: "go",
        head: "package $a\n\nimport \"fmt\"\n\n",
        plain: "// Returns the $b.\nfunc $a(state *State, $c int) {\n$statements}\n",
        tagged: [
            "// @rr($id): keeps the $b\nfunc $a($b int) {\n$statements}\n",
            "// @rr($id)\nfunc (c *Codec) $a() {\n$statements}\n",
        ],
        statements: [
            "\t$a := read_$b(state, $c+4)\n",
            "\tif $a > $b {\n\t\tfmt.Printf(\"the $c is out of range: %d\", $a)\n\t}\n",
            "\t// Keep the $a until the $b has been checked.\n\tstate.$a = $b * 2\n",
        ],
    },
];

impl Session {
    pub(super) fn scan(&self) -> anyhow::Result<()> {
        let project = self.scratch.path().join("scan");
        write_project(&project, &mut fastrand::Rng::with_seed(self.bench.seed))?;
        let patterns = TAGS.into_iter().flat_map(|tag| ["-e", tag]);
        let theirs = Job::new(&project, "rg", ["-n", "-F", "tree"].into_iter().chain(patterns));
        let [theirs, ours] = self.time([theirs, self.tracelock(&project, "scan --model model.yaml --root tree")])?;
        row("`scan`, 20,000 files", ours, "`rg`", theirs, Some(3.));
        Ok(())
    }
}

fn write_project(project: &Path, random: &mut fastrand::Rng) -> anyhow::Result<()> {
    for number in 0..FILES {
        let directory = project.join(format!("tree/part{}/unit{}", number / 500, number / 25));
        let style = &STYLES[random.usize(..STYLES.len())];
        std::fs::create_dir_all(&directory)?;
        let text = source(style, number.is_multiple_of(ONE_ANNOTATED_IN), random);
        std::fs::write(directory.join(format!("file{number}.{}", style.extension)), text)?;
    }
    let mut model = String::from("user_needs:\n  - {id: UN-1, title: Talk}\nrequirements:\n");
    for number in 1..=REQUIREMENTS {
        writeln!(model, "  - {{id: REQ-{number}, title: Frame {number}, satisfies: [UN-1]}}")?;
    }
    Ok(std::fs::write(project.join("model.yaml"), model)?)
}

/// About 100 to 400 lines. In an annotated file, every fifth function has a tag.
fn source(style: &Style, is_annotated: bool, random: &mut fastrand::Rng) -> String {
    let mut text = filled(style.head, random);
    for index in 0..random.usize(6..=23) {
        let is_tagged = is_annotated && index % 5 == 2;
        let function = if is_tagged { style.tagged[random.usize(..2)] } else { style.plain };
        let body: String =
            (0..random.usize(3..=10)).map(|_| filled(style.statements[random.usize(..3)], random)).collect();
        let id = format!("REQ-{}", random.usize(1..=REQUIREMENTS));
        text += &filled(function, random).replace("$id", &id).replace("$statements", &body);
        text.push('\n');
    }
    text
}

fn filled(piece: &str, random: &mut fastrand::Rng) -> String {
    let mut word = || WORDS[random.usize(..WORDS.len())];
    ["$a", "$b", "$c"].iter().fold(piece.into(), |text, name| text.replace(name, &format!("{}_{}", word(), word())))
}
