use super::Finding;
use crate::Assessment;
use crate::model::Field;
use crate::text::listed;
use crate::verdict::Verdict;
use crate::waiver::{self, Waiver, WaiverState};

rule! {
    /// ## What it does
    /// Reports a waiver that is still needed but excuses nothing: its last day has passed, the build or the
    /// requirement's text is another, or something that it does not cover is in the way too.
    ///
    /// ## Why it matters
    /// What was approved is not what would ship. The requirement has the verdict of its evidence again.
    ///
    /// ## Example
    /// A waiver names one failing case, and a second one fails. Mend that, or have the waiver approved for both.
    "lapsed-waiver", Waivers, Default(Warning), verdicts: check
}

const RENEW: &str = "mend what it excused, or have it approved again";

fn check(assessment: &Assessment, found: &mut Vec<Finding>) {
    let model = assessment.model;
    for waiver in &assessment.waivers {
        let (entity, requirement) = (waiver.entity, &model[waiver.requirement]);
        let text = |field| entity.text(field).unwrap_or_default();
        let (field, why, fix) = match waiver.state {
            WaiverState::InForce | WaiverState::Unneeded => continue,
            WaiverState::Expired => {
                (Field::Expires, format!("its last day was {}", text(Field::Expires)), RENEW.into())
            }
            WaiverState::OtherBuild => other_build(assessment, text(Field::Build)),
            WaiverState::Reworded => (
                Field::Fingerprint,
                format!("{} has been reworded since it was approved", requirement.id),
                format!("{RENEW} and write `fingerprint: {}`", model.fingerprint(requirement)),
            ),
            WaiverState::Outgrown => {
                (Field::Case, format!("it does not cover {}", uncovered(assessment, waiver)), "mend that".into())
            }
        };
        let span = entity.field(field).map_or(entity.span, |it| it.span);
        let message = format!("{} for {} has lapsed: {why}", entity.id, requirement.id);
        found.push(RULE.raise(message, fix).on(model, entity, span).about(&requirement.id));
    }
}

fn other_build(assessment: &Assessment, build: &str) -> (Field, String, String) {
    let occasion = waiver::occasion(assessment.evidence, assessment.attribution.options);
    let key = waiver::stamp(build).map_or("", |(key, _)| key);
    let (tested, fix) = match &occasion.values_of(key)[..] {
        [] => (format!("nothing says which `{key}` was tested"), "pass --current-build"),
        values => (format!("{key} is {}", listed(values)), RENEW),
    };
    (Field::Build, format!("it is for {build}, and {tested}"), fix.into())
}

fn uncovered(assessment: &Assessment, waiver: &Waiver) -> String {
    let (id, cover) = (waiver.requirement, assessment.cover_of(waiver.requirement).unwrap_or_default());
    let members = assessment.open_members(id).filter(|member| !assessment.is_taken(&cover, member));
    let members: std::collections::BTreeSet<_> = members.map(|member| member.describe(assessment.model)).collect();
    let children = assessment.children_that(id, |child| assessment.verdict(child) < Verdict::Waived);
    let causes = listed([listed(members), children].iter().filter(|part| !part.is_empty()));
    if causes.is_empty() { format!("what else keeps it {}", assessment.verdict(id)) } else { causes }
}
