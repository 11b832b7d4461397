use super::{error, located, parse};

const DATA: &str = r#"{"z": {"t": " a  b ", "n": [1.0, 1e17, 1e-5, null, "é/"]}, "a/b": {"t": " a  b "}}"#;

#[test]
fn follows_paths_in_document_order() {
    assert_eq!(located("json", DATA, "$..t"), ["json:/z/t a b", "json:/a~1b/t a b"]);
    assert_eq!(located("json", DATA, "$['z'].n"), [r#"json:/z/n [1,1.0e+17,1.0e-5,null,"é/"]"#]);
    assert_eq!(located("json", DATA, "$.*.n[4]"), ["json:/z/n/4 é/"]);
    assert_eq!(located("json", DATA, "$..*..*").len(), 8);
    assert_eq!(located("json", r#"{"b": {}, "a": []}"#, "$"), [r#"json: {"b":{},"a":[]}"#]);
}

#[test]
fn refuses_the_rest_of_jsonpath() {
    let document = parse("json", DATA.as_bytes()).unwrap();
    for selector in ["z", "$.", "$[-1]", "$[0:1]", "$[0,1]", "$[?(@.t)]", r"$['a\'b']", "$..[0]", "$.1"] {
        assert!(document.select(selector).is_err(), "{selector}");
    }
    assert!(error("json", "[".repeat(100_000)).starts_with("line 1: "));
}
