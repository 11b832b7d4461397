//! A Python file's encoding, which a BOM or a coding comment (PEP 263) gives.

use encoding_rs::mem::{decode_latin1, encode_latin1_lossy, is_str_latin1};
use encoding_rs::{UTF_8, WINDOWS_1252};

const BOM: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone, Copy)]
pub enum Encoding {
    Utf8 {
        has_bom: bool,
    },
    /// The Encoding Standard, which `encoding_rs` follows, takes these two for windows-1252. Python does not.
    Ascii,
    Latin1,
    Other(&'static encoding_rs::Encoding),
}

impl Encoding {
    /// The encoding and the text, or the line and cause of the problem.
    pub fn decode(bytes: &[u8]) -> Result<(Self, String), (u32, String)> {
        let body = bytes.strip_prefix(BOM).unwrap_or(bytes);
        let has_bom = body.len() < bytes.len();
        let (line, name) = cookie(body).unwrap_or((1, "utf-8"));
        let encoding = match Self::named(name) {
            None => return Err((line, format!("the encoding `{name}` is unknown"))),
            Some(Self::Utf8 { .. }) => Self::Utf8 { has_bom },
            Some(_) if has_bom => return Err((line, format!("it has a UTF-8 BOM, but names the encoding `{name}`"))),
            Some(encoding) => encoding,
        };
        let text = |bytes| match encoding {
            Self::Latin1 => Some(decode_latin1(bytes)),
            Self::Ascii if !bytes.is_ascii() => None,
            Self::Ascii | Self::Utf8 { .. } => UTF_8.decode_without_bom_handling_and_without_replacement(bytes),
            Self::Other(other) => other.decode_without_bom_handling_and_without_replacement(bytes),
        };
        text(body).map(|text| (encoding, text.into_owned())).ok_or_else(|| {
            let row = body.split(|byte| *byte == b'\n').position(|line| text(line).is_none()).unwrap_or(0);
            (row as u32 + 1, format!("it is not valid {name}"))
        })
    }

    pub fn encode(self, text: &str) -> Result<Vec<u8>, String> {
        let (bytes, name) = match self {
            Self::Utf8 { has_bom } => return Ok([if has_bom { BOM } else { b"" }, text.as_bytes()].concat()),
            Self::Ascii => (text.is_ascii().then(|| text.as_bytes().into()), "ascii"),
            Self::Latin1 => (is_str_latin1(text).then(|| encode_latin1_lossy(text)), "latin-1"),
            Self::Other(other) => {
                let (bytes, _, is_lossy) = other.encode(text);
                ((!is_lossy).then_some(bytes), other.name())
            }
        };
        bytes.map(Into::into).ok_or_else(|| format!("its encoding, {name}, lacks a character of the new text"))
    }

    fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase().replace('_', "-");
        // Emacs appends the line ending, as in `utf-8-unix`.
        let is = |known: &str| name.strip_prefix(known).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
        let label = match name.as_str() {
            _ if is("utf-8") || is("u8") || is("utf") && name.len() == 3 => "utf-8",
            _ if is("latin-1") || is("iso-8859-1") || is("iso-latin-1") || name == "latin" => "latin1",
            "ascii" | "us-ascii" => return Some(Self::Ascii),
            "cp932" => "shift_jis",
            "cp936" => "gbk",
            "cp949" => "euc-kr",
            "cp950" => "big5",
            "cp874" => "windows-874",
            "latin-9" | "latin9" => "iso-8859-15",
            "mac-roman" | "macroman" => "macintosh",
            other => other,
        };
        let for_label = |label: &str| encoding_rs::Encoding::for_label(label.as_bytes());
        match for_label(label).or_else(|| for_label(&label.replace('-', "")))? {
            found if found == UTF_8 => Some(Self::Utf8 { has_bom: false }),
            found if found == WINDOWS_1252 && !label.contains("1252") => Some(Self::Latin1),
            found => (found.output_encoding() == found).then_some(Self::Other(found)),
        }
    }
}

/// The line and the name in a coding comment, which is on the first line, or on the second below no code.
fn cookie(bytes: &[u8]) -> Option<(u32, &str)> {
    let lines = bytes.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).zip(1..=2);
    lines.take_while(|(line, _)| line.first().is_none_or(|byte| *byte == b'#')).find_map(|(line, number)| {
        memchr::memmem::find_iter(line, b"coding").find_map(|at| {
            let [b':' | b'=', rest @ ..] = &line[at + "coding".len()..] else { return None };
            let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
            let name = rest.trim_ascii_start().split(|byte| !is_in_name(byte)).next()?;
            str::from_utf8(name).ok().filter(|name| !name.is_empty()).map(|name| (number, name))
        })
    })
}
