//! Plain CommonMark, addressed through its HTML rendering.

use pulldown_cmark::{Event, Parser};

use super::html::legacy;
use super::tree::{Tree, too_deep};

pub fn parse(text: &str) -> Result<Tree, String> {
    let events = Parser::new(text).filter(|event| !matches!(event, Event::Html(_) | Event::InlineHtml(_)));
    let mut rendering = String::from("<html><body>");
    pulldown_cmark::html::push_html(&mut rendering, events);
    // Depth is the only error, and a line of the rendering would mislead.
    legacy::parse(&rendering).map_err(|_| too_deep())
}
