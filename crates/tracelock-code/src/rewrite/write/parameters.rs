//! Gives an element of a `parametrize` list a marker.

use foldhash::HashMap;

use super::call;
use super::editor::Editor;
use super::layout::Layout;
use crate::python::Refusal;
use crate::rewrite::code::{Arguments, bare, field, is_sequence, items};
use crate::rewrite::read::{Axis, Declaration, Meaning, Outline, Tags};
use crate::rewrite::refusals::unsplittable_parameters::{opaque, without_pytest};

pub struct Splitter<'o, 'a> {
    outline: &'o Outline<'a>,
    /// By function: whether an element is a value, and not a tuple of values.
    is_single: HashMap<usize, bool>,
}

impl<'o, 'a> Splitter<'o, 'a> {
    pub fn new(outline: &'o Outline<'a>, expanded: &[(usize, usize)]) -> Self {
        let is_single = expanded.iter().filter_map(|&(function, axis)| {
            let axis = Axis::read(outline.code, outline.scopes[function].axes[axis])?;
            (!axis.names.is_empty()).then_some((function, axis.is_single))
        });
        Self { outline, is_single: is_single.collect() }
    }

    pub fn mark(&self, editor: &mut Editor<'a>, scope: usize, like: &Declaration, tags: &Tags) -> Result<(), Refusal> {
        let (outline, code) = (self.outline, self.outline.code);
        let (element, function) = (outline.scopes[scope].node, outline.scopes[scope].parent.unwrap_or_default());
        let spelt = |member| outline.imports.spelling(member).ok_or_else(|| without_pytest(outline, function));
        let marker = call(&if like.is_marker { like.callee.into() } else { spelt("mark")? + ".rr" }, like, tags);

        let inner = bare(element);
        let (callee, values) = if outline.imports.meaning(code, inner) == Meaning::Param {
            if let Some(marks) = Arguments::of(code, inner).keyword("marks") {
                let others = if is_sequence(bare(marks)) { items(bare(marks)) } else { vec![marks] };
                let all = others.into_iter().map(|mark| editor.layout(mark)).chain([marker]).collect();
                editor.replace(marks, Layout::collection('[', all));
                return Ok(());
            }
            let parts = field(inner, "function").zip(field(inner, "arguments"));
            parts
                .map(|(callee, list)| (code.of(callee).into(), items(list)))
                .ok_or_else(|| opaque(outline, function))?
        } else {
            let values = match self.is_single.get(&function) {
                Some(true) if Axis::is_value(code, inner) => vec![inner],
                Some(false) if is_sequence(inner) => items(inner),
                _ => return Err(opaque(outline, function)),
            };
            (spelt("param")?, values)
        };
        let arguments = values.into_iter().map(|value| editor.layout(value)).chain([marker.after("marks=")]).collect();
        editor.replace(element, Layout::call(&callee, arguments));
        Ok(())
    }
}
