//! Reads a file or an archive in one pass. What it does not know, such as a tool's extensions, it skips.

use std::io::Read;

use quick_xml::events::Event;
use tracelock_core::source::SourceFile;
use tracelock_core::text::{counted, listed};
use tracelock_input::sheet::tidy;
use tracelock_input::{archive, text};
use tracelock_project::Error;

use super::xml::{Fault, Tag, Xml};
use super::{Attribute, Datatype, Document, Element, Head, Node, Type, Value, rich_text};
use crate::Format;

pub fn read(bytes: Vec<u8>, shown: &str, format: Format, warnings: &mut Vec<String>) -> Result<Document, Error> {
    let mut document = Document::default();
    if format == Format::Reqif {
        return read_file(bytes, shown, &mut document).map(|()| document);
    }
    let damaged = |error: &dyn std::error::Error| {
        Error::Usage(format!("{shown} cannot be read as a ZIP archive ({error}); export it again"))
    };
    let mut archive = archive::open(&bytes).map_err(|error| damaged(&error))?;
    let (mut files, mut others) = (0, Vec::new());
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| damaged(&error))?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        if entry.is_dir() || name.starts_with("__MACOSX/") {
            continue;
        } else if !name.to_lowercase().ends_with(".reqif") {
            others.push(name);
            continue;
        }
        let mut bytes = Vec::new();
        entry.take(text::MAX_SIZE).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
        read_file(bytes, &format!("{shown}/{name}"), &mut document)?;
        files += 1;
    }
    if files == 0 {
        return Err(Error::Usage(format!("{shown} holds no .reqif file; export it again")));
    }
    if !others.is_empty() {
        warnings.push(format!("{shown}: {} not copied: {}", counted(others.len(), "attachment"), listed(others)));
    }
    document.drop_repeats();
    Ok(document)
}

fn decoded(bytes: Vec<u8>, shown: &str) -> Result<SourceFile, Error> {
    let declared = match quick_xml::Reader::from_reader(&bytes[..]).read_event() {
        Ok(Event::Decl(declaration)) => declaration.encoder().filter(|encoding| encoding.is_single_byte()),
        _ => None,
    };
    match declared {
        Some(encoding) => Ok(SourceFile::new(shown, encoding.decode(&bytes).0.into_owned())),
        None => Ok(text::from_bytes(bytes, shown)?),
    }
}

fn read_file(bytes: Vec<u8>, shown: &str, document: &mut Document) -> Result<(), Error> {
    let source = decoded(bytes, shown)?;
    let (mut xml, mut is_reqif) = (Xml::new(&source.text), false);
    let read = xml.children(|xml, root| {
        is_reqif = root.name() == "REQ-IF";
        if is_reqif { content(xml, document) } else { Err(Fault(format!("`{}` is not `REQ-IF`", root.name()))) }
    });
    let read = read.and_then(|()| if is_reqif { Ok(()) } else { Err(Fault("there is no XML element".into())) });
    read.map_err(|Fault(cause)| {
        Error::Usage(format!("{}: {cause}; export it again as ReqIF", source.place(xml.offset())))
    })
}

fn content(xml: &mut Xml, document: &mut Document) -> Result<(), Fault> {
    xml.children(|xml, tag| {
        match tag.name() {
            "CORE-CONTENT" | "REQ-IF-CONTENT" | "DATATYPES" | "SPEC-TYPES" | "SPECIFICATIONS" => {
                content(xml, document)?
            }
            "SPEC-OBJECTS" => document.objects.extend(xml.list(tag, |xml, tag| element(xml, tag, &mut Vec::new()))?),
            "SPEC-RELATIONS" => {
                document.relations.extend(xml.list(tag, |xml, tag| element(xml, tag, &mut Vec::new()))?)
            }
            "SPECIFICATION" => document.specifications.push(element(xml, tag, &mut document.nodes)?),
            "SPEC-OBJECT-TYPE" | "SPEC-RELATION-TYPE" | "SPECIFICATION-TYPE" => {
                document.types.push(spec_type(xml, tag)?)
            }
            name if name.starts_with("DATATYPE-DEFINITION-") => document.datatypes.push(datatype(xml, tag)?),
            _ => {}
        }
        Ok(())
    })
}

fn head(tag: &Tag) -> Result<Head, Fault> {
    Ok(Head { id: tag.attribute("IDENTIFIER")?, name: tidy(&tag.attribute("LONG-NAME")?) })
}

fn form(tag: &Tag) -> tracelock_core::Text {
    tag.name().rsplit('-').next().unwrap_or_default().into()
}

