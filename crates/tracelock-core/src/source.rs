//! Where something was written. Byte offsets become lines and columns only when a message needs them.

use std::fmt;
use std::sync::{Arc, OnceLock};

/// The text of an input file, under the path that messages show.
#[derive(Debug, Default)]
pub struct SourceFile {
    pub path: Arc<str>,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    pub fn new(path: &str, text: String) -> Self {
        Self { path: path.into(), text, line_starts: OnceLock::new() }
    }

    pub fn place(&self, offset: u32) -> Place {
        let offset = self.text.floor_char_boundary(offset as usize);
        let starts = self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|end| end + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        let column = self.text[starts[line - 1]..offset].chars().count() + 1;
        Place { file: self.path.clone(), line: line as u32, column: column as u32 }
    }
}

/// A position in one of a model's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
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
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
