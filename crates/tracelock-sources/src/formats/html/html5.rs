//! Standard HTML5 parsing, by html5ever.

use std::borrow::Cow;
use std::cell::RefCell;

use html5ever::interface::{ElemName, ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::{StrTendril, TendrilSink};
use html5ever::{Attribute, LocalName, Namespace, ParseOpts, QualName};

use crate::formats::line_at;
use crate::formats::tree::{Builder, DOCUMENT, Id, MAX_DEPTH, Tree, too_deep};

/// The limits are checked after each chunk, before a runaway document costs much time.
const CHUNK: usize = 8 << 10;

pub fn parse(text: &str) -> Result<Tree, String> {
    let mut options = ParseOpts::default();
    // Otherwise the markup in `<noscript>` would be text.
    options.tree_builder.scripting_enabled = false;
    // Decoding removed the real mark, and html5ever would look for one in every chunk.
    options.tokenizer.discard_bom = false;
    let mut parser = html5ever::parse_document(Sink(RefCell::new(Builder::new(text.len()))), options);
    let mut start = 0;
    while start < text.len() {
        let end = text.ceil_char_boundary(start + CHUNK);
        parser.process(text[start..end].into());
        let builder = parser.tokenizer.sink.sink.0.borrow();
        // Unclosed formatting elements are copied into every later block, so nodes can outnumber bytes.
        if builder.deepest() > MAX_DEPTH + 1 || builder.node_count() > text.len() + (1 << 20) {
            return Err(format!("near line {}: {}", line_at(text.as_bytes(), end), too_deep()));
        }
        start = end;
    }
    parser.finish().finish(true)
}

struct Sink(RefCell<Builder>);

#[derive(Clone, Debug, Default)]
struct Handle {
    /// Comments have no node.
    id: Option<Id>,
    namespace: Namespace,
    name: LocalName,
    holds_html: bool,
}

impl ElemName for &Handle {
    fn ns(&self) -> &Namespace {
        &self.namespace
    }

    fn local_name(&self) -> &LocalName {
        &self.name
    }
}

impl TreeSink for Sink {
    type Handle = Handle;
    type Output = Builder;
    type ElemName<'a> = &'a Handle;

    fn finish(self) -> Builder {
        self.0.into_inner()
    }

    fn get_document(&self) -> Handle {
        Handle { id: Some(DOCUMENT), ..Handle::default() }
    }

    fn elem_name<'a>(&'a self, target: &'a Handle) -> &'a Handle {
        target
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, flags: ElementFlags) -> Handle {
        let id = Some(self.0.borrow_mut().element(&name.local));
        let holds_html = flags.mathml_annotation_xml_integration_point;
        let handle = Handle { id, namespace: name.ns, name: name.local, holds_html };
        self.add_attrs_if_missing(&handle, attributes);
        handle
    }

    fn add_attrs_if_missing(&self, target: &Handle, attributes: Vec<Attribute>) {
        let Some(id) = target.id else { return };
        for attribute in attributes {
            self.0.borrow_mut().attribute(id, &attribute.name.local, &attribute.value);
        }
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        match (parent.id, child) {
            (Some(parent), NodeOrText::AppendText(text)) => self.0.borrow_mut().append_text(parent, &text),
            (Some(parent), NodeOrText::AppendNode(Handle { id: Some(child), .. })) => {
                self.0.borrow_mut().append(parent, child);
            }
            _ => {}
        }
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        let mut builder = self.0.borrow_mut();
        let child = match child {
            NodeOrText::AppendText(text) => Some(builder.text(&text)),
            NodeOrText::AppendNode(node) => node.id,
        };
        if let (Some(sibling), Some(child)) = (sibling.id, child) {
            builder.insert_before(sibling, child);
        }
    }

    fn append_based_on_parent_node(&self, element: &Handle, previous: &Handle, child: NodeOrText<Handle>) {
        if element.id.is_some_and(|id| self.0.borrow().has_parent(id)) {
            self.append_before_sibling(element, child);
        } else {
            self.append(previous, child);
        }
    }

    fn remove_from_parent(&self, target: &Handle) {
        if let Some(id) = target.id {
            self.0.borrow_mut().detach(id);
        }
    }

    fn reparent_children(&self, from: &Handle, to: &Handle) {
        if let (Some(from), Some(to)) = (from.id, to.id) {
            self.0.borrow_mut().move_children(from, to);
        }
    }

    fn get_template_contents(&self, target: &Handle) -> Handle {
        target.clone()
    }

    fn same_node(&self, one: &Handle, other: &Handle) -> bool {
        one.id == other.id
    }

    fn is_mathml_annotation_xml_integration_point(&self, handle: &Handle) -> bool {
        handle.holds_html
    }

    fn allow_declarative_shadow_roots(&self, _: &Handle) -> bool {
        false
    }

    fn create_comment(&self, _: StrTendril) -> Handle {
        Handle::default()
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> Handle {
        Handle::default()
    }

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn set_quirks_mode(&self, _: QuirksMode) {}

    fn parse_error(&self, _: Cow<'static, str>) {}
}
