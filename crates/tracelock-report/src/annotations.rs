//! The annotations in source code, as lines and as JSON.

use std::io::{self, Write};

use tracelock_core::annotated::Annotated;
use tracelock_core::annotation::{Annotation, Relation};
use tracelock_core::text::counted;

use crate::json::objects::objects;
use crate::json::strs;
use crate::json::wire::Str;
use crate::terminal::safe;

objects! {
    /// A place in the source code that names entities. It is a link, and no evidence.
    pub struct AnnotationRow<'a> {
        ids: Vec<Str<'a>>,
        /// `implements` or `verifies`.
        relation: Str<'a>,
        path: Str<'a>,
        line: u32,
        /// The description after the tag.
        text?: Option<Str<'a>>,
        /// The definition that it belongs to.
        symbol?: Option<Str<'a>>,
    }
}

pub fn row(annotation: &Annotation) -> AnnotationRow<'_> {
    AnnotationRow {
        ids: strs(&annotation.ids),
        relation: annotation.relation.name().into(),
        path: annotation.path.as_str().into(),
        line: annotation.line,
        text: annotation.text.as_deref().map(Into::into),
        symbol: annotation.symbol.as_deref().map(Into::into),
    }
}

/// With a path that starts at the project, and not at the root of the scan.
pub(crate) fn placed_row<'a>(annotated: &Annotated, annotation: &'a Annotation) -> AnnotationRow<'a> {
    AnnotationRow { path: annotated.file(&annotation.path).file.to_string().into(), ..row(annotation) }
}

pub fn write_list(out: &mut dyn Write, annotated: &Annotated) -> io::Result<()> {
    annotated.all.iter().try_for_each(|Annotation { ids, relation, path, line, symbol, text, .. }| {
        let symbol = symbol.as_ref().map(|symbol| format!(" [{symbol}]")).unwrap_or_default();
        let text = text.as_ref().map(|text| format!(" — {text}")).unwrap_or_default();
        writeln!(out, "{}", safe(&format!("{path}:{line}: {} {}{symbol}{text}", relation.name(), ids.join(", "))))
    })
}

/// `40 files: 7 annotations, 3 of them on tests`.
pub fn line(annotated: &Annotated) -> String {
    let verifying = annotated.all.iter().filter(|it| it.relation == Relation::Verifies).count();
    let (files, all) = (counted(annotated.files_read, "file"), counted(annotated.all.len(), "annotation"));
    format!("{files}: {all}, {verifying} of them on tests")
}
