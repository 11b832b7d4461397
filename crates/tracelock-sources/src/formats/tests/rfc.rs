use super::{located, parse, units};
use crate::formats::{Keyword, plain_rfc_uri};

const PAGED: &str = r#"
Abstract

   Peers MAY talk.

Table of Contents

   1.  Terms . . . . . . . . . . . . . . . . . . . . . . . 2
   4.  What a Peer MUST Do . . . . . . . . . . . . . . . . 2

1.  Terms

   The key words "MUST", "MUST NOT", "SHOULD NOT" and "MAY" are special.
   The keywords MUST, SHALL, REQUIRED, SHOULD and MAY are as in RFC 2119.

4.  Frames

   Frames are short.  A peer SHOULD pad them, e.g. with zeros, as in
   Section 4.2.  It MAY add a "." and MUST

Author                       Standards Track                    [page 2]
<FF>
RFC 9999                         Frames                         May 2020

   NOT add more.

4.2.  Padding

   o  Padding is OPTIONAL
   o  It MUST be zero.

Author                       Standards Track                    [Page 3]
<FF>
RFC 9999                         Frames                         May 2020

   It MUST be zero.

   4.2.1  Old Style

      |  Note: a peer SHALL
      |  wait.

Appendix A.  Servers MUST Log

A.1.  More

   Logs are RECOMMENDED.
"#;

#[test]
fn cuts_normative_sentences() {
    let expected = [
        "name-abstract#1 Peers MAY talk.",
        "section-4#1 A peer SHOULD pad them, e.g. with zeros, as in Section 4.2.",
        "section-4#2 It MAY add a \".\" and MUST NOT add more.",
        "section-4.2#1 Padding is OPTIONAL",
        "section-4.2#2 It MUST be zero.",
        "section-4.2#3 It MUST be zero.",
        "section-4.2.1#1 Note: a peer SHALL wait.",
        "appendix-A#1 Servers MUST Log",
        "appendix-A.1#1 Logs are RECOMMENDED.",
    ];
    for form_feed in ["\u{C}", ""] {
        assert_eq!(located("rfc", &PAGED.replace("<FF>", form_feed), "*"), expected);
    }
}

#[test]
fn selects_sections_and_sentences() {
    let rfc = PAGED.replace("<FF>", "\u{C}");
    assert_eq!(units("rfc", &rfc, "section-4").len(), 6);
    let keywords: Vec<_> = units("rfc", &rfc, "section-4#2, name-abstract").iter().map(|unit| unit.keyword).collect();
    assert_eq!(keywords, [Some(Keyword::May), Some(Keyword::Must)]);
    for selector in ["", "4", "section-4.", "section-4#0", "section-4,"] {
        assert!(parse("rfc", rfc.as_bytes()).unwrap().select(selector).is_err(), "{selector}");
    }
}

#[test]
fn contents_without_page_numbers_hide_nothing_after_them() {
    let rfc = "Table of Contents\n\n   1.  Terms\n   10. What MUST Hold\n\n1.  Terms\n\n   1.  It MUST hold\n";
    assert_eq!(located("rfc", rfc, "section-1, name-front-matter"), ["section-1#1 It MUST hold"]);
}

#[test]
fn finds_the_plain_edition() {
    for uri in ["https://datatracker.ietf.org/doc/rfc791/", "http://tools.ietf.org/html/rfc0791#section-2"] {
        assert_eq!(plain_rfc_uri(uri).unwrap(), "https://www.rfc-editor.org/rfc/rfc791.txt");
    }
    assert_eq!(plain_rfc_uri("https://example.org/rfc/rfc791"), None);
}
