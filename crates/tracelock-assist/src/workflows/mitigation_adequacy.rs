//! Do the mitigations control the risk?

use tracelock_core::model::Kind;

use super::{About, Workflow, add_risk_scales};
use crate::Asked;
use crate::prompt::Prompt;

pub const WORKFLOW: Workflow = Workflow {
    about: About {
        name: "mitigation-adequacy",
        title: "Mitigation adequacy",
        description: "Asks whether the mitigations of a risk control it, and whether its residual estimate holds.",
        needs_llm: true,
        takes: &["entity"],
        kinds: &[Kind::Risk, Kind::Mitigation],
    },
    task: "Judge whether the mitigations control the risks, in the manner of ISO 14971. Does each one break the chain \
        from hazard to harm? Would a safe design do better than a protective measure or a warning? Do the \
        requirements implement all of it, can one fault defeat it, and does it bring a new risk? Is the residual \
        estimate justified? Propose notes, and new mitigations or requirements.",
    gather,
};

fn gather(prompt: &mut Prompt, asked: &Asked) -> Result<(), String> {
    let (id, model) = (WORKFLOW.subject(prompt, asked)?, prompt.model);
    let below = |ids: &[_]| ids.iter().flat_map(|&id| model.children(id).to_vec()).collect::<Vec<_>>();
    let risks = if model[id].kind == Kind::Risk { vec![id] } else { prompt.parents(id) };
    let mitigations = below(&risks);
    let requirements = below(if risks.is_empty() { std::slice::from_ref(&id) } else { &mitigations });
    let others = |ids: Vec<_>| ids.into_iter().filter(|&other| other != id);
    add_risk_scales(prompt);
    prompt.entities("Under review", [id]);
    prompt.entities("The risks and mitigations that go with it", others(risks).chain(others(mitigations)));
    prompt.entities("The requirements that implement the mitigations", requirements);
    Ok(())
}
