use super::{error, located, parse};

#[test]
fn joins_text_references_and_cdata() {
    let rfc = r#"<rfc><section anchor="x"><t>a</t><t>b &lt; <![CDATA[&]]>&#65;<x/></t></section></rfc>"#;
    assert_eq!(located("ietf", rfc, r#"section[anchor="x"] > t:nth-of-type(2)"#), ["/rfc/section/t[2] b < &A"]);
    assert!(located("ietf", rfc, "T").is_empty());
    let selector = parse("ietf", rfc.as_bytes()).unwrap().selector_for("/rfc/section/t[1]");
    assert_eq!(selector.unwrap(), r#"section[anchor="x"] > t:nth-of-type(1)"#);
}

#[test]
fn namespaces_change_paths_only() {
    let xml = r#"<r xmlns="u" xmlns:n="v"><x/><t>a</t><n:t>b</n:t><t xmlns="">c</t></r>"#;
    assert_eq!(located("xml", xml, "t"), ["/*/*[2] a", "/*/n:t b", "/*/t c"]);
}

#[test]
fn refuses_what_is_not_well_formed() {
    for xml in [
        "",
        "<a>",
        "<a></b>",
        "<a/><b/>",
        "<a/>x",
        "<a>&x;</a>",
        "<a>&</a>",
        "<a b=c/>",
        "<a b='' b=''/>",
        "<a></a",
        "<!doctype a><a/>",
        "<a><!-- <!ENTITY --></a>",
        "<a>\u{1}</a>",
        "<1/>",
        "</a>",
    ] {
        assert!(error("xml", xml).starts_with("line 1: "), "{xml}");
    }
    assert!(error("xml", b"<a>\n\xFF</a>").starts_with("line 2: "));
    assert!(error("ietf", "Network Working Group").contains("format: rfc"));
}
