//! Which risks has nobody written down?

use tracelock_core::model::Kind;

use super::{About, Workflow, add_risk_scales};
use crate::Asked;
use crate::prompt::Prompt;

pub const WORKFLOW: Workflow = Workflow {
    about: About {
        name: "hazard-discovery",
        title: "Hazard discovery",
        description: "Looks for hazards that the needs and requirements imply, and that no risk covers.",
        needs_llm: true,
        takes: &[],
        kinds: &[],
    },
    task: "Find hazards of this product that no recorded risk covers. Consider each function failing, acting unasked, \
        too early, too late, too much or too little; foreseeable misuse; loss of power, sensors or communication; and \
        the environment. For each, propose to create a risk with its hazard, hazardous situation and harm, and a \
        first estimate on the given scales. Name the entity that led you to it.",
    gather,
};

fn gather(prompt: &mut Prompt, _: &Asked) -> Result<(), String> {
    let model = prompt.model;
    let all = |kind| model.of_kind(kind).map(|(id, _)| id);
    add_risk_scales(prompt);
    prompt.entities("The user needs", all(Kind::Need));
    prompt.entities("The requirements", all(Kind::Requirement));
    prompt.entities("The recorded risks", all(Kind::Risk));
    prompt.index("The mitigations", all(Kind::Mitigation));
    Ok(())
}
