//! What differs from language to language.

mod c;
mod javascript;
mod python;
mod rust;

use std::path::Path;

use tree_sitter::Node;
use tree_sitter_language::LanguageFn;

use super::excerpt::Layout;
use super::forms::Form;
use super::lexer::Lexer;
use super::outline::Part;

pub struct Language {
    pub grammar: LanguageFn,
    /// What a named node is, given the text of its file.
    pub part: fn(Node, &str) -> Option<Part>,
    pub lexer: Lexer,
    pub layout: Layout,
    /// The forms that are real calls of a hook.
    pub hooks: &'static [Form],
}

const PLAIN_EXTENSIONS: [&str; 16] =
    ["go", "java", "kt", "swift", "m", "mm", "cs", "rb", "sh", "bzl", "proto", "v", "sv", "vhd", "vue", "svelte"];
const PLAIN_NAMES: [&str; 3] = ["BUILD", "BUILD.bazel", "MODULE.bazel"];

/// The language of a file, if it has a grammar.
pub fn of(path: &Path) -> Option<&'static Language> {
    Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "py" | "pyi" => &python::PYTHON,
        "rs" => &rust::RUST,
        "c" => &c::C,
        "cc" | "cpp" | "cxx" | "h" | "hh" | "hpp" | "hxx" => &c::CPP,
        "js" | "jsx" | "mjs" | "cjs" => &javascript::JAVASCRIPT,
        "ts" | "mts" | "cts" => &javascript::TYPESCRIPT,
        "tsx" => &javascript::TSX,
        _ => return None,
    })
}

/// Whether a file is read by default.
pub fn is_source(path: &Path) -> bool {
    of(path).is_some()
        || path
            .extension()
            .is_some_and(|extension| PLAIN_EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it)))
        || path.file_name().is_some_and(|name| PLAIN_NAMES.iter().any(|it| name == *it))
}
