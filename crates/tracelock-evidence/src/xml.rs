//! XML as a stream of elements, in constant memory, with a check that the document is whole.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

use quick_xml::XmlVersion;
use quick_xml::encoding::DecodingReader;
use quick_xml::events::{BytesStart, Event};
use tracelock_core::source::SourceFile;
use tracelock_input::files::Found;

use crate::error::ReadError;
use crate::formats::Input;

const MAX_DEPTH: usize = 200;
const CDATA_OPEN: &[u8] = b"<![CDATA[";
const CDATA_CLOSE: &[u8] = b"]]>";

/// Why a document cannot be read. [`Xml::read`] adds where.
pub struct Fault(pub String);

impl<E: std::error::Error> From<E> for Fault {
    fn from(error: E) -> Self {
        Self(format!("this is not well-formed XML: {error}"))
    }
}

pub struct Xml {
    reader: quick_xml::Reader<Lookahead<DecodingReader<BufReader<File>>>>,
    depth: usize,
    /// The last element was `<x/>`, and its end has yet to be reported.
    is_empty: bool,
    at_start: bool,
    /// The comments directly inside the root element.
    pub comments: Vec<String>,
    /// Buffers to be used again.
    spare: Vec<Vec<u8>>,
}

pub struct Element<'b>(BytesStart<'b>);

impl Element<'_> {
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    /// Calls `each` with the name and the value of every attribute.
    pub fn attributes<'e>(&'e self, mut each: impl FnMut(&'e str, Cow<'e, str>)) -> Result<(), Fault> {
        let raw = self.0.attributes_raw().as_bytes();
        let is_verbatim = raw.iter().fold(true, |all, &byte| all & (byte >= b' ') & (byte != b'&') & (byte != b'<'));
        for attribute in self.0.attributes().with_checks(false) {
            let attribute = attribute?;
            if !is_verbatim && attribute.value.contains('<') {
                return Err(Fault("this is not well-formed XML: an attribute's value holds a raw `<`".into()));
            }
            let value =
                if is_verbatim { attribute.value } else { attribute.normalized_value(XmlVersion::Implicit1_0)? };
            each(attribute.key.into_inner(), value);
        }
        Ok(())
    }

    pub fn attribute(&self, wanted: &str) -> Result<Option<Cow<'_, str>>, Fault> {
        for attribute in self.0.attributes().with_checks(false) {
            let attribute = attribute?;
            if attribute.key.into_inner() == wanted {
                return Ok(Some(attribute.normalized_value(XmlVersion::Implicit1_0)?));
            }
        }
        Ok(None)
    }
}

impl Xml {
    /// Hands the root element to `read_root`, which must read it to its end, and checks that nothing follows.
    pub fn read(
        input: Input,
        read_root: impl FnOnce(&mut Self, &Element) -> Result<(), Fault>,
    ) -> Result<(), ReadError> {
        let bytes = Lookahead { inner: DecodingReader::new(input.bytes), held: Vec::new() };
        let reader = quick_xml::Reader::from_reader(bytes);
        let mut xml =
            Self { reader, depth: 0, is_empty: false, at_start: true, comments: Vec::new(), spare: Vec::new() };
        let mut buffer = Vec::new();
        let result = (|| {
            let root = xml.child(&mut buffer)?.ok_or_else(|| Fault("there is no XML element".into()))?;
            read_root(&mut xml, &root)?;
            match xml.child(&mut Vec::new())? {
                Some(_) => Err(Fault("a second document follows the first; keep each report in its own file".into())),
                None => Ok(()),
            }
        })();
        result.map_err(|fault| xml.locate(fault, input.file))
    }

    /// Lines are not counted while reading, so the file is read again to say where a fault is.
    fn locate(&self, fault: Fault, file: &Found) -> ReadError {
        let offset = self.reader.buffer_position().min(u64::from(u32::MAX / 4));
        let mut bytes = Vec::new();
        let _ = File::open(&file.path).and_then(|file| file.take(2 * offset + 65_536).read_to_end(&mut bytes));
        let (text, _, malformed) = self.reader.get_ref().inner.encoding().decode(&bytes);
        let source = SourceFile::new("", text.into_owned());
        // The decoder works ahead, so it may have stopped at a byte that the parser has not reached.
        match source.text.find('\u{fffd}').filter(|&at| malformed && at + 3 < source.text.len()) {
            Some(at) => {
                ReadError::at(&source, at as u32, "this is not valid text in the file's encoding; save it as UTF-8")
            }
            None => ReadError::at(&source, offset as u32, fault.0),
        }
    }

