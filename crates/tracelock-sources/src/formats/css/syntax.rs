//! What the `selectors` crate needs to know to parse a selector.

use std::fmt;

use cssparser::{ParseError, ParseErrorKind, ToCss};
use precomputed_hash::PrecomputedHash;
use selectors::parser::{NonTSPseudoClass, ParseRelative, PseudoElement, SelectorParseErrorKind};
use selectors::{SelectorImpl, SelectorList};

/// cssparser refuses more than 75 nested brackets, which bounds the recursion of parsing and matching.
pub fn parse(selector: &str) -> Result<SelectorList<Css>, String> {
    let mut input = cssparser::Parser::new(selector);
    SelectorList::parse(&Css, &mut input, ParseRelative::No).map_err(|error| cause(&error.kind).into())
}

fn cause(error: &ParseErrorKind<SelectorParseErrorKind>) -> &'static str {
    use SelectorParseErrorKind as Kind;
    match error {
        ParseErrorKind::Custom(Kind::EmptySelector) => {
            "a part is empty or starts badly (write an id that starts with a digit as `[id=\"1\"]`)"
        }
        ParseErrorKind::Custom(Kind::DanglingCombinator) => "nothing follows a combinator",
        ParseErrorKind::Custom(Kind::UnsupportedPseudoClassOrElement) => "it has an unknown pseudo-class or element",
        ParseErrorKind::Custom(Kind::ExpectedNamespace) => "namespace prefixes are not supported, so leave them out",
        ParseErrorKind::Custom(Kind::BadValueInAttr) => "an attribute value needs quotes",
        _ => "it is malformed or nests too deeply",
    }
}

#[derive(Clone, Debug)]
pub struct Css;

impl SelectorImpl for Css {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Word;
    type Identifier = Word;
    type LocalName = Word;
    type NamespaceUrl = Word;
    type NamespacePrefix = Word;
    type BorrowedNamespaceUrl = Word;
    type BorrowedLocalName = Word;
    type NonTSPseudoClass = Blank;
    type PseudoElement = NoPseudoElement;
}

impl<'i> selectors::Parser<'i> for Css {
    type Impl = Self;
    type Error = SelectorParseErrorKind;

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    /// A typo inside `:is()` must not shrink a scope in silence.
    fn allow_forgiving_selectors(&self) -> bool {
        false
    }

    fn parse_non_ts_pseudo_class(&self, name: &str) -> Result<Blank, ParseError<Self::Error>> {
        let unknown = || ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement);
        name.eq_ignore_ascii_case("blank").then_some(Blank).ok_or_else(unknown)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word(pub String);

impl From<&str> for Word {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl ToCss for Word {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// Only the crate's own matcher uses the hash.
impl PrecomputedHash for Word {
    fn precomputed_hash(&self) -> u32 {
        0
    }
}

/// `:blank`, an element with no text but whitespace. Standard CSS cannot keep those out of a scope.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blank;

impl NonTSPseudoClass for Blank {
    fn is_active_or_hover(&self) -> bool {
        false
    }

    fn is_user_action_state(&self) -> bool {
        false
    }
}

impl ToCss for Blank {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        out.write_str(":blank")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoPseudoElement {}

impl PseudoElement for NoPseudoElement {}

impl ToCss for NoPseudoElement {
    fn to_css<W: fmt::Write>(&self, _: &mut W) -> fmt::Result {
        match *self {}
    }
}
