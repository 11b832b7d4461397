//! How libxml2 2.9 treats each element, as observed by giving it every pair of tags.

/// Whether a start tag `new` ends the innermost open element.
#[rustfmt::skip]
pub fn closes(open: &str, new: &str) -> bool {
    match open {
        "a" => matches!(new, "a" | "fieldset" | "table" | "td" | "th"),
        "address" => matches!(new, "dd" | "dl" | "dt" | "form" | "li" | "ul"),
        "b" | "i" => matches!(new, "center" | "p" | "td" | "th"),
        "big" | "s" | "small" | "strike" | "tt" => matches!(new, "p"),
        "caption" => matches!(new, "col" | "colgroup" | "tbody" | "tfoot" | "thead" | "tr"),
        "colgroup" => matches!(new, "colgroup" | "tbody" | "tfoot" | "thead" | "tr"),
        "dd" => matches!(new, "dt"),
        "dir" | "menu" => matches!(new, "dd" | "dl" | "dt" | "form" | "ul"),
        "dl" => matches!(new, "form" | "li"),
        "dt" => matches!(new, "dd" | "dl"),
        "font" => matches!(new, "center" | "td" | "th"),
        "form" => matches!(new, "form"),
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => matches!(new, "fieldset" | "form" | "li" | "p" | "table"),
        "head" => matches!(
            new,
            "a" | "abbr" | "acronym" | "address" | "b" | "bdo" | "big" | "blockquote" | "body" | "br" | "center"
            | "cite" | "code" | "dd" | "dfn" | "dir" | "div" | "dl" | "dt" | "em" | "fieldset" | "font" | "form"
            | "frameset" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "hr" | "i" | "iframe" | "img" | "kbd" | "li"
            | "listing" | "map" | "menu" | "ol" | "p" | "pre" | "q" | "s" | "samp" | "small" | "span" | "strike"
            | "strong" | "sub" | "sup" | "table" | "tt" | "u" | "ul" | "var" | "xmp"
        ),
        "legend" => matches!(new, "fieldset"),
        "li" => matches!(new, "li"),
        "listing" | "pre" | "xmp" => matches!(new, "dd" | "dl" | "dt" | "fieldset" | "form" | "li" | "table" | "ul"),
        "ol" => matches!(new, "form" | "ul"),
        "option" => matches!(new, "optgroup" | "option"),
        "p" => matches!(
            new,
            "address" | "blockquote" | "body" | "caption" | "center" | "col" | "colgroup" | "dd" | "dir" | "div"
            | "dl" | "dt" | "fieldset" | "form" | "frameset" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "head" | "hr"
            | "li" | "listing" | "menu" | "ol" | "p" | "pre" | "table" | "tbody" | "td" | "tfoot" | "th" | "title"
            | "tr" | "ul" | "xmp"
        ),
        "span" => matches!(new, "td" | "th"),
        "tbody" | "thead" => matches!(new, "tbody" | "tfoot"),
        "td" | "th" => matches!(new, "tbody" | "td" | "tfoot" | "th" | "tr"),
        "tfoot" => matches!(new, "tbody"),
        "title" => matches!(new, "body" | "frameset"),
        "tr" => matches!(new, "tbody" | "tfoot" | "tr"),
        "u" => matches!(new, "p" | "td" | "th"),
        "ul" => matches!(new, "address" | "form" | "menu" | "ol" | "pre"),
        "script" => new == "noscript",
        "style" => matches!(new, "body" | "frameset"),
        _ => false,
    }
}

/// An end tag is ignored if it would have to close an element of a higher priority.
pub fn priority(name: &str) -> u8 {
    match name {
        "div" => 1,
        "td" | "th" => 2,
        "tr" => 3,
        "thead" | "tbody" | "tfoot" => 4,
        "table" => 5,
        "head" | "body" => 6,
        "html" => 7,
        _ => 0,
    }
}

#[rustfmt::skip]
pub fn is_void(name: &str) -> bool {
    matches!(
        name,
        "area" | "base" | "basefont" | "br" | "col" | "frame" | "hr"
        | "img" | "input" | "isindex" | "link" | "meta" | "param"
    )
}
