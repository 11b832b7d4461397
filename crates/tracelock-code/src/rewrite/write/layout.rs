//! Lays out calls and collections as black does.

use unicode_width::UnicodeWidthStr;

pub enum Layout {
    /// Never split.
    Atom(String),
    Brackets(Brackets),
}

pub struct Brackets {
    /// Up to and with the opening bracket.
    pub head: String,
    pub items: Vec<Layout>,
    pub close: char,
    pub is_call: bool,
    /// A trailing comma keeps each item on a line of its own.
    pub has_magic_comma: bool,
    /// The text as the user wrote it, if that is on one line and has not changed.
    pub source: Option<String>,
}

pub struct Style<'a> {
    pub line_length: usize,
    /// One level of indentation.
    pub step: &'a str,
    pub newline: &'a str,
}

impl Layout {
    pub fn call(callee: &str, items: Vec<Self>) -> Self {
        Self::Brackets(Brackets { head: format!("{callee}("), is_call: true, ..Brackets::new('(', items) })
    }

    pub fn collection(open: char, items: Vec<Self>) -> Self {
        Self::Brackets(Brackets::new(open, items))
    }

    /// Puts text before it.
    pub fn after(mut self, prefix: &str) -> Self {
        match &mut self {
            Self::Atom(text) => text.insert_str(0, prefix),
            Self::Brackets(brackets) => {
                brackets.head.insert_str(0, prefix);
                brackets.source.iter_mut().for_each(|source| source.insert_str(0, prefix));
            }
        }
        self
    }

    /// The text after `indent`. `rest` is what follows it on its last line.
    pub fn render(&self, style: &Style, indent: &str, rest: &str) -> String {
        let fits = |indent: &str, text: &str| width(indent) + width(text) <= style.line_length;
        let flat = self.flat();
        let brackets = match self {
            Self::Atom(text) => return text.clone(),
            Self::Brackets(brackets) => brackets,
        };
        if let Some(flat) = flat.as_ref().filter(|flat| fits(indent, &format!("{flat}{rest}"))) {
            return flat.clone();
        }
        let (inner, newline) = (format!("{indent}{}", style.step), style.newline);
        // Formatters disagree on which comments count towards a line's length, but all heed a trailing comma.
        let code_after = rest.split('#').next().unwrap_or(rest).trim_end();
        let is_too_long = flat.is_some_and(|flat| !fits(indent, &format!("{flat}{code_after}")));
        let body = match brackets.flat_items().filter(|body| brackets.is_call && is_too_long && fits(&inner, body)) {
            Some(body) => format!("{inner}{body}{newline}"),
            None => {
                let line = |item: &Self| format!("{inner}{},{newline}", item.render(style, &inner, ","));
                brackets.items.iter().map(line).collect()
            }
        };
        format!("{}{newline}{body}{indent}{}", brackets.head, brackets.close)
    }

    fn flat(&self) -> Option<String> {
        match self {
            Self::Atom(text) => (!text.contains(['\n', '\r'])).then(|| text.clone()),
            Self::Brackets(Brackets { source: Some(source), .. }) => Some(source.clone()),
            Self::Brackets(brackets) if brackets.is_one_tuple() => {
                Some(format!("{}{},)", brackets.head, brackets.items[0].flat()?))
            }
            Self::Brackets(brackets) => Some(format!("{}{}{}", brackets.head, brackets.flat_items()?, brackets.close)),
        }
    }
}

impl Brackets {
    pub fn new(open: char, items: Vec<Layout>) -> Self {
        let close = match open {
            '[' => ']',
            '{' => '}',
            _ => ')',
        };
        Self { head: open.into(), items, close, is_call: false, has_magic_comma: false, source: None }
    }

    fn is_one_tuple(&self) -> bool {
        !self.is_call && self.close == ')' && self.items.len() == 1
    }

    fn flat_items(&self) -> Option<String> {
        let items: Option<Vec<_>> = self.items.iter().map(Layout::flat).collect();
        items.filter(|_| !self.has_magic_comma).map(|items| items.join(", "))
    }
}

/// A tab is as wide as ruff takes it to be.
fn width(text: &str) -> usize {
    text.split('\t').map(|part| part.width() + 4).sum::<usize>() - 4
}
