//! Waivers, as the reports and the gate list them.

use tracelock_core::Assessment;
use tracelock_core::model::Field;
use tracelock_core::waiver::{Waiver, WaiverState};

use crate::json::objects::objects;
use crate::json::strs;
use crate::json::wire::Str;

objects! {
    pub struct WaiverRow<'a> {
        id: Str<'a>,
        requirement: Str<'a>,
        state: WaiverState,
        /// Without any, it covers all of the requirement's own set.
        cases?: Vec<Str<'a>>,
        rationale: Str<'a>,
        approver: Str<'a>,
        /// Its last day.
        expires?: Option<Str<'a>>,
        /// `KEY=VALUE`: the one build that it is for.
        build?: Option<Str<'a>>,
        /// That of the text that it was approved for.
        fingerprint: Str<'a>,
        /// The requirement's text is not the one that it was approved for.
        reworded?: bool,
    }
}

pub fn row<'a>(assessment: &Assessment<'a>, waiver: &Waiver<'a>) -> WaiverRow<'a> {
    let text = |field| waiver.entity.text(field).map(Str::from);
    WaiverRow {
        id: waiver.entity.id.as_str().into(),
        requirement: assessment.model[waiver.requirement].id.as_str().into(),
        state: waiver.state,
        cases: strs(waiver.cases.iter().copied()),
        rationale: text(Field::Rationale).unwrap_or_default(),
        approver: text(Field::Approver).unwrap_or_default(),
        expires: text(Field::Expires),
        build: text(Field::Build),
        fingerprint: text(Field::Fingerprint).unwrap_or_default(),
        reworded: waiver.lapse == Some(WaiverState::Reworded),
    }
}

pub fn rows<'a>(assessment: &Assessment<'a>) -> Vec<WaiverRow<'a>> {
    assessment.waivers.iter().map(|waiver| row(assessment, waiver)).collect()
}
