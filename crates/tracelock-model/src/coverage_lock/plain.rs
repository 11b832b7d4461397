//! Reads a block that is laid out just as it is written, which is most, several times faster than a YAML parser does.

use tracelock_core::Text;
use tracelock_core::lock::coverage::{Covered, CoveringTest};
use tracelock_core::specification::{Account, PARTS};
use tracelock_core::text::{is_nfc, is_unprintable};

use super::layout::Block;

/// Whether only double quotes can hold it.
pub(crate) fn needs_escape(c: char) -> bool {
    c != '\n' && is_unprintable(c)
}

/// Whether YAML 1.1 and 1.2 both read a line without quotes as this very text.
pub(crate) fn needs_no_quotes(line: &str) -> bool {
    let is_word =
        || ["y", "n", "yes", "no", "on", "off", "true", "false", "null"].iter().any(|it| it.eq_ignore_ascii_case(line));
    let has_markup = line.as_bytes().windows(2).any(|pair| matches!(pair, b": " | b" #"));
    line.starts_with(|c: char| c.is_alphabetic() || c == '/') && !has_markup && !line.ends_with(':') && !is_word()
}

struct Lines<'t> {
    rest: &'t str,
}

impl<'t> Lines<'t> {
    /// Takes the next line if it is `key` at `indent`, and returns what follows that.
    fn after(&mut self, indent: usize, dash: &str, key: &str) -> Option<&'t str> {
        let content = self.rest.trim_start_matches(' ');
        let value = content.strip_prefix(dash)?.strip_prefix(key)?.strip_prefix(':')?;
        let (value, rest) = value.split_at(memchr::memchr(b'\n', value.as_bytes())?);
        (self.rest.len() - content.len() == indent).then(|| {
            self.rest = &rest[1..];
            value.strip_suffix('\r').unwrap_or(value)
        })
    }

    fn text(&mut self, indent: usize, dash: &str, key: &str) -> Option<Text> {
        let value = self.after(indent, dash, key)?.strip_prefix(' ')?;
        let quoted = value.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')).filter(|it| !it.contains('\''));
        let is_printable = |text: &&str| {
            text.bytes().all(|it| matches!(it, b' '..=b'~')) || (!text.contains(needs_escape) && is_nfc(text))
        };
        quoted.or(needs_no_quotes(value).then_some(value)).filter(is_printable).map(|text| text.trim().into())
    }
}

/// `None` for any other layout, and for a block with a fault.
pub(super) fn read(block: &Block, indent: usize) -> Option<Covered> {
    let mut lines = Lines { rest: Some(block.text).filter(|_| block.lead == 0)? };
    let offset = |lines: &Lines, indent| (block.offset + block.text.len() - lines.rest.len() + indent + 2) as u32;
    let mut covered =
        Covered { offset: offset(&lines, indent), id: lines.text(indent, "- ", "id")?, ..Covered::default() };
    covered.version = lines.text(indent + 2, "", "version")?;
    covered.description = lines.text(indent + 2, "", "description")?;
    lines.after(indent + 2, "", "test_cases").filter(|rest| rest.is_empty())?;
    let indent = 2 * indent + 2;
    while !lines.rest.is_empty() {
        let (offset, uid) = (offset(&lines, indent), lines.text(indent, "- ", "uid")?);
        let [given, when, then] = PARTS.map(|part| lines.text(indent + 2, "", part));
        let is_in_order = covered.tests.last().map_or("", |last| &last.uid) < uid.as_str();
        let account = Account::Behaviour([given?, when?, then?]);
        covered.tests.push(CoveringTest { uid: is_in_order.then(|| uid.as_str().into())?, account, offset });
    }
    (!covered.id.is_empty()).then_some(covered)
}
