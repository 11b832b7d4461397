//! What the HTML report and the editor show, in parts that a browser loads as it needs them.
//!
//! The parts are made for the scripts in `web/`, and change with them. They are no public interface.

mod cases;
mod entities;
pub mod html;
mod overview;
mod views;

use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, MatchKind};
use serde::Serialize;
use tracelock_core::Assessment;
use tracelock_core::findings::Finding;
use tracelock_core::gaps::Gap;
use tracelock_core::gate::Gate;
use tracelock_core::model::EntityId;

use crate::json::CaseRows;

/// How many entities one part describes in full, and how many cases one lists.
const ENTITIES_IN_A_PART: usize = 250;
const CASES_IN_A_PART: usize = 2500;

#[derive(Default)]
pub struct Settings {
    pub title: String,
    /// A link to a line of source code, with `{path}` and `{line}` in it.
    pub source_url: Option<String>,
    /// Absolute paths that must not show, each with what stands for it.
    pub hidden_paths: Vec<(String, String)>,
}

pub struct Page<'a> {
    gate: &'a Gate<'a>,
    assessment: &'a Assessment<'a>,
    /// What reading the model has found.
    of_model: &'a [Finding],
    gaps: &'a [Gap<'a>],
    settings: &'a Settings,
    /// The entities that the lens shows. A position here is how the parts refer to one.
    shown: Vec<EntityId>,
    case_rows: OnceLock<CaseRows<'a>>,
    hidden: Option<AhoCorasick>,
}

impl<'a> Page<'a> {
    pub fn new(gate: &'a Gate<'a>, of_model: &'a [Finding], gaps: &'a [Gap<'a>], settings: &'a Settings) -> Self {
        let assessment = gate.assessment;
        let as_in_json =
            |(path, _): &(String, String)| serde_json::json!(path).to_string().trim_matches('"').to_owned();
        let hidden = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(settings.hidden_paths.iter().map(as_in_json));
        let shown = assessment.model.shown().map(|(id, _)| id).collect();
        Self { gate, assessment, of_model, gaps, settings, shown, case_rows: OnceLock::new(), hidden: hidden.ok() }
    }

    /// The names of all parts, those that the first view needs first.
    pub fn names(&self) -> Vec<String> {
        let numbered = |name, count: usize, each| (0..count.div_ceil(each)).map(move |at| format!("{name}-{at}"));
        let single = ["overview", "index", "texts", "shortfalls", "gaps", "inputs"].into_iter().chain(views::NAMES);
        (single.map(String::from))
            .chain(numbered("entities", self.shown.len(), ENTITIES_IN_A_PART))
            .chain(numbered("cases", self.assessment.evidence.case_count(), CASES_IN_A_PART))
            .collect()
    }

    /// One part, as JSON.
    pub fn part(&self, name: &str) -> Option<Vec<u8>> {
        let numbered = name.split_once('-').and_then(|(name, at)| Some((name, at.parse::<usize>().ok()?)));
        let json = match (name, numbered) {
            ("overview", _) => to_json(&self.overview()),
            ("index", _) => to_json(&self.index()),
            ("texts", _) => to_json(&self.texts()),
            ("shortfalls", _) => to_json(&self.shortfalls()),
            ("gaps", _) => to_json(&self.gaps.iter().map(crate::json::gap_row).collect::<Vec<_>>()),
            ("inputs", _) => to_json(&self.inputs()),
            (_, Some(("entities", at))) => {
                to_json(&self.details(self.shown.chunks(ENTITIES_IN_A_PART).nth(at).unwrap_or_default()))
            }
            (_, Some(("cases", at))) => to_json(&self.cases(at.checked_mul(CASES_IN_A_PART)?)),
            _ => self.view(name)?,
        };
        let stand_ins: Vec<_> = self.settings.hidden_paths.iter().map(|(_, it)| it.replace(['"', '\\'], "_")).collect();
        Some(match self.hidden.as_ref().filter(|hidden| hidden.is_match(&json)) {
            Some(hidden) => hidden.replace_all_bytes(&json, &stand_ins),
            None => json,
        })
    }
}

fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).unwrap_or_default()
}

/// A path outside the project says more about a machine than about a test, so only its end is kept.
fn without_machine(path: &str) -> crate::json::wire::Str<'_> {
    let is_absolute = path.starts_with('/') || path.get(1..3) == Some(":/");
    match path.rmatch_indices('/').nth(1).or(path.match_indices('/').next()).filter(|_| is_absolute) {
        Some((at, _)) => format!("…{}", &path[at..]).into(),
        None => path.into(),
    }
}
