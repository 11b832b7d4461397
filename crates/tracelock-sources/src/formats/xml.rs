//! Well-formed XML without a DTD.

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::name::ResolveResult;
use quick_xml::{NsReader, XmlVersion};

use super::tree::{Builder, DOCUMENT, Id, MAX_DEPTH, Tree, too_deep};
use super::{line_at, starts_with_ignoring_case};

pub fn parse(text: &str) -> Result<Tree, String> {
    let at = |offset: usize, problem: String| format!("line {}: {problem}", line_at(text.as_bytes(), offset));
    let declares = |rest: &str| ["<!DOCTYPE", "<!ENTITY"].iter().any(|word| starts_with_ignoring_case(rest, word));
    if let Some(offset) = memchr::memmem::find_iter(text.as_bytes(), "<!").find(|&i| declares(&text[i..])) {
        let problem = "DOCTYPE and ENTITY declarations are refused; remove them and write out their entities";
        return Err(at(offset, problem.into()));
    }
    if let Some(offset) = text.bytes().position(|byte| byte < b' ' && !b"\t\n\r".contains(&byte)) {
        return Err(at(offset, malformed("a control character")));
    }
    let mut reader = NsReader::from_str(text);
    reader.config_mut().check_comments = true;
    let mut xml = Xml { builder: Builder::new(text.len()), open: Vec::new(), has_root: false };
    loop {
        let offset = reader.buffer_position() as usize;
        let (namespace, event) = reader.read_resolved_event().map_err(|error| at(offset, malformed(error)))?;
        let done = matches!(event, Event::Eof);
        xml.take(event, matches!(namespace, ResolveResult::Bound(_)), offset).map_err(|problem| at(offset, problem))?;
        if done {
            return xml.builder.finish(false);
        }
    }
}

struct Xml {
    builder: Builder,
    open: Vec<Id>,
    has_root: bool,
}

impl Xml {
    fn take(&mut self, event: Event<'_>, in_namespace: bool, offset: usize) -> Result<(), String> {
        match event {
            Event::Start(tag) => {
                let element = self.element(&tag, in_namespace)?;
                self.open.push(element);
            }
            Event::Empty(tag) => _ = self.element(&tag, in_namespace)?,
            Event::End(_) => _ = self.open.pop(),
            Event::Text(text) if self.open.is_empty() && text.trim_ascii().is_empty() => {}
            Event::Text(text) if text.contains("]]>") => return Err(malformed("`]]>` outside a CDATA section")),
            Event::Text(text) => self.text(&text)?,
            Event::CData(text) => self.text(&text.into_inner())?,
            Event::GeneralRef(reference) => self.reference(&reference)?,
            Event::Decl(_) if offset > 0 => return Err(malformed("the XML declaration is not at the start")),
            Event::Eof if !self.open.is_empty() || !self.has_root => {
                return Err("the document ends before its root element does; get a complete copy".into());
            }
            _ => {}
        }
        Ok(())
    }

    fn element(&mut self, tag: &BytesStart<'_>, in_namespace: bool) -> Result<Id, String> {
        if self.open.is_empty() && std::mem::replace(&mut self.has_root, true) {
            return Err(malformed("a second root element"));
        }
        if self.open.len() >= MAX_DEPTH {
            return Err(too_deep());
        }
        let name = checked_name(tag.name().0)?;
        let element = match name.split_once(':') {
            Some((_, local)) => self.builder.labelled_element(local, name),
            None if in_namespace => self.builder.labelled_element(name, "*"),
            None => self.builder.element(name),
        };
        if tag.attributes_raw().contains('<') {
            return Err(malformed("`<` inside a tag"));
        }
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(malformed)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?;
            self.builder.attribute(element, checked_name(attribute.key.0)?, &value);
        }
        self.builder.append(self.open.last().copied().unwrap_or(DOCUMENT), element);
        Ok(element)
    }

    fn reference(&mut self, reference: &BytesRef<'_>) -> Result<(), String> {
        if let Some(character) = reference.resolve_char_ref().map_err(malformed)? {
            return self.text(character.encode_utf8(&mut [0; 4]));
        }
        let name: &str = reference;
        let unknown = || format!("XML has no entity `&{name};`; write the character itself or `&#NUMBER;`");
        self.text(resolve_xml_entity(name).ok_or_else(unknown)?)
    }

    fn text(&mut self, text: &str) -> Result<(), String> {
        let parent = *self.open.last().ok_or_else(|| malformed("text outside the root element"))?;
        self.builder.append_text(parent, text);
        Ok(())
    }
}

fn checked_name(name: &str) -> Result<&str, String> {
    let starts = |c: char| c.is_ascii_alphabetic() || matches!(c, '_' | ':') || !c.is_ascii();
    let valid = name.starts_with(starts) && name.chars().all(|c| starts(c) || matches!(c, '0'..='9' | '-' | '.'));
    if valid && !name.ends_with(':') { Ok(name) } else { Err(malformed(format!("`{name}` is not a name"))) }
}

fn malformed(cause: impl std::fmt::Display) -> String {
    format!("malformed XML: {cause}; mend the document, or use `format: html` if it is HTML")
}
