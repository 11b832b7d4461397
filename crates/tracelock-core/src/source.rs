//! Where something was written. Byte offsets become lines and columns only when a message needs them.

use std::fmt;
use std::sync::{Arc, OnceLock};

/// The text of an input file, under the path that messages show.
#[derive(Debug, Default)]
pub struct SourceFile {
    pub path: Arc<str>,
    pub text: String,
    lines: OnceLock<Lines>,
}

#[derive(Debug)]
struct Lines {
    starts: Vec<u32>,
    /// The bytes that go on with a character, and so take no column.
    continuations: Vec<u32>,
}

impl SourceFile {
    pub fn new(path: &str, text: String) -> Self {
        Self { path: path.into(), text, lines: OnceLock::new() }
    }

    /// Whether it holds nothing but `#` comments and white space.
    pub fn is_blank(&self) -> bool {
        self.text.split(['\n', '\r']).map(str::trim).all(|line| line.is_empty() || line.starts_with('#'))
    }

    /// Frees the text. Places can still be found.
    pub fn without_text(self) -> Self {
        self.lines();
        Self { text: String::new(), ..self }
    }

    fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', bytes).map(|end| end as u32 + 1));
            let wide = if bytes.is_ascii() { &[] } else { bytes };
            let continuations = (0..).zip(wide).filter(|(_, byte)| *byte & 0xc0 == 0x80).map(|(offset, _)| offset);
            Lines { starts: starts.collect(), continuations: continuations.collect() }
        })
    }

    pub fn place(&self, offset: u32) -> Place {
        let Lines { starts, continuations } = self.lines();
        let line = starts.partition_point(|&start| start <= offset);
        let characters_before = |offset: u32| offset - continuations.partition_point(|&at| at < offset) as u32;
        let column = characters_before(offset) - characters_before(starts[line - 1]) + 1;
        Place { file: self.path.clone(), line: line as u32, column }
    }
}

/// A position in one of a model's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: u32,
    pub offset: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Located<T> {
    pub value: T,
    pub span: Span,
}

/// A position as people read it. Lines and columns count from 1; 0 stands for unknown.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: Arc<str>,
    pub line: u32,
    pub column: u32,
}

impl Place {
    pub fn file(path: &str) -> Self {
        Self { file: path.into(), line: 0, column: 0 }
    }

    pub fn start_of(path: &str) -> Self {
        Self { file: path.into(), line: 1, column: 1 }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        [self.line, self.column].iter().take_while(|&&number| number > 0).try_for_each(|number| write!(f, ":{number}"))
    }
}
