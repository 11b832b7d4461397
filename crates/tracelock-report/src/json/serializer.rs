//! Serde to JSON with an indent of two and only ASCII.
//!
//! serde_json's pretty printer can neither start at a depth nor escape non-ASCII text, and it checks each byte of
//! each key. Reports run to hundreds of megabytes, most of it keys and indentation, which here are only copied.

use std::io::Write;

use serde::ser::{self, Impossible, Serialize};
use serde_json::{Error, Result};

pub struct Json {
    pub bytes: Vec<u8>,
    pub depth: usize,
}

impl Json {
    #[inline(always)]
    pub fn new_line(&mut self) {
        // A copy of fixed size needs no call.
        const BREAK: &[u8; 16] = b"\n               ";
        let end = self.bytes.len() + 1 + 2 * self.depth;
        self.bytes.extend_from_slice(BREAK);
        self.bytes.resize(end, b' ');
    }

    fn string(&mut self, text: &str) {
        let is_plain = |byte: u8| (b' '..0x7f).contains(&byte) & (byte != b'"') & (byte != b'\\');
        self.bytes.reserve(text.len() + 2);
        self.bytes.push(b'"');
        if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
            self.bytes.extend_from_slice(text.as_bytes());
        } else {
            for unit in text.encode_utf16() {
                match u8::try_from(unit) {
                    Ok(byte) if is_plain(byte) => self.bytes.push(byte),
                    Ok(byte @ (b'"' | b'\\')) => self.bytes.extend([b'\\', byte]),
                    Ok(b'\n') => self.bytes.extend(b"\\n"),
                    Ok(b'\r') => self.bytes.extend(b"\\r"),
                    Ok(b'\t') => self.bytes.extend(b"\\t"),
                    _ => drop(write!(self.bytes, "\\u{unit:04x}")),
                }
            }
        }
        self.bytes.push(b'"');
    }

    #[inline(always)]
    fn raw(&mut self, text: &str) -> Result<()> {
        self.bytes.extend_from_slice(text.as_bytes());
        Ok(())
    }

    fn open(&mut self, bracket: u8) -> Result<Compound<'_>> {
        self.bytes.push(bracket);
        self.depth += 1;
        Ok(Compound { json: self, is_empty: true })
    }
}

/// An array or an object that has been opened.
pub struct Compound<'j> {
    json: &'j mut Json,
    is_empty: bool,
}

impl Compound<'_> {
    #[inline(always)]
    fn next(&mut self) -> &mut Json {
        if !std::mem::take(&mut self.is_empty) {
            self.json.bytes.push(b',');
        }
        self.json.new_line();
        self.json
    }

    fn close(self, bracket: &str) -> Result<()> {
        self.json.depth -= 1;
        if !self.is_empty {
            self.json.new_line();
        }
        self.json.raw(bracket)
    }
}

/// Numbers are left to serde_json.
macro_rules! numbers {
    ($($method:ident($type:ty))+) => {
        $(fn $method(self, number: $type) -> Result<()> {
            serde_json::to_writer(&mut self.bytes, &number)
        })+
    };
}

/// The shapes that none of our types has.
macro_rules! unused {
    ($($method:ident($($type:ty),*) -> $output:ty;)+) => {
        $(fn $method(self, $(_: $type),*) -> Result<$output> {
            Err(ser::Error::custom(concat!(stringify!($method), " is not supported")))
        })+
    };
}

type Name = &'static str;
type Never = Impossible<(), Error>;

impl<'j> ser::Serializer for &'j mut Json {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Compound<'j>;
    type SerializeMap = Compound<'j>;
    type SerializeStruct = Compound<'j>;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeStructVariant = Never;

    numbers! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_f32(f32) serialize_f64(f64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
    }

    unused! {
        serialize_char(char) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_unit_struct(Name) -> ();
        serialize_tuple(usize) -> Never;
        serialize_tuple_struct(Name, usize) -> Never;
        serialize_tuple_variant(Name, u32, Name, usize) -> Never;
        serialize_struct_variant(Name, u32, Name, usize) -> Never;
    }

    fn serialize_bool(self, value: bool) -> Result<()> {
        if value { self.raw("true") } else { self.raw("false") }
    }

    fn serialize_str(self, text: &str) -> Result<()> {
        self.string(text);
        Ok(())
    }

    fn serialize_none(self) -> Result<()> {
        self.raw("null")
    }

    fn serialize_unit(self) -> Result<()> {
        self.raw("null")
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result<()> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: Name, _: u32, variant: Name, value: &T) -> Result<()> {
        self.collect_map([(variant, value)])
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'j>> {
        self.open(b'[')
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'j>> {
        self.open(b'{')
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Compound<'j>> {
        self.open(b'{')
    }
}

impl ser::SerializeSeq for Compound<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        value.serialize(self.next())
    }

    fn end(self) -> Result<()> {
        self.close("]")
    }
}

/// Keys must be strings.
impl ser::SerializeMap for Compound<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        key.serialize(self.next())?;
        self.json.raw(": ")
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        value.serialize(&mut *self.json)
    }

    fn end(self) -> Result<()> {
        self.close("}")
    }
}

impl ser::SerializeStruct for Compound<'_> {
    type Ok = ();
    type Error = Error;

    #[inline(always)]
    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: Name, value: &T) -> Result<()> {
        let json = self.next();
        json.raw("\"").and(json.raw(name)).and(json.raw("\": "))?;
        value.serialize(json)
    }

    fn end(self) -> Result<()> {
        self.close("}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_writes_what_the_pretty_printer_does_but_in_ascii() {
        let deep = (0..12).fold(serde_json::json!(null), |inner, _| serde_json::json!([inner]));
        let value = serde_json::json!({"a\"": [1, -2.5, true, {}, [], "x\\\n\t\r\u{1}"], "deep": deep, "wide": "é😀"});
        let mut json = Json { bytes: Vec::new(), depth: 0 };
        value.serialize(&mut json).unwrap();
        assert_eq!(String::from_utf8(json.bytes).unwrap(), format!("{value:#}").replace("é😀", r"\u00e9\ud83d\ude00"));
    }
}
