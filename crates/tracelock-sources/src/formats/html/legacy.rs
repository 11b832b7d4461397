//! Builds the tree that the HTML parser of libxml2 2.9 builds, which selectors for older documents assume.

use std::borrow::Cow;

use super::lexer::{Lexer, Token};
use super::rules;
use crate::formats::line_at;
use crate::formats::tree::{Builder, DOCUMENT, Id, MAX_DEPTH, Tree, too_deep};

pub fn parse(text: &str) -> Result<Tree, String> {
    let text = without_controls(text);
    let mut lexer = Lexer { rest: &text };
    let mut parser = Parser { builder: Builder::new(text.len()), ..Parser::default() };
    parser.top = lexer.skip_prologue().then_some(DOCUMENT);
    while let Some(token) = lexer.token(parser.current()) {
        match token {
            Token::Start(name) => parser.start(name, &mut lexer),
            Token::End(name) => parser.end(&name),
            Token::Text(text) => parser.prose(text),
            Token::Reference(character) => parser.prose(character.encode_utf8(&mut [0; 4])),
            Token::Blank(text) | Token::Raw(text) => parser.text(text),
            Token::Ignored => {}
        }
        if parser.open.len() > MAX_DEPTH {
            return Err(format!("line {}: {}", line_at(text.as_bytes(), text.len() - lexer.rest.len()), too_deep()));
        }
    }
    parser.builder.finish(true)
}

/// libxml2 drops control characters, and reads NUL as a space.
fn without_controls(text: &str) -> Cow<'_, str> {
    let is_control = |byte: u8| (byte < b' ') & (byte != b'\t') & (byte != b'\n') & (byte != b'\r');
    // No early exit, so that the compiler vectorises it.
    if !text.bytes().fold(false, |any, byte| any | is_control(byte)) {
        return text.into();
    }
    text.replace('\0', " ").replace(|c| u8::try_from(c).is_ok_and(is_control), "").into()
}

#[derive(Default)]
struct Parser<'a> {
    builder: Builder,
    open: Vec<(Cow<'a, str>, Id)>,
    /// Takes what follows `</html>`: the document if it has a prologue, or else the first root.
    top: Option<Id>,
    had_head: bool,
    had_body: bool,
    /// Misplaced `html`, `head` and `body` tags. Each swallows one end tag of any of the three.
    misplaced: usize,
}

impl<'a> Parser<'a> {
    fn start(&mut self, name: Cow<'a, str>, lexer: &mut Lexer<'a>) {
        self.make_room(&name);
        let is_void = rules::is_void(&name);
        let misplaced = match &*name {
            "html" => !self.open.is_empty(),
            "head" => self.open.len() != 1,
            "body" => self.is_open("body"),
            _ => false,
        };
        self.misplaced += usize::from(misplaced);
        let element = (!misplaced).then(|| self.push(name));
        while let Some((name, value)) = lexer.attribute() {
            if let Some(element) = element {
                self.builder.attribute(element, &name, &value);
            }
        }
        if lexer.finish_tag() || is_void {
            self.open.pop();
        }
    }

    fn end(&mut self, name: &str) {
        if self.misplaced > 0 && matches!(name, "html" | "head" | "body") {
            self.misplaced -= 1;
            return;
        }
        let priority = rules::priority(name);
        let stop = self.open.iter().rposition(|(open, _)| open == name || rules::priority(open) > priority);
        if let Some(depth) = stop.filter(|&depth| self.open[depth].0 == name) {
            self.open.truncate(depth);
        }
    }

    fn prose(&mut self, text: &str) {
        if matches!(self.current(), "" | "html" | "head") {
            self.make_room("p");
            self.push("p".into());
        }
        self.text(text);
    }

    fn text(&mut self, text: &str) {
        if let Some(&(_, parent)) = self.open.last() {
            self.builder.append_text(parent, text);
        }
    }

    /// Closes the elements that `name` ends, and opens those that it implies.
    fn make_room(&mut self, name: &str) {
        while rules::closes(self.current(), name) {
            self.open.pop();
        }
        if self.open.is_empty() && name != "html" {
            self.push("html".into());
        }
        match name {
            _ if self.had_body => {}
            "html" | "head" | "body" | "frame" | "frameset" | "noframes" => {}
            "base" | "link" | "meta" | "script" | "style" | "title" if self.open.len() == 1 => {
                if !self.had_head {
                    self.push("head".into());
                }
            }
            _ if self.is_open("head") => {}
            _ => _ = self.push("body".into()),
        }
    }

    fn push(&mut self, name: Cow<'a, str>) -> Id {
        self.had_head |= name == "head";
        self.had_body |= name == "body";
        let local = name.split_once(':').map(|(_, local)| local).filter(|local| !local.is_empty());
        let element = self.builder.element(local.unwrap_or(&name));
        let parent = self.open.last().map(|&(_, id)| id).or(self.top);
        self.builder.append(parent.unwrap_or(DOCUMENT), element);
        self.top.get_or_insert(element);
        self.open.push((name, element));
        element
    }

    fn current(&self) -> &str {
        self.open.last().map_or("", |(name, _)| name)
    }

    fn is_open(&self, name: &str) -> bool {
        self.open.iter().any(|(open, _)| open == name)
    }
}
