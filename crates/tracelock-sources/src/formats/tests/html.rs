use super::{error, located, parse};

#[test]
fn the_doctype_picks_the_parser() {
    let page = "<table><tr><td>a</table>";
    assert_eq!(located("html", page, "td"), ["/html/body/table/tr/td a"]);
    assert_eq!(located("html", &format!("\n<!DOCTYPE html>{page}"), "td"), ["/html/body/table/tbody/tr/td a"]);
}

#[test]
fn html5_moves_misplaced_nodes() {
    let page = "<!doctype html><table><tr><td>b</td></tr>a</table><b>c<p>d</b>e";
    assert_eq!(located("html", page, "body, p > b"), ["/html/body abcde", "/html/body/p/b d"]);
}

#[test]
fn legacy_trees_match_libxml2() {
    for (page, expected) in [
        ("a<p>b", &["/html/body/p[1] a", "/html/body/p[2] b"][..]),
        ("<p><a>a<p>b", &["/html/body/p ab", "/html/body/p/a/p b"]),
        ("<b><div></b><p>a", &["/html/body/b/div/p a"]),
        ("<p>a</body><p>b</html><p>c", &["/html/body/p a", "/html/p b", "/html/html/p c"]),
        ("<!DOCTYPE x><p>a</html>b", &["/html[1]/body/p a", "/html[2]/p b"]),
        ("<script>'<p>'</script><p>a<!-- <p> -->b<br>c", &["/html/body/p abc"]),
        ("<p>&copy; &copy &check; &#65;&#0; 1 < 2", &["/html/body/p © &copy &check; A 1 < 2"]),
    ] {
        assert_eq!(located("html", page, "p"), expected, "{page}");
    }
}

#[test]
fn decodes_by_mark_then_declaration_then_utf8() {
    let pages: [&[u8]; 3] =
        [b"<meta charset=latin1><p>\xE9", b"\xEF\xBB\xBF<meta charset=latin1><p>\xC3\xA9", b"<p>\xC3\xA9"];
    for page in pages {
        assert_eq!(parse("html", page).unwrap().select("p").unwrap()[0].text, "é");
    }
}

#[test]
fn markdown_drops_raw_html() {
    let page = "## T\n\na <b>b</b>\n`<c>`\n\n<div>\nraw\n</div>\n\n- d\n  - e\n";
    assert_eq!(
        located("markdown", page, "h2 + p, div, body > ul > li"),
        ["/html/body/p a b <c>", "/html/body/ul/li d e"]
    );
}

#[test]
fn deep_nesting_is_an_error() {
    let tags = "<div>".repeat(100_000);
    let html5 = format!("<!doctype html>{tags}");
    for (format, page) in [("html", &tags), ("html", &html5), ("xml", &tags), ("markdown", &">".repeat(100_000))] {
        assert!(error(format, page).contains("more than 1024 deep"));
    }
}
