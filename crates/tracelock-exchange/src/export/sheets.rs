//! What the sheets of an export hold.

use std::collections::BTreeSet;

use tracelock_core::Assessment;
use tracelock_core::model::Kind;
use tracelock_core::text::first_line;

use super::write::Sheet;
use super::{Exported, VIEWS};
use crate::base::Base;
use crate::fields::{self, CUSTOM};
use crate::names::{self, COMPUTED};

/// A failure's message may hold a whole log.
const LONGEST_MESSAGE: usize = 2000;

pub fn workbook(assessment: &Assessment, all: &[Exported]) -> Vec<Sheet> {
    let of_kind = |kind: Kind| {
        let entities: Vec<_> = all.iter().filter(|entity| entity.kind == kind).collect();
        let is_shown = !entities.is_empty() || matches!(kind, Kind::Requirement | Kind::Risk);
        is_shown.then(|| table(assessment, &names::heading(kind.section()), &entities, &[kind]))
    };
    let sheets = [
        of_kind(Kind::Requirement),
        Some(matrix(assessment, all)),
        of_kind(Kind::Risk),
        Some(gaps(assessment)),
        of_kind(Kind::Need),
        of_kind(Kind::Mitigation),
        of_kind(Kind::TestMethod),
    ];
    sheets.into_iter().flatten().collect()
}

/// All kinds in one table.
pub fn entities(assessment: &Assessment, entities: &[&Exported]) -> Sheet {
    let kinds: BTreeSet<_> = entities.iter().map(|entity| entity.kind).chain([Kind::Requirement]).collect();
    table(assessment, "", entities, &Vec::from_iter(kinds))
}

fn table(assessment: &Assessment, name: &str, entities: &[&Exported], kinds: &[Kind]) -> Sheet {
    let used: BTreeSet<&str> = entities.iter().flat_map(|entity| &entity.fields).map(|(key, _)| key.as_str()).collect();
    let mut keys = vec!["title", "description"];
    for key in kinds.iter().flat_map(|&kind| fields::native(kind)).filter(|key| used.contains(*key)) {
        keys.extend(Some(key).filter(|key| !keys.contains(key)));
    }
    keys.extend(used.iter().filter(|key| key.starts_with(CUSTOM)));
    let (has_kind, has_scores) = (kinds.len() > 1, kinds.contains(&Kind::Risk));
    let has_verdict = kinds != [Kind::TestMethod];
    let computed = &COMPUTED[..if has_scores { 3 } else { usize::from(has_verdict) }];

    let heading = |key: &&str| entities.first().map_or_else(|| names::heading(key), |entity| entity.heading(key));
    let mut headings: Vec<String> = ["ID"].into_iter().chain(has_kind.then_some("Kind")).map(Into::into).collect();
    headings.extend(keys[..1].iter().map(heading).chain(computed.iter().map(|it| it.to_string())));
    headings.extend(keys[1..].iter().map(heading).chain([names::BASE.into()]));
    let row = |entity: &&Exported| {
        let (it, policy) = (&assessment.model[entity.entity], &assessment.model.policy);
        let cell = |key: &&str| {
            fields::get(&entity.fields, key).map(|value| entity.cell(key, value).into()).unwrap_or_default()
        };
        let scores = [it.initial_score(policy), it.residual_score(policy)]
            .map(|it| it.map(|it| it.to_string()).unwrap_or_default());
        let mut row: Vec<String> =
            [entity.id].into_iter().chain(has_kind.then_some(entity.kind.noun())).map(Into::into).collect();
        row.extend(
            keys[..1].iter().map(cell).chain([entity.verdict.into()].into_iter().chain(scores).take(computed.len())),
        );
        row.extend(keys[1..].iter().map(cell).chain([Base::of(entity.id, &entity.fields).to_string()]));
        row
    };
    Sheet { name: name.into(), headings, rows: entities.iter().map(row).collect(), is_form: false }
}

/// A row for each case of each requirement, which stays readable at any size and can be filtered.
fn matrix(assessment: &Assessment, all: &[Exported]) -> Sheet {
    let (model, mut rows) = (assessment.model, Vec::new());
    for entity in all.iter().filter(|entity| entity.kind.is_verifiable()) {
        let members = assessment.members(entity.entity);
        let mut add = |rest: [&str; 5]| {
            let start = [entity.id, model[entity.entity].title(), entity.verdict];
            rows.push(start.into_iter().chain(rest).map(String::from).collect());
        };
        if members.is_empty() && entity.kind == Kind::Requirement {
            let children = model.ids_of(model.children(entity.entity)).collect::<Vec<_>>();
            let through = format!("through {}", tracelock_core::text::listed(&children));
            add(["", "", if children.is_empty() { "no test" } else { &through }, "", ""]);
        }
        for member in members {
            let doubts =
                [(member.stale, ", stale"), (member.flaky, ", flaky")].map(|(is, word)| if is { word } else { "" });
            let build: Vec<_> = member.stamps.iter().map(|(key, value)| format!("{key}={value}")).collect();
            let (test, result) =
                (member.test.map_or("", |test| &model[test].id), member.state.name().to_owned() + &doubts.concat());
            add([
                test,
                first_line(&member.describe(model), LONGEST_MESSAGE),
                &result,
                member.level.name,
                &build.join(", "),
            ]);
        }
    }
    let mut sheet = Sheet::new(
        VIEWS[0],
        &["Requirement", "Title", "Verdict", "Test case", "Case", "Result", "Level", "Build"],
        rows,
    );
    ["Test case", "Build"].into_iter().for_each(|heading| sheet.drop_if_empty(heading));
    sheet
}

fn gaps(assessment: &Assessment) -> Sheet {
    let row = |gap: &tracelock_core::gaps::Gap| {
        let [entity, message] =
            [&gap.entity, &gap.message].map(|text| &text[..text.floor_char_boundary(LONGEST_MESSAGE)]);
        let [demanded, provided] = [gap.demanded, gap.provided].map(Option::unwrap_or_default);
        [entity, gap.kind, message, gap.route.name(), demanded, provided].map(String::from).into()
    };
    let headings = ["Entity", "Gap", "Message", "Route", "Demanded level", "Provided level"];
    Sheet::new(VIEWS[1], &headings, assessment.gaps().iter().map(row).collect())
}
