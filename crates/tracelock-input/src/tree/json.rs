//! JSON to a tree, many times faster than through the YAML parser.

use std::borrow::Cow;

use super::builder::Builder;
use super::{Content, Problem, Tree};

impl<'t> Tree<'t> {
    /// The document and what is wrong with it, unless `text` is no JSON at all.
    pub fn from_json(text: &'t str) -> Result<(Self, Vec<Problem>), serde_json::Error> {
        // The library checks the syntax; it does not tell where values are, so they are then picked out here.
        serde_json::from_str::<serde::de::IgnoredAny>(text)?;
        Ok(Builder::build(text.len() / 10, |builder| read(text, builder)))
    }
}

fn read<'t>(text: &'t str, builder: &mut Builder<'t>) -> Result<(), Problem> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b'{' => builder.open(Content::Mapping, 0, start as u32)?,
            b'[' => builder.open(Content::List, 0, start as u32)?,
            b'}' | b']' => builder.close(),
            b'"' => {
                let mut is_escaped = false;
                while bytes[at] != b'"' {
                    is_escaped |= bytes[at] == b'\\';
                    at += 1 + usize::from(bytes[at] == b'\\');
                }
                at += 1;
                let string = match is_escaped {
                    false => Cow::Borrowed(&text[start + 1..at - 1]),
                    true => Cow::Owned(serde_json::from_str(&text[start..at]).map_err(|error| Problem {
                        offset: start as u32,
                        cause: format!("this is not a valid string: {error}"),
                        fix: "correct its escapes",
                    })?),
                };
                builder.scalar(Content::Quoted(string), 0, start as u32);
            }
            b',' | b':' | ..=b' ' => {}
            _ => {
                at += bytes[at..].iter().take_while(|&&byte| byte > b' ' && !b",]}".contains(&byte)).count();
                builder.scalar(Content::Plain(text[start..at].into()), 0, start as u32);
            }
        }
    }
    Ok(())
}