    /// The next child of the current element, or `None` at that element's end. Text before it is skipped.
    /// The caller must go on to read the child to its end.
    fn child<'b>(&mut self, buffer: &'b mut Vec<u8>) -> Result<Option<Element<'b>>, Fault> {
        self.child_after(buffer, |_, _| {})
    }

    fn child_after<'b>(
        &mut self,
        buffer: &'b mut Vec<u8>,
        mut text: impl FnMut(&[u8], bool),
    ) -> Result<Option<Element<'b>>, Fault> {
        if std::mem::take(&mut self.is_empty) {
            return Ok(None);
        }
        while !self.reach_tag(&mut text)? {
            self.read_aside()?;
        }
        self.at_start = false;
        buffer.clear();
        match self.reader.read_event_into(buffer) {
            Ok(Event::Start(_)) if self.depth == MAX_DEPTH => {
                Err(Fault(format!("elements are nested more than {MAX_DEPTH} deep")))
            }
            Ok(Event::Start(element)) => {
                self.depth += 1;
                Ok(Some(Element(element)))
            }
            Ok(Event::Empty(element)) => {
                self.is_empty = true;
                Ok(Some(Element(element)))
            }
            Ok(Event::End(_)) => {
                self.depth -= 1;
                Ok(None)
            }
            Ok(_) if self.depth == 0 => Ok(None),
            Ok(_) => Err(cut_off()),
            Err(error) => Err(fault(error)),
        }
    }

    /// Passes text and CDATA to `text`. Says whether a tag or the end of the file is next, and not `<!` or `<?`.
    fn reach_tag(&mut self, text: &mut impl FnMut(&[u8], bool)) -> Result<bool, Fault> {
        loop {
            let mut stream = self.reader.stream();
            let available = stream.fill_buf()?;
            let run = memchr::memchr(b'<', available).unwrap_or(available.len());
            if self.depth == 0 && !available[..run].trim_ascii().is_empty() {
                return Err(Fault("there is text outside the root element, so this is not XML".into()));
            }
            text(&available[..run], false);
            let next = available.get(run + 1).copied();
            let is_at_end = available.is_empty();
            let is_at_markup = run < available.len();
            stream.consume(run);
            match next {
                Some(next) if !matches!(next, b'!' | b'?') => return Ok(true),
                _ if is_at_end => return Ok(true),
                _ if !is_at_markup => continue,
                _ => {}
            }
            match self.reader.get_mut().peek(CDATA_OPEN.len())? {
                markup if markup.starts_with(CDATA_OPEN) && self.depth > 0 => self.pass_cdata(text)?,
                markup => return Ok(!matches!(markup.get(1), Some(b'!' | b'?'))),
            }
        }
    }

    fn pass_cdata(&mut self, text: &mut impl FnMut(&[u8], bool)) -> Result<(), Fault> {
        self.advance(CDATA_OPEN.len());
        loop {
            let available = self.reader.get_mut().peek(CDATA_CLOSE.len())?;
            if available.len() < CDATA_CLOSE.len() {
                return Err(cut_off());
            }
            let end = memchr::memmem::find(available, CDATA_CLOSE);
            // The last bytes may be the start of the closing mark.
            let run = end
                .unwrap_or(available.len() - available.iter().rev().take(2).take_while(|&&byte| byte == b']').count());
            text(&available[..run], true);
            self.advance(run + end.map_or(0, |_| CDATA_CLOSE.len()));
            if end.is_some() {
                return Ok(());
            }
        }
    }

    fn advance(&mut self, count: usize) {
        self.reader.stream().consume(count);
    }

    /// Reads a comment, a declaration or the like. Entities that a DOCTYPE defines are never resolved.
    fn read_aside(&mut self) -> Result<(), Fault> {
        let is_first = std::mem::take(&mut self.at_start);
        match self.reader.read_event_into(&mut Vec::new()).map_err(fault)? {
            Event::Comment(comment) if self.depth == 1 && comment.len() < 100 => {
                self.comments.push(comment.trim().into())
            }
            Event::Decl(declaration) if is_first && !declaration.contains('>') => match declaration.encoder() {
                // A file that could be read this far as UTF-8 is not in UTF-16, whatever it says.
                Some(encoding) if encoding.is_ascii_compatible() => self.reader.get_mut().inner.set_encoding(encoding),
                None if declaration.encoding().is_some() => {
                    return Err(Fault("the declared encoding is not known".into()));
                }
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }

    /// Calls `each` with every child of the current element; it must read that child to its end.
    pub fn children(&mut self, mut each: impl FnMut(&mut Self, &Element) -> Result<(), Fault>) -> Result<(), Fault> {
        let mut buffer = self.spare.pop().unwrap_or_default();
        while let Some(child) = self.child(&mut buffer)? {
            each(self, &child)?;
        }
        self.spare.push(buffer);
        Ok(())
    }

    /// Reads the current element to its end, handing over its text at any depth: raw, and whether it is CDATA.
    pub fn content(&mut self, mut text: impl FnMut(&[u8], bool)) -> Result<(), Fault> {
        if std::mem::take(&mut self.is_empty) {
            return Ok(());
        }
        let (mut buffer, mut open) = (self.spare.pop().unwrap_or_default(), 1);
        while open > 0 {
            open += if self.child_after(&mut buffer, &mut text)?.is_some() { 1 } else { -1 };
        }
        self.spare.push(buffer);
        Ok(())
    }

    pub fn skip(&mut self) -> Result<(), Fault> {
        self.content(|_, _| {})
    }

    /// Reads the current element to its end and returns its text, or about the first `limit` bytes of it.
    pub fn text(&mut self, limit: usize) -> Result<String, Fault> {
        if std::mem::take(&mut self.is_empty) {
            return Ok(String::new());
        }
        let mut runs: Vec<(Vec<u8>, bool)> = Vec::new();
        let mut room = limit;
        self.content(|bytes, is_cdata| {
            let bytes = if room == limit { bytes.trim_ascii_start() } else { bytes };
            let bytes = &bytes[..bytes.len().min(room)];
            room -= bytes.len();
            match runs.last_mut() {
                Some((run, kind)) if *kind == is_cdata => run.extend_from_slice(bytes),
                _ if bytes.is_empty() => {}
                _ => runs.push((bytes.into(), is_cdata)),
            }
        })?;
        let decode = |(bytes, is_cdata): &(Vec<u8>, bool)| {
            let raw = String::from_utf8_lossy(bytes);
            // The limit may have cut an entity in two.
            let whole =
                raw.rfind('&').filter(|&at| room == 0 && !raw[at..].contains(';')).map_or(&*raw, |at| &raw[..at]);
            let unescaped = (!is_cdata).then(|| quick_xml::escape::unescape(whole).ok()).flatten();
            let text = unescaped.as_deref().unwrap_or(&raw);
            if text.contains('\r') { text.replace("\r\n", "\n") } else { text.into() }
        };
        Ok(runs.iter().map(decode).collect())
    }
}

fn cut_off() -> Fault {
    Fault("the file is cut off: it ends before its elements are closed".into())
}

fn fault(error: quick_xml::Error) -> Fault {
    use quick_xml::errors::SyntaxError::InvalidBangMarkup;
    match error {
        quick_xml::Error::Syntax(syntax) if syntax != InvalidBangMarkup => cut_off(),
        error => error.into(),
    }
}

/// A reader that can look a few bytes ahead, also across the end of its buffer.
struct Lookahead<R> {
    inner: R,
    held: Vec<u8>,
}

impl<R: BufRead> Lookahead<R> {
    /// At least `count` bytes, unless the input ends sooner.
    fn peek(&mut self, count: usize) -> io::Result<&[u8]> {
        if self.held.is_empty() && self.inner.fill_buf()?.len() >= count {
            return self.inner.fill_buf();
        }
        let missing = count.saturating_sub(self.held.len());
        self.inner.by_ref().take(missing as u64).read_to_end(&mut self.held)?;
        Ok(&self.held)
    }
}

impl<R: BufRead> Read for Lookahead<R> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(target)?;
        self.consume(count);
        Ok(count)
    }
}

impl<R: BufRead> BufRead for Lookahead<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.held.is_empty() { self.inner.fill_buf() } else { Ok(&self.held) }
    }

    fn consume(&mut self, count: usize) {
        if self.held.is_empty() { self.inner.consume(count) } else { drop(self.held.drain(..count)) }
    }
}
