//! The bases from earlier imports, one line for each entity.

use std::collections::BTreeMap;
use std::fmt::Write;

use foldhash::HashMap;
use rayon::prelude::*;
use tracelock_core::Text;
use tracelock_core::source::SourceFile;
use tracelock_project::Error;

use super::items::Item;
use crate::base::{self, Base};
use crate::fields;

const HEADER: &str = "# A hash of each field as `tracelock import` last saw it. Commit this file; do not edit it.\n";

/// By id and origin. The origin is the source's name or, for a row that was exported from here, `@` and a digest.
#[derive(Default)]
pub struct State(pub BTreeMap<(Text, Text), Base>);

impl State {
    pub fn parse(source: &SourceFile) -> Result<Self, Error> {
        let lines = source.text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let entry = |(line, number): (&str, u32)| {
            let read = || {
                let (id, rest) = line.split_once('\t')?;
                let (origin, base) = rest.split_once('\t')?;
                Some(((id.into(), origin.into()), Base::parse(base).filter(|base| base.is_of(id))?))
            };
            let fix = "restore the file from version control, or delete the line";
            read().ok_or_else(|| Error::Usage(format!("{}:{number}: this line is damaged; {fix}", source.path)))
        };
        lines.filter(|(line, _)| *line != HEADER.trim_end()).map(entry).collect::<Result<_, _>>().map(Self)
    }

    pub fn text(&self) -> String {
        let entries: Vec<_> = self.0.iter().collect();
        let chunks = entries.par_chunks(512).map(|chunk| {
            let mut text = String::new();
            chunk.iter().for_each(|((id, origin), base)| _ = writeln!(text, "{id}\t{origin}\t{base}"));
            text
        });
        HEADER.to_owned() + &chunks.collect::<String>()
    }

    /// The source that `items` are a new version of, so that a file may change its name. Ids alone do not tell, since
    /// many lists count from 1: most of the rows that the two share must have kept their title or their text.
    pub fn source_of(&self, items: &[Item]) -> Option<Text> {
        let mut counts = HashMap::<&Text, (usize, usize)>::default();
        for Item { id, fields, .. } in items.iter().filter(|_| !self.0.is_empty()) {
            let entries = self.0.range((id.clone(), Text::default())..).take_while(|((known, _), _)| known == id);
            for ((_, source), base) in entries.filter(|((_, origin), _)| !origin.starts_with('@')) {
                let is_kept =
                    |key| fields::get(fields, key).is_some_and(|it| base.get(key) == Some(base::of_value(key, it)));
                let (kept, shared) = counts.entry(source).or_default();
                (*kept, *shared) = (*kept + usize::from(is_kept("title") || is_kept("description")), *shared + 1);
            }
        }
        let likely = counts.into_iter().filter(|(_, (kept, shared))| 2 * kept >= *shared);
        likely.max_by_key(|&(source, count)| (count, source)).map(|(source, _)| source.clone())
    }
}
