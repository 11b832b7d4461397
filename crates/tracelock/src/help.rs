//! The help: commands by task, each with an example. It is built only when it is asked for.

use std::fmt::Write;

use clap::Command;
use clap::builder::StyledStr;
use tracelock_report::terminal::{BOLD, DIM};

/// Each task with an example of each of its commands. An example starts with the command's name.
const TASKS: &[(&str, &[&str])] = &[
    (
        "Get a verdict",
        &[
            "init demo",
            "gate --evidence results",
            "report --html report.html",
            "validate --strict",
            "explain missing-case",
        ],
    ),
    (
        "Work on the model",
        &[
            "serve",
            "sets lock --write",
            "sets check",
            "sets show REQ-1",
            "coverage-lock check",
            "coverage-lock update",
            "scan --root src",
            "test-spec tests/read_spec.rst",
            "migrate plan --out owners.rrplan",
            "migrate apply --stage tags --dry-run owners.rrplan",
            "migrate verify --worksheet owners.rrplan",
        ],
    ),
    (
        "Record and keep results",
        &[
            "wrap --out results/unit.xml -- cargo test",
            "case --out results/rig.xml --name boots --requirement REQ-1",
            "spec --out results",
            "ingest-results rig.rr.json --feed rig",
            "results list",
            "results remove rig",
        ],
    ),
    (
        "Look at the trace",
        &[
            "matrix --gaps-only",
            "trace REQ-1",
            "who-verifies REQ-1",
            "verification-depth",
            "testplan TP-RELEASE-001",
            "safety-case",
            "entities",
            "cases --evidence results",
            "attribution --check",
            "graph --format svg --out trace.svg",
        ],
    ),
    ("Quote source documents", &["check --fix", "coverage", "lint", "format --check"]),
    (
        "Control changes and audit",
        &[
            "diff main --fail-on lowered",
            "impact v1.0",
            "history REQ-1",
            "bundle create --out release.zip",
            "bundle verify release.zip",
            "check-report report.json",
            "qualify --out qualification",
        ],
    ),
    ("Exchange with other tools", &["import customer.reqif --out requirements", "export --out matrix.xlsx"]),
    ("Set up your shell", &["completions bash"]),
];

fn examples() -> impl Iterator<Item = &'static str> {
    TASKS.iter().flat_map(|(_, examples)| *examples).copied()
}

/// The first example of the command at `path`, such as `sets lock`.
fn example_of(path: &str) -> Option<&'static str> {
    examples().find(|example| example.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')))
}

fn with_examples(command: Command, path: &str) -> Command {
    let example = example_of(path).map(|example| format!("{BOLD}Example:{BOLD:#}\n  tracelock {example}"));
    let after = command.get_after_help().map(|own| own.ansi().to_string()).into_iter().chain(example);
    let command = command.after_help(after.collect::<Vec<_>>().join("\n\n"));
    command.mut_subcommands(|below| {
        let path = format!("{path} {}", below.get_name());
        with_examples(below, &path)
    })
}

fn commands_by_task(top: &Command, with_examples: bool) -> StyledStr {
    let mut text = StyledStr::new();
    for (task, examples) in TASKS {
        let mut names: Vec<_> = examples.iter().filter_map(|example| example.split(' ').next()).collect();
        names.dedup();
        _ = writeln!(text, "{BOLD}{task}:{BOLD:#}");
        for command in names.into_iter().filter_map(|name| top.find_subcommand(name)) {
            // Clap wraps the text to the terminal, as that of the only command of another.
            let row = Command::new(format!("{:18}", command.get_name()))
                .about(command.get_about().cloned().unwrap_or_default());
            let mut list =
                Command::new("task").subcommand(row).disable_help_subcommand(true).help_template("{subcommands}");
            _ = write!(text, "{}", list.render_help().ansi());
            if let Some(example) = example_of(command.get_name()).filter(|_| with_examples) {
                _ = writeln!(text, "{:22}{DIM}$ tracelock {example}{DIM:#}", "");
            }
        }
        text.push_str("\n");
    }
    text
}

pub fn decorated(top: Command) -> Command {
    let [short, long] = [false, true].map(|with_examples| commands_by_task(&top, with_examples));
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{{before-help}}{BOLD}Options:{BOLD:#}\n{{options}}{{after-help}}"
    );
    let top = top
        .before_help(short.ansi().to_string().trim_end().to_owned())
        .before_long_help(long.ansi().to_string().trim_end().to_owned());
    top.help_template(template).mut_subcommands(|command| {
        let name = command.get_name().to_owned();
        with_examples(command, &name)
    })
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use super::*;
    use crate::Cli;

    fn paths(command: &Command) -> Vec<String> {
        let shown = command.get_subcommands().filter(|it| !it.is_hide_set());
        let below = |it: &Command| paths(it).into_iter().map(|rest| format!("{} {rest}", it.get_name())).collect();
        shown.flat_map(|it| if it.has_subcommands() { below(it) } else { vec![it.get_name().to_owned()] }).collect()
    }

    #[test]
    fn each_command_has_an_example_that_parses() {
        let lacking: Vec<_> = paths(&Cli::command()).into_iter().filter(|path| example_of(path).is_none()).collect();
        assert_eq!(lacking, [""; 0]);
        for example in examples() {
            let words = ["tracelock"].into_iter().chain(example.split(' '));
            Cli::try_parse_from(words).map(drop).unwrap_or_else(|error| panic!("{example}: {error}"));
        }
    }
}
