//! A document as XML that the ReqIF schema accepts.

use std::fmt::{self, Write as _};
use std::io::{Cursor, Write};

use foldhash::HashMap;
use zip::write::SimpleFileOptions;

use super::{Datatype, Document, Element, Form, Node, Type, Value, own_id};

/// Text for an attribute or an element. XML cannot hold control characters at all, so each becomes a space.
struct Escaped<'t>(&'t str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        quick_xml::escape::escape(self.0).chars().try_for_each(|c| match c {
            '\t' | '\n' | '\r' => write!(f, "&#{};", c as u32),
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => f.write_char(' '),
            _ => f.write_char(c),
        })
    }
}

struct Writer<'d> {
    out: String,
    time: String,
    forms: HashMap<&'d str, &'d str>,
    children: HashMap<&'d str, Vec<&'d Node>>,
}

pub fn to_xml(document: &Document, title: &str, time: jiff::Timestamp) -> String {
    let attributes = document.types.iter().flat_map(|it| &it.attributes);
    let forms = attributes.map(|it| (it.head.id.as_str(), it.form.as_str())).collect();
    let mut writer = Writer { out: String::new(), time: format!("{time:.0}"), forms, children: HashMap::default() };
    document.nodes.iter().for_each(|node| writer.children.entry(&node.parent).or_default().push(node));
    // Writing to a string cannot fail.
    _ = writer.document(document, title);
    writer.out
}

pub fn to_archive(xml: &str, name: &str) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file(format!("{name}.reqif"), SimpleFileOptions::default())?;
    archive.write_all(xml.as_bytes())?;
    Ok(archive.finish()?.into_inner())
}

