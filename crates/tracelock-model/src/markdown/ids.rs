//! The form of an id: a prefix, any parts of capitals and digits, and a number.

use tracelock_core::Text;
use tracelock_core::findings::{bad_id, bad_plan, id_too_long};
use tracelock_core::model::{Entity, Kind};

use crate::Reader;

#[derive(Debug)]
pub(crate) struct Ids {
    pub max_digits: usize,
    /// Prefixes that a kind may have beside its own.
    pub prefixes: Vec<(Kind, Text)>,
}

impl Default for Ids {
    fn default() -> Self {
        Self { max_digits: 8, prefixes: Vec::new() }
    }
}

impl Ids {
    /// Projects name their configurations and rigs more freely, so those are not checked.
    pub(super) fn check(&self, reader: &mut Reader, entity: &Entity) {
        let (own, rule, alias, fewest_parts) = match entity.kind {
            Kind::Requirement => ("REQ", &bad_id::RULE, "E006", 0),
            Kind::Test => ("TC", &bad_id::RULE, "E006", 0),
            Kind::Plan => ("TP", &bad_plan::RULE, "E600", 1),
            _ => return,
        };
        let (id, offset) = (entity.id.as_str(), entity.span.offset);
        let (stem, number) = id.rsplit_once('-').unwrap_or((id, ""));
        let more = self.prefixes.iter().filter(|(kind, _)| *kind == entity.kind).map(|(_, prefix)| prefix.as_str());
        let is_part = |part: &str| {
            (2..=12).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit())
        };
        let fits = |rest: &str| {
            let mut parts = rest.split('-');
            parts.next() == Some("") && parts.clone().count() >= fewest_parts && parts.all(is_part)
        };
        let has_number = number.len() >= 3 && number.bytes().all(|byte| byte.is_ascii_digit());
        if !has_number || !std::iter::once(own).chain(more).filter_map(|prefix| stem.strip_prefix(prefix)).any(fits) {
            let message = format!("the {} id {id} is not like {own}-AREA-001", entity.kind.noun());
            let fix = "use parts of 2 to 12 capitals or digits, then three digits or more; `[ids.prefixes]` in .syscribe.toml allows other prefixes";
            reader.raise(rule, offset, message, fix);
            reader.findings.last_mut().into_iter().for_each(|finding| finding.alias = Some(alias));
        } else if number.len() > self.max_digits {
            let message = format!("the number in {id} has more than {} digits", self.max_digits);
            reader.raise(
                &id_too_long::RULE,
                offset,
                message,
                "shorten it, or raise `max_digits` under `[ids]` in .syscribe.toml",
            );
        }
    }
}
