use super::{parse, units};

const PAGE: &str = r#"<main><section id="s"><h2>a</h2><p class="x y">b</p><p id="1">c</p><div><p>d</p></div></section>
<section><p id="twice" lang="en-GB">e</p><p id="twice">f</p><p> </p></section></main>"#;

#[test]
fn selects_in_document_order_each_once() {
    for (selector, expected) in [
        ("P", "b,c,d,e,f,"),
        ("#s p:nth-of-type(1)", "b,d"),
        ("#s > p", "b,c"),
        ("#twice, h2, p#twice", "a,e,f"),
        ("p[id='1']", "c"),
        ("[LANG|=en]", "e"),
        (".y.x", "b"),
        ("main > section:nth-of-type(2) > p:nth-child(2)", "f"),
        ("h2 + p", "b"),
        ("h2 ~ p", "b,c"),
        ("h2 ~ * p", "d"),
        ("p:nth-last-of-type(2)", "b,f"),
        ("p:only-child", "d"),
        ("p:nth-child(2n):not(.x)", "f"),
        ("section:has(> div p) > :is(h2, div)", "a,d"),
        ("p:has(+ div)", "c"),
        ("section + section p:not(:blank)", "e,f"),
        ("div > #twice, nothing, p:nth-child(0)", ""),
    ] {
        let texts: Vec<_> = units("html", PAGE, selector).into_iter().map(|unit| unit.text).collect();
        assert_eq!(texts.join(","), expected, "{selector}");
    }
}

#[test]
fn refuses_invalid_selectors() {
    let document = parse("html", PAGE.as_bytes()).unwrap();
    let deep = ":not(".repeat(10_000);
    for selector in ["", "p,", "p >", "#1", "p:hover", "p::before", "x|p", ":is(p, :typo)", "p)", "p{}", &deep] {
        assert!(document.select(selector).is_err(), "{selector}");
    }
}

#[test]
fn writes_selectors_from_the_nearest_landmark() {
    let document = parse("html", PAGE.as_bytes()).unwrap();
    let selector = |path: &str| document.selector_for(&format!("/html/body/main/{path}"));
    assert_eq!(selector("section[1]").unwrap(), "#s");
    assert_eq!(selector("section[1]/p[1]").unwrap(), "#s > p:nth-of-type(1)");
    assert_eq!(selector("section[2]/p[2]").unwrap(), "main > section:nth-of-type(2) > p:nth-of-type(2)");
    assert_eq!(selector("section[3]"), None);
    assert_eq!(selector("section"), None);
}