impl Writer<'_> {
    fn document(&mut self, document: &Document, title: &str) -> fmt::Result {
        let (id, time, title) = (own_id(&[title, &self.time]), &self.time, Escaped(title));
        let tool = concat!("tracelock ", env!("CARGO_PKG_VERSION"));
        writeln!(
            self.out,
            r#"<?xml version="1.0" encoding="UTF-8"?>
<REQ-IF xmlns="http://www.omg.org/spec/ReqIF/20110401/reqif.xsd" xmlns:xhtml="http://www.w3.org/1999/xhtml">
<THE-HEADER><REQ-IF-HEADER IDENTIFIER="{id}">
<CREATION-TIME>{time}</CREATION-TIME>
<REQ-IF-TOOL-ID>{tool}</REQ-IF-TOOL-ID>
<REQ-IF-VERSION>1.0</REQ-IF-VERSION>
<SOURCE-TOOL-ID>{tool}</SOURCE-TOOL-ID>
<TITLE>{title}</TITLE>
</REQ-IF-HEADER></THE-HEADER>
<CORE-CONTENT><REQ-IF-CONTENT>"#
        )?;
        self.list("DATATYPES", &document.datatypes, Self::datatype)?;
        self.list("SPEC-TYPES", &document.types, Self::spec_type)?;
        self.list("SPEC-OBJECTS", &document.objects, |writer, it| writer.element("SPEC-OBJECT", it))?;
        self.list("SPEC-RELATIONS", &document.relations, |writer, it| writer.element("SPEC-RELATION", it))?;
        self.list("SPECIFICATIONS", &document.specifications, |writer, it| writer.element("SPECIFICATION", it))?;
        writeln!(self.out, "</REQ-IF-CONTENT></CORE-CONTENT>\n</REQ-IF>")
    }

    fn list<T>(&mut self, name: &str, items: &[T], each: impl Fn(&mut Self, &T) -> fmt::Result) -> fmt::Result {
        writeln!(self.out, "<{name}>")?;
        items.iter().try_for_each(|item| each(self, item))?;
        writeln!(self.out, "</{name}>")
    }

    fn open(&mut self, element: &str, id: &str, attributes: &[(&str, &str)]) -> fmt::Result {
        write!(self.out, r#"<{element} IDENTIFIER="{}" LAST-CHANGE="{}""#, Escaped(id), self.time)?;
        let mut given = attributes.iter().filter(|(_, value)| !value.is_empty());
        given.try_for_each(|(name, value)| write!(self.out, r#" {name}="{}""#, Escaped(value)))?;
        writeln!(self.out, ">")
    }

    fn reference(&mut self, role: &str, element: &str, id: &str) -> fmt::Result {
        write!(self.out, "<{role}><{element}-REF>{}</{element}-REF></{role}>", Escaped(id))
    }

    fn datatype(&mut self, datatype: &Datatype) -> fmt::Result {
        let element = format!("DATATYPE-DEFINITION-{}", datatype.form);
        let required: &[_] = match Form::from_name(&datatype.form) {
            Some(Form::String) => &[("MAX-LENGTH", "2147483647")],
            Some(Form::Integer) => &[("MIN", "-2147483648"), ("MAX", "2147483647")],
            Some(Form::Real) => &[("ACCURACY", "15"), ("MIN", "-1.0E308"), ("MAX", "1.0E308")],
            _ => &[],
        };
        let given =
            |name: &str| datatype.limits.iter().find(|it| it.0 == name && !it.1.is_empty()).map(|it| it.1.as_str());
        let limits = required.iter().map(|&(name, widest)| (name, given(name).unwrap_or(widest)));
        let attributes: Vec<_> = [("LONG-NAME", datatype.head.name.as_str())].into_iter().chain(limits).collect();
        self.open(&element, &datatype.head.id, &attributes)?;
        if datatype.form == Form::Enumeration.name() {
            self.list("SPECIFIED-VALUES", &datatype.values, |writer, (head, key)| {
                writer.open("ENUM-VALUE", &head.id, &[("LONG-NAME", &head.name)])?;
                let key = key.parse::<i64>().unwrap_or_default();
                writeln!(
                    writer.out,
                    r#"<PROPERTIES><EMBEDDED-VALUE KEY="{key}" OTHER-CONTENT=""/></PROPERTIES></ENUM-VALUE>"#
                )
            })?;
        }
        writeln!(self.out, "</{element}>")
    }

    fn spec_type(&mut self, spec_type: &Type) -> fmt::Result {
        self.open(&spec_type.element, &spec_type.head.id, &[("LONG-NAME", &spec_type.head.name)])?;
        if !spec_type.attributes.is_empty() {
            self.list("SPEC-ATTRIBUTES", &spec_type.attributes, |writer, it| {
                let element = format!("ATTRIBUTE-DEFINITION-{}", it.form);
                let multi = if it.form == Form::Enumeration.name() { it.is_multi.to_string() } else { String::new() };
                writer.open(&element, &it.head.id, &[("LONG-NAME", &it.head.name), ("MULTI-VALUED", &multi)])?;
                writer.reference("TYPE", &format!("DATATYPE-DEFINITION-{}", it.form), &it.datatype)?;
                writeln!(writer.out, "</{element}>")
            })?;
        }
        writeln!(self.out, "</{}>", spec_type.element)
    }

    fn value(&mut self, Value { attribute, text }: &Value) -> fmt::Result {
        let Some(form) = self.forms.get(attribute.as_str()).and_then(|name| Form::from_name(name)) else {
            return Ok(());
        };
        match form {
            Form::Xhtml | Form::Enumeration => write!(self.out, "<ATTRIBUTE-VALUE-{form}>")?,
            _ => write!(self.out, r#"<ATTRIBUTE-VALUE-{form} THE-VALUE="{}">"#, Escaped(text))?,
        }
        self.reference("DEFINITION", &format!("ATTRIBUTE-DEFINITION-{form}"), attribute)?;
        if form == Form::Xhtml {
            let lines: Vec<_> = text.lines().map(|line| Escaped(line).to_string()).collect();
            write!(self.out, "<THE-VALUE><xhtml:div>{}</xhtml:div></THE-VALUE>", lines.join("<xhtml:br/>"))?;
        } else if form == Form::Enumeration {
            let references =
                text.split_whitespace().map(|id| format!("<ENUM-VALUE-REF>{}</ENUM-VALUE-REF>", Escaped(id)));
            write!(self.out, "<VALUES>{}</VALUES>", references.collect::<String>())?;
        }
        writeln!(self.out, "</ATTRIBUTE-VALUE-{form}>")
    }

    fn element(&mut self, name: &str, element: &Element) -> fmt::Result {
        self.open(name, &element.id, &[("LONG-NAME", &element.name), ("DESC", &element.description)])?;
        if !element.values.is_empty() {
            self.list("VALUES", &element.values, Self::value)?;
        }
        self.reference("TYPE", &format!("{name}-TYPE"), &element.type_id)?;
        match name {
            "SPEC-RELATION" => {
                self.reference("SOURCE", "SPEC-OBJECT", &element.source)?;
                self.reference("TARGET", "SPEC-OBJECT", &element.target)?;
            }
            "SPECIFICATION" => self.children(&element.id)?,
            _ => {}
        }
        writeln!(self.out, "</{name}>")
    }

    fn children(&mut self, parent: &str) -> fmt::Result {
        let Some(nodes) = self.children.remove(parent) else { return Ok(()) };
        self.list("CHILDREN", &nodes, |writer, node| {
            writer.open("SPEC-HIERARCHY", &node.id, &[])?;
            writer.reference("OBJECT", "SPEC-OBJECT", &node.object)?;
            writer.children(&node.id)?;
            writeln!(writer.out, "</SPEC-HIERARCHY>")
        })
    }
}
