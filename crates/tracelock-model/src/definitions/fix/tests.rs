use tracelock_input::tree::{Node, Problem};

use super::replace_selectors;
use crate::definitions::rewrite;

fn last_selector(node: Node) -> Option<u32> {
    let Some(entries) = node.entries() else { return node.items()?.filter_map(last_selector).last() };
    let found = |entry: &tracelock_input::tree::Entry| match entry.key {
        "selector" => Some(entry.value.offset()),
        _ => last_selector(entry.value),
    };
    entries.iter().rev().find_map(found)
}

fn replace(text: &str, path: &str, selector: &str) -> Result<String, Problem> {
    let offset = rewrite::read(text, path)?.documents().find_map(last_selector).unwrap();
    replace_selectors(text, path, &[(offset, selector.into())])
}

#[test]
fn keeps_the_quoting_that_can_hold_the_value() {
    for (old, selector, new) in [
        ("lines:4  # é", "lines:5", "lines:5  # é"),
        ("p", "#b", "'#b'"),
        ("p", "12", "'12'"),
        ("'p'  # c", "a['b']", "'a[''b'']'  # c"),
        ("\"p\" # c", "a[b=\"c\"]", r#""a[b=\"c\"]" # c"#),
        ("&s main\n  p", "li", "&s li"),
        (">- # c\n  main\n  p", "#b", ">- # c\n  #b"),
        ("| # c\n  p", "li", "'li' # c"),
    ] {
        for ending in ["\n", "\r\n"] {
            let file = |value| format!("é: 1\nselector: {value}\n\n# d\nquote: q\n").replace('\n', ending);
            assert_eq!(replace(&file(old), "a.yaml", selector).unwrap(), file(new));
        }
    }
    assert_eq!(replace("- {selector: p, quote: q}", "a.yaml", "a, b").unwrap(), "- {selector: 'a, b', quote: q}");
    assert_eq!(replace(r#"{"selector":"\u0070" }"#, "a.json", "#b").unwrap(), r##"{"selector":"#b" }"##);
}

#[test]
fn refuses_what_would_change_more_or_nothing() {
    assert!(replace("source: {selector: &s p}\nitems: [{selector: *s, quote: q}]", "a.yaml", "li").is_err());
    assert!(replace("- &e {selector: p, quote: q}\n- *e", "a.yaml", "li").is_ok());
    assert!(replace_selectors("selector: é", "a.yaml", &[(11, "p".into())]).is_err());
    assert!(replace_selectors("selector: p", "a.yaml", &[(0, "p".into())]).is_err());
    assert!(replace_selectors("selector: p", "a.yaml", &[(10, "a".into()), (10, "b".into())]).is_err());
}

#[test]
fn rewrites_the_comment_and_the_anchor() {
    let file = |(comment, anchor): (&str, &str)| {
        let comment = if comment.is_empty() { String::new() } else { format!("> <!-- selector: {comment} -->\r\n") };
        let head = "---\r\nsource: {uri: s.html, format: html}\r\n---\r\n# A\r\n\r\nText.\r\n\r\n";
        format!("{head}{comment}> Q\r\n\r\n[Source](s.html{anchor} 'title')")
    };
    for (old, selector, new) in [
        (("", "#a"), "#b", ("", "#b")),
        (("", "#a"), "main > p", ("main > p", "")),
        (("", "#:~:text=Q"), "#b.c", ("#b.c", "")),
        (("#a", "#a"), "#b", ("#b", "#b")),
        (("#a", "#a"), "p", ("p", "")),
        (("p", "#intro"), "li", ("li", "#intro")),
    ] {
        assert_eq!(replace(&file(old), "a.md", selector).unwrap(), file(new));
    }
    assert!(replace(&file(("p", "")), "a.md", "a --> b").is_err());
}
