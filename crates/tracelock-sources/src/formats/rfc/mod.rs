//! Plain-text RFCs: one unit per MUST, SHOULD or MAY sentence.
//!
//! Layout is guesswork, so a wrong guess may misplace a sentence or cut it oddly, but must not drop it.

mod headings;
mod keywords;
mod pages;
mod paragraphs;
mod sentences;
mod uri;

use std::collections::BTreeMap;

use super::{Document, Unit, is_number, normalise, starts_with_ignoring_case};
use headings::Outline;
pub use uri::plain_rfc_uri;

pub struct Rfc {
    units: Vec<Unit>,
    /// The units of each section, without its subsections.
    sections: BTreeMap<String, Vec<usize>>,
}

impl Rfc {
    pub fn parse(text: &str) -> Result<Self, String> {
        if ["<?xml", "<!", "<html", "<rfc", "<pre"].iter().any(|tag| starts_with_ignoring_case(text.trim_start(), tag))
        {
            return Err(
                "line 1: this is markup, not a plain-text RFC; use the `.txt` edition, or the format `html` or `ietf`"
                    .into(),
            );
        }
        let mut rfc = Self { units: Vec::new(), sections: BTreeMap::new() };
        let mut outline = Outline::default();
        for block in pages::blocks(text) {
            for paragraph in paragraphs::split(&outline.read(block)) {
                for sentence in sentences::split(&normalise(&paragraph)) {
                    rfc.add(outline.section(), sentence);
                }
            }
        }
        Ok(rfc)
    }

    /// Equal sentences stay apart: "It MUST be zero." may speak of two fields.
    fn add(&mut self, section: &str, sentence: &str) {
        let Some(keyword) = keywords::strongest(sentence) else { return };
        let members = self.sections.entry(section.into()).or_default();
        members.push(self.units.len());
        let location = format!("{section}#{}", members.len());
        self.units.push(Unit { location, text: sentence.into(), keyword: Some(keyword) });
    }

    /// `None` if `part` is malformed.
    fn find(&self, part: &str) -> Option<Vec<usize>> {
        if part == "*" {
            return Some((0..self.units.len()).collect());
        }
        let (section, number) = part.split_once('#').map_or((part, None), |(section, n)| (section, Some(n)));
        let valid = match section.split_once('-')? {
            ("section", number) => number.split('.').all(is_number),
            ("appendix", number) => headings::is_appendix_number(number),
            ("name", slug) => !slug.is_empty() && headings::slug(slug) == slug,
            _ => false,
        };
        let own = valid.then(|| self.sections.get(section).map_or(&[][..], Vec::as_slice))?;
        if let Some(number) = number {
            let index = number.parse::<usize>().ok().filter(|_| is_number(number))?.checked_sub(1)?;
            return Some(own.get(index).copied().into_iter().collect());
        }
        // `/` is the character after `.`.
        let below = self.sections.range(format!("{section}.")..format!("{section}/")).flat_map(|(_, units)| units);
        Some(own.iter().chain(below).copied().collect())
    }
}

impl Document for Rfc {
    fn select(&self, selector: &str) -> Result<Vec<Unit>, String> {
        let mut found = Vec::new();
        for part in selector.split(',').map(str::trim) {
            found.extend(self.find(part).ok_or_else(|| {
                format!(
                    "`{part}` is not an RFC selector; write `*`, a section (`section-4.2`, `appendix-A`, \
                     `name-abstract`) or one sentence (`section-4.2#3`), with commas between them"
                )
            })?);
        }
        found.sort_unstable();
        found.dedup();
        Ok(found.into_iter().map(|index| self.units[index].clone()).collect())
    }

    fn selector_for(&self, location: &str) -> Option<String> {
        (self.units[*self.find(location)?.first()?].location == location).then(|| location.into())
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
