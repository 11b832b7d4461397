use crate::formats::guess;

#[test]
fn proposes_a_format_and_a_sound_scope() {
    for (uri, content, format, scope) in [
        ("a.html", "<p>a", "html", "p"),
        ("a?b.json", "<html><p>a<p> </p><ul><li><p>b<li>c", "html", "p:not(:blank), li:not(:has(p))"),
        ("a.md", "- a\n  - b\n", "markdown", "li:not(li *)"),
        ("a.xml", "<rfc><t>a</t></rfc>", "ietf", "t"),
        ("a", "<r><x>a</x><y/></r>", "xml", ":not(:has(*)):not(:blank)"),
        ("a", r#"{"rules": ["a", "b"]}"#, "json", "$.rules[*]"),
        ("rfc1.txt", "   It MUST work.", "rfc", "*"),
        ("rfc1.txt", "a\n\nb\n", "text", "lines:1-3"),
    ] {
        assert_eq!(guess(uri, content.as_bytes()), Ok((format, scope.into())));
    }
    assert!(guess("a.txt", b" \n").is_err());
    assert!(guess("a.pdf", b"%PDF-1.7").is_err());
}
