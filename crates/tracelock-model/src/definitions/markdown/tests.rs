use serde_json::{Value, json};

use super::read;

const HEAD: &str = "---\nversion: 1\nsource: {id: manual, uri: docs/a b.html, format: html, selector: p}\n---\n\n";

const PUMP: &str = r#"# PUMP-1.a

![safety-net](https://img.shields.io/badge/label-safety--net-blue) ![wet](wet.svg)
![pumps](c.svg "category")

When `dry` is *shown*,
the pump shall stop.

> <!-- selector: main > p -->
> <!-- partial -->
> It stops &amp;
> waits.

[Source](../docs/a%20b.html)

> It is `dry`.
>
> [Source](../docs/a%20b.html#s-4.2)

**Rationale**

Seals burn.

**tests**

- **pytest:** tests/__init__.py::test_dry
  - **run:** manual

**related**

- [R.1](../other.md#r1)

**requirements**

None.

**design**

- <https://example.org/a>
- [Notes](notes.md)

**metadata**

- **size:** 3
- **code:** "3"
- **word:** yes
- **parts:**
  - seal
  - []
"#;

fn items(text: &str) -> Value {
    let read = read(text, "items/pump.md");
    assert!(read.problems.is_empty(), "{:?}", read.problems);
    read.tree.documents().next().unwrap().to_json()["items"].take()
}

#[test]
fn reads_every_field_whatever_the_line_endings() {
    let text = format!("{HEAD}{PUMP}");
    let expected = json!([{
        "id": "PUMP-1.a",
        "statement": "When `dry` is shown, the pump shall stop.",
        "reason": "Seals burn.",
        "evidence": [
            {"selector": "main > p", "quote": "It stops & waits.", "partial": true},
            {"selector": "[id=\"s-4.2\"]", "quote": "It is dry."},
        ],
        "requirements": [],
        "tests": [{"runner": "pytest", "target": "tests/__init__.py::test_dry", "run": "manual"}],
        "labels": ["safety-net", "wet"],
        "category": "pumps",
        "related": ["R.1"],
        "design": [{"url": "https://example.org/a"}, {"url": "notes.md", "text": "Notes"}],
        "metadata": {"size": 3, "code": "3", "word": "yes", "parts": ["seal", []]},
    }]);
    assert_eq!(items(&text).to_string(), expected.to_string());
    assert_eq!(items(text.replace('\n', "\r\n").trim_end()), expected);
    let link = &read(&text, "items/pump.md").links[0];
    assert_eq!((&*link.file, &*link.id), ("other.md", "R.1"));
    assert!(text[link.offset as usize..].starts_with("[R.1]"));
}

#[test]
fn reports_every_problem_in_one_run() {
    let cases = [
        ("Intro.", "this paragraph"),
        ("# A\n\n![x](https://img.shields.io/badge/kind-y-blue)\n\nText.", "the badge shows `y`"),
        ("# A\n\n![x](https://img.shields.io/badge/staus-x-blue)\n\nText.", "not the role"),
        ("# A\n\nText.\n\n## B", "a heading"),
        ("# A\n\nText <b>.", "HTML"),
        ("# A\n\nText.\n\n    code", "a code block"),
        ("A\n===", "underlined"),
        ("# A\n\n> Q", "no selector"),
        ("# A\n\n> Q\n\n[Source](b.html#q)", "not to this file's source"),
        ("# A\n\n> <!-- selector: #p -->\n> Q\n\n[Source](docs/a%20b.html#q)", "but the selector is"),
        ("# A\n\n> Q\n\n[Source](docs/a%20b.html#:~:text=R)", "not what is quoted"),
        ("# A\n\n**reason**\n\nx\n\n**rationale**\n\ny", "given twice"),
        ("# A\n\n**test**\n\n- x", "not a section"),
        ("# A\n\n**tests**\n\n- x", "not a test"),
        ("# A\n\n**related**\n\n- [B](#c)", "not to `#b`"),
        ("# A\n\n**metadata**\n\n- **a:** 1\n- **a:** 2", "repeated"),
    ];
    let problems = read(&(HEAD.to_owned() + &cases.map(|(text, _)| text).join("\n\n")), "a.md").problems;
    assert_eq!(problems.len(), cases.len(), "{problems:#?}");
    for (problem, (_, expected)) in problems.iter().zip(cases) {
        assert!(problem.cause.contains(expected), "{problem:?}");
    }
}

#[test]
fn survives_truncation_and_deep_nesting() {
    let text = format!("{HEAD}{PUMP}");
    (0..text.len()).for_each(|end| _ = read(&text[..end], "a.md"));
    assert!(!read(&format!("{HEAD}# A\n\n{}", ">".repeat(50_000)), "a.md").problems.is_empty());
}
