//! The depth of verification.

use std::io::{self, Write};

use tracelock_core::Assessment;
use tracelock_core::model::{EntityId, Field};
use tracelock_core::text::counted;
use tracelock_core::views::depth::Depth;

use super::or_dash;
use crate::json::objects::objects;
use crate::json::strs;
use crate::json::wire::Str;
use crate::markdown::escaped_grid;

objects! {
    #[serde(rename_all = "camelCase")]
    pub struct DepthRow<'a> {
        asil_level: Option<Str<'a>>,
        count: usize,
        flag: Depth,
        id: Str<'a>,
        levels: Vec<Str<'a>>,
        sil_level: Option<u8>,
    }
}

pub fn row<'a>(assessment: &Assessment<'a>, id: EntityId) -> DepthRow<'a> {
    let (entity, levels) = (&assessment.model[id], assessment.levels_of(id));
    DepthRow {
        asil_level: entity.text(Field::Asil).map(Into::into),
        count: levels.len(),
        flag: Depth::of(&levels),
        id: entity.id.as_str().into(),
        levels: strs(levels),
        sil_level: entity.text(Field::Sil).and_then(|sil| sil.parse().ok()),
    }
}

pub fn write(out: &mut dyn Write, rows: &[DepthRow]) -> io::Result<()> {
    writeln!(out, "# Verification depth ({})\n", counted(rows.len(), "requirement"))?;
    let rows = rows.iter().map(|row| {
        let integrity: Vec<_> = row
            .sil_level
            .map(|sil| sil.to_string())
            .into_iter()
            .chain(row.asil_level.as_deref().map(Into::into))
            .collect();
        [
            row.id.clone(),
            or_dash(Some(integrity.join("/"))),
            or_dash(Some(row.levels.join(","))),
            row.count.to_string().into(),
            row.flag.name().into(),
        ]
    });
    escaped_grid(out, ["Requirement", "SIL/ASIL", "Levels", "Count", "Flag"], rows)
}
