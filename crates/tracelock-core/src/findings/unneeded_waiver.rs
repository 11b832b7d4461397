use super::Finding;
use crate::Assessment;
use crate::suggest::closest;
use crate::text::listed;
use crate::waiver::WaiverState;

rule! {
    /// ## What it does
    /// Reports a waiver, or some of its `cases`, that excuses nothing. It is not reported under `--config` or `--plan`,
    /// which may hide what the waiver is for.
    ///
    /// ## Why it matters
    /// If it stayed, the same test could fail again for a new reason and pass the gate.
    ///
    /// ## Example
    /// The failing case has been mended. Remove the waiver.
    "unneeded-waiver", Waivers, Default(Warning), verdicts: check
}

fn check(assessment: &Assessment, found: &mut Vec<Finding>) {
    let model = assessment.model;
    for waiver in assessment.waivers.iter().filter(|_| !model.lens.is_set()) {
        let (entity, requirement, idle) = (waiver.entity, &model[waiver.requirement].id, assessment.idle_cases(waiver));
        let is_unneeded = waiver.state == WaiverState::Unneeded;
        let message = match &idle[..] {
            [] if is_unneeded => format!("{} is not needed: {requirement} stands without it", entity.id),
            [] => continue,
            idle => format!("{} names what is not in the way of {requirement}: {}", entity.id, listed(idle)),
        };
        let open: Vec<_> = assessment.open_members(waiver.requirement).filter_map(|member| member.key()).collect();
        let unnamed = || open.iter().map(String::as_str).filter(|key| !waiver.cases.contains(key));
        let is_member =
            |name: &str| assessment.members(waiver.requirement).iter().any(|it| it.key().as_deref() == Some(name));
        let fix = match idle.iter().filter(|name| !is_member(name)).find_map(|name| closest(name, unnamed())) {
            Some(meant) => format!("did you mean {meant}?"),
            None if is_unneeded => "remove the waiver".into(),
            None => "take that out of its `cases`".into(),
        };
        found.push(RULE.raise(message, fix).on(model, entity, entity.span).about(requirement));
    }
}