fn datatype(xml: &mut Xml, tag: &Tag) -> Result<Datatype, Fault> {
    let mut datatype = Datatype { head: head(tag)?, form: form(tag), limits: Vec::new(), values: Vec::new() };
    tag.attributes(|name, value| {
        let is_limit = matches!(name, "MAX-LENGTH" | "MIN" | "MAX" | "ACCURACY");
        datatype.limits.extend(is_limit.then(|| (name.into(), value.into())));
    })?;
    xml.children(|xml, _| {
        xml.children(|xml, value| {
            let mut key = String::new();
            xml.children(|xml, _| xml.children(|_, embedded| embedded.attribute("KEY").map(|it| key.push_str(&it))))?;
            datatype.values.extend((value.name() == "ENUM-VALUE").then_some((head(value)?, key.into())));
            Ok(())
        })
    })?;
    Ok(datatype)
}

fn spec_type(xml: &mut Xml, tag: &Tag) -> Result<Type, Fault> {
    let mut attributes = Vec::new();
    let mut read_attribute = |xml: &mut Xml, tag: &Tag| {
        let is_multi = matches!(&*tag.attribute("MULTI-VALUED")?, "true" | "1");
        let mut attribute = Attribute { head: head(tag)?, form: form(tag), is_multi, ..Attribute::default() };
        xml.children(|xml, part| match part.name() {
            "TYPE" => xml.references().map(|id| attribute.datatype = id),
            "DEFAULT-VALUE" => xml.children(|xml, tag| value(xml, tag).map(|value| attribute.default = Some(value))),
            _ => Ok(()),
        })?;
        attributes.push(attribute);
        Ok(())
    };
    xml.children(
        |xml, part| if part.name() == "SPEC-ATTRIBUTES" { xml.children(&mut read_attribute) } else { Ok(()) },
    )?;
    Ok(Type { head: head(tag)?, element: tag.name().into(), attributes, key: None })
}

fn value(xml: &mut Xml, tag: &Tag) -> Result<Value, Fault> {
    let mut value = Value { text: tag.attribute("THE-VALUE")?, attribute: String::new() };
    let mut original = None;
    xml.children(|xml, part| {
        match part.name() {
            "DEFINITION" => value.attribute = xml.references()?,
            "VALUES" => value.text = xml.references()?,
            "THE-VALUE" => value.text = rich_text::read(xml)?,
            // A tool that could not show all of the text has simplified `THE-VALUE`.
            "THE-ORIGINAL-VALUE" if matches!(&*tag.attribute("IS-SIMPLIFIED")?, "true" | "1") => {
                original = Some(rich_text::read(xml)?);
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(Value { text: tidy(original.as_ref().unwrap_or(&value.text)), ..value })
}

fn element(xml: &mut Xml, tag: &Tag, nodes: &mut Vec<Node>) -> Result<Element, Fault> {
    let mut element = Element::default();
    tag.attributes(|name, value| match name {
        "IDENTIFIER" => element.id = tidy(value),
        "LONG-NAME" => element.name = tidy(value),
        "DESC" => element.description = tidy(value),
        _ => {}
    })?;
    if element.id.is_empty() {
        return Err(Fault(format!("this {} has no IDENTIFIER", tag.name())));
    }
    xml.children(|xml, part| match part.name() {
        "VALUES" => xml.children(|xml, tag| value(xml, tag).map(|value| element.values.push(value))),
        "TYPE" => xml.references().map(|id| element.type_id = id),
        "SOURCE" => xml.references().map(|id| element.source = id),
        "TARGET" => xml.references().map(|id| element.target = id),
        "CHILDREN" => hierarchy(xml, &element.id, nodes),
        _ => Ok(()),
    })?;
    Ok(element)
}

fn hierarchy(xml: &mut Xml, parent: &str, nodes: &mut Vec<Node>) -> Result<(), Fault> {
    xml.children(|xml, tag| {
        let at = nodes.len();
        let id = Some(tag.attribute("IDENTIFIER")?).filter(|id| !id.is_empty());
        let id = id.unwrap_or_else(|| super::own_id(&[parent, &at.to_string()]));
        nodes.push(Node { id: id.clone(), object: String::new(), parent: parent.into() });
        xml.children(|xml, part| match part.name() {
            "OBJECT" => xml.references().map(|object| nodes[at].object = object),
            "CHILDREN" => hierarchy(xml, &id, nodes),
            _ => Ok(()),
        })
    })
}
