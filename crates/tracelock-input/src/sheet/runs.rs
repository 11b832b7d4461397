//! Writes out the formatting of a part of a cell where that changes what it says: 10⁶ is not 106.

use std::io;

use quick_xml::events::{BytesText, Event};

/// `xml`, a part of a workbook, with the marks that ReqIF's rich text gets. `None` if it needs none.
pub(super) fn marked(xml: &[u8]) -> io::Result<Option<Vec<u8>>> {
    let has = |name: &str| memchr::memmem::find(xml, name.as_bytes()).is_some();
    if !has("rPr>") || !(has("vertAlign") || has("strike")) {
        return Ok(None);
    }
    let (mut reader, mut writer) = (quick_xml::Reader::from_reader(xml), quick_xml::Writer::new(Vec::new()));
    let mut marks: Vec<[&str; 2]> = Vec::new();
    loop {
        let event = reader.read_event().map_err(io::Error::other)?;
        let (mut before, mut after) = (String::new(), String::new());
        match &event {
            Event::Eof => return Ok(Some(writer.into_inner())),
            Event::Start(tag) | Event::Empty(tag) => {
                let value = tag.try_get_attribute("val").map_err(io::Error::other)?;
                match (tag.local_name().into_inner(), value.as_ref().map(|it| &*it.value)) {
                    ("vertAlign", Some("superscript")) => marks.push(["^(", ")"]),
                    ("vertAlign", Some("subscript")) => marks.push(["_(", ")"]),
                    ("strike", None | Some("1" | "true")) => marks.push(["~~", "~~"]),
                    ("t", _) if matches!(event, Event::Start(_)) => after.extend(marks.iter().map(|it| it[0])),
                    _ => {}
                }
            }
            Event::End(tag) if matches!(tag.local_name().into_inner(), "t" | "r") => {
                before.extend(marks.drain(..).rev().map(|it| it[1]));
            }
            _ => {}
        }
        let text = |text| Event::Text(BytesText::from_escaped(text));
        [text(before), event, text(after)].into_iter().try_for_each(|event| writer.write_event(event))?;
    }
}
