use tracelock_core::source::{Place, SourceFile};
use tracelock_input::text::TextError;

/// Why a result file cannot be trusted.
#[derive(Debug)]
pub struct ReadError {
    pub cause: String,
    /// The line and column; 0 where unknown.
    pub position: (u32, u32),
}

impl ReadError {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), position: (0, 0) }
    }

    pub fn at(source: &SourceFile, offset: u32, cause: impl Into<String>) -> Self {
        let place = source.place(offset);
        Self { cause: cause.into(), position: (place.line, place.column) }
    }

    pub fn describe(&self, file: &str) -> String {
        let (line, column) = self.position;
        format!("{}: {}", Place { line, column, ..Place::file(file) }, self.cause)
    }
}

impl From<std::io::Error> for ReadError {
    fn from(error: std::io::Error) -> Self {
        Self::new(format!("cannot be read: {error}"))
    }
}

impl From<TextError> for ReadError {
    fn from(error: TextError) -> Self {
        Self { cause: format!("{}; {}", error.cause, error.fix), position: (error.place.line, error.place.column) }
    }
}
