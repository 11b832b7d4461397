use proptest::prelude::*;

use super::format;

fn check(path: &str, text: &str, expected: &str) {
    for ending in ["\n", "\r\n"] {
        let expected = expected.replace('\n', ending);
        assert_eq!(format(&text.replace('\n', ending), path).unwrap(), expected);
        assert_eq!(format(&expected, path).unwrap(), expected);
    }
}

#[test]
fn writes_yaml_in_block_style() {
    check(
        "a.yaml",
        "version:   1.10\nitems:\n- id: \"A\"\n  labels: [é, 'b#']\n  tests: [{runner: r}]\n  none:\n  e: { }\n- - []\n-",
        "version: 1.10\nitems:\n  -\n    id: \"A\"\n    labels:\n      - é\n      - 'b#'\n    tests:\n      -\n        \
         runner: r\n    none:\n    e: {}\n  -\n    - []\n  -\n",
    );
    check(
        "a.yaml",
        "a: &x {b: !!str 1}\nc: {<<: *x}\nd: &n\ne: [&y z, *y]\n",
        "a: &x\n  b: !!str 1\nc:\n  <<: *x\nd: &n\ne:\n  - &y z\n  - *y\n",
    );
}

#[test]
fn keeps_comments_wherever_they_stand() {
    check(
        "a.yaml",
        "\n# top\n--- # start\na:   # key\n# item\n- # dash\n  # inner\n  b: 'x'   # value\n\n\n  c: [ # open\n    1, # one\n    \
         # two\n    2 ]\nd:\n  # late\n  v\ne: # none\n  # end\n\n",
        "# top\n--- # start\na: # key\n  # item\n  - # dash\n    # inner\n    b: 'x' # value\n\n    c: # open\n      - 1 # one\n      \
         # two\n      - 2\n# late\nd: v\ne: # none\n# end\n",
    );
    check("a.yaml", "# alone\n", "# alone\n");
}

#[test]
fn indents_scalars_that_span_lines() {
    check(
        "a.yaml",
        "a:\n- | # c\n      x\n\n       # y \n  # z\n- >4-\n      x\n    y\n- |+\n x\n\n\n- |\n- 'x\n\n        y' # d\n- x\n y\n",
        "a:\n  - | # c\n    x\n\n     # y \n  # z\n  - >2-\n      x\n    y\n  - |+\n    x\n\n\n  - |\n  - 'x\n\n    y' # d\n  - x\n    y\n",
    );
}

const UNTIDY: &str = "---\n# why\nsource: {uri: s.html, format: html}\n---\n#   A  #\n![a](a.svg) ![b](b.svg)\n\n\
    ![c](c.svg)\n\n\n It  works\n   well. \n><!-- selector: #q -->\n>Q\n\n> R\n>\n> [Source](../s.html#r)\n\n**design**\n\
    * \\*one\n\n* [two][2]\n\n[2]: b.md\n\n**metadata**\n1. **k:**\n\n    +\n        + **v:** 1";

#[test]
fn lays_out_markdown_and_adds_missing_links() {
    check(
        "items/a.md",
        UNTIDY,
        "---\n# why\nsource:\n  uri: s.html\n  format: html\n---\n\n# A\n\n![a](a.svg)\n![b](b.svg)\n![c](c.svg)\n\n\
         It  works\nwell.\n\n> <!-- selector: #q -->\n> Q\n\n[Source](../s.html#q)\n\n> R\n\n[Source](../s.html#r)\n\n\
         **design**\n\n- \\*one\n- [two][2]\n\n[2]: b.md\n\n**metadata**\n\n- **k:**\n\n  -\n    - **v:** 1\n",
    );
}

#[test]
fn refuses_broken_files_and_leaves_json_alone() {
    assert!(format("a: [", "a.yaml").is_err());
    assert!(format("# A", "a.md").is_err());
    assert_eq!(format("{\"a\": [1]}", "a.json").unwrap(), "{\"a\": [1]}");
}

#[rustfmt::skip]
const YAML: &[&str] = &[
    "a: ", "b: ", "\nc: ", "\n  d: ", "\n- ", "\n  - ", "\n", "\n  ", " # note\n", "[", "]", "{", "}", ", ", "é", "'q'",
    "&x ", "*x ", "|\n   t\n", ">+\n   t\n\n", "\n---\n",
];
#[rustfmt::skip]
const MARKDOWN: &[&str] = &[
    "\n", "\n\n", "  ", "é", "\\*", "\n# B\n", "![a](a)", "\n\n> <!-- selector: p -->\n", "> q", "\n\n[Source](s.html#a)",
    "\n\n**design**\n\n- x", "\n\n**metadata**\n\n- **k:** ", "\n- ", "\n  - ", "\n\n[r]: u\n",
];

fn soup(parts: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(parts), 0..10).prop_map(|parts| parts.concat())
}

proptest! {
    #[test]
    fn yaml_settles_at_once_with_all_its_comments(text in soup(YAML)) {
        if let Ok(once) = format(&text, "a.yaml") {
            prop_assert_eq!(once.matches("# note").count(), text.matches("# note").count());
            prop_assert_eq!(format(&once, "a.yaml").ok(), Some(once));
        }
    }

    #[test]
    fn markdown_settles_at_once(text in soup(MARKDOWN)) {
        if let Ok(once) = format(&format!("---\nsource: {{uri: s.html}}\n---\n# A\n{text}"), "a.md") {
            prop_assert_eq!(format(&once, "a.md").ok(), Some(once));
        }
    }
}
