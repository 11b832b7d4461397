//! What the parser finds around the tags of a file, in terms that all languages share.

use std::ops::Range;

use tracelock_core::Text;
use tracelock_core::annotation::TaggedTest;
use tree_sitter::{Node, Parser, Point, Tree};

use super::excerpt::{self, Layout};
use super::languages::Language;

/// What a node of a syntax tree is.
pub enum Part {
    Comment,
    /// A string that counts as a comment.
    Docstring,
    String,
    /// The code that is interpolated in a string.
    Interpolation,
    /// Text that the grammar does not look into.
    Unparsed,
    /// The arguments of a macro, in which the grammar sees no definitions.
    Macro,
    /// A decorator or an attribute.
    Attribute,
    Closure,
    Definition(Definition),
}

pub struct Definition {
    pub symbol: String,
    pub role: Role,
}

pub enum Role {
    Function,
    /// With the scopes that its own header gives.
    Test(TaggedTest),
    /// Its name is part of the names of the tests in it.
    Scope(Text),
    Other,
}

impl Part {
    pub fn definition(symbol: impl Into<String>, role: Role) -> Option<Self> {
        Some(Self::Definition(Definition { symbol: symbol.into(), role }))
    }
}

impl Role {
    pub fn function(name: &str, is_test: bool) -> Self {
        if is_test { Self::Test(TaggedTest { scopes: Vec::new(), name: name.into() }) } else { Self::Function }
    }
}

pub struct Item {
    pub range: Range<usize>,
    pub part: Part,
    parent: Option<usize>,
}

#[derive(Default)]
pub struct Outline {
    /// By their start, and the outer one first.
    items: Vec<Item>,
    pub has_errors: bool,
}

impl Outline {
    /// An outline that is right at, around and just after the offsets `tags`.
    pub fn around(tags: &[usize], text: &str, language: &Language, parser: &mut Parser) -> Option<Self> {
        parser.set_language(&language.grammar.into()).ok()?;
        let cuts = excerpt::cuts(text.as_bytes(), language.lexer, language.layout, tags).unwrap_or_default();
        let mut tree = parse(parser, text, &cuts)?;
        // The lexer may have misjudged the file. In C, errors come from macros, and the whole has only more of them.
        if tree.root_node().has_error() && !cuts.is_empty() && language.layout != Layout::BracesAndDirectives {
            tree = parse(parser, text, &[])?;
        }
        Some(Self::of(&tree, text, language))
    }

    fn of(tree: &Tree, text: &str, language: &Language) -> Self {
        let mut outline = Self { items: Vec::new(), has_errors: tree.root_node().has_error() };
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            if let Some(part) = node.is_named().then(|| (language.part)(node, text)).flatten() {
                let parent = outline.indices_at(node.start_byte()).next();
                outline.items.push(Item { range: node.byte_range(), part, parent });
            }
            if !cursor.goto_first_child() {
                while !cursor.goto_next_sibling() {
                    if !cursor.goto_parent() {
                        return outline;
                    }
                }
            }
        }
    }

    fn indices_at(&self, offset: usize) -> impl Iterator<Item = usize> {
        let last = self.items.partition_point(|item| item.range.start <= offset).checked_sub(1);
        std::iter::successors(last, |&index| self.items[index].parent)
            .filter(move |&index| self.items[index].range.contains(&offset))
    }

    /// What holds `offset`, from the inside out.
    pub fn at(&self, offset: usize) -> impl Iterator<Item = &Item> {
        self.indices_at(offset).map(|index| &self.items[index])
    }

    /// What starts in `range`.
    pub fn starting_in(&self, range: Range<usize>) -> impl Iterator<Item = &Item> {
        let first = self.items.partition_point(|item| item.range.start < range.start);
        self.items[first..].iter().take_while(move |item| item.range.start < range.end)
    }

    /// The test that `item` is, under its full name. A runner finds none inside a function.
    pub fn test(&self, item: &Item) -> Option<TaggedTest> {
        let Role::Test(test) = &item.definition()?.role else { return None };
        let mut test = test.clone();
        for outer in std::iter::successors(item.parent, |&index| self.items[index].parent) {
            match self.items[outer].definition().map(|it| &it.role) {
                Some(Role::Scope(name)) => test.scopes.insert(0, name.clone()),
                Some(Role::Function | Role::Test(_)) => return None,
                _ => {}
            }
        }
        Some(test)
    }
}

impl Item {
    pub fn definition(&self) -> Option<&Definition> {
        if let Part::Definition(definition) = &self.part { Some(definition) } else { None }
    }
}

/// The text of the child `name` of `node`.
pub fn field<'a>(node: Node, name: &str, text: &'a str) -> Option<&'a str> {
    text.get(node.child_by_field_name(name)?.byte_range())
}

fn parse(parser: &mut Parser, text: &str, cuts: &[Range<usize>]) -> Option<Tree> {
    let bytes = text.as_bytes();
    let (mut row, mut counted) = (0, 0);
    let mut point = |offset: usize| {
        row += memchr::memchr_iter(b'\n', &bytes[counted..offset]).count();
        counted = offset;
        Point { row, column: offset - super::lexer::line_start(bytes, offset) }
    };
    let starts = std::iter::once(0).chain(cuts.iter().map(|cut| cut.end));
    let ends = cuts.iter().map(|cut| cut.start).chain([bytes.len()]);
    let kept = starts.zip(ends).filter(|(start, end)| start < end).map(|(start_byte, end_byte)| tree_sitter::Range {
        start_byte,
        end_byte,
        start_point: point(start_byte),
        end_point: point(end_byte),
    });
    parser.set_included_ranges(&kept.collect::<Vec<_>>()).ok()?;
    parser.parse(bytes, None)
}
