//! Does the code do what the text says?

use tracelock_core::annotation::Relation;
use tracelock_core::model::Kind;

use super::{About, Workflow};
use crate::Asked;
use crate::prompt::Prompt;

pub const WORKFLOW: Workflow = Workflow {
    about: About {
        name: "implementation-review",
        title: "Implementation review",
        description: "Holds the annotated code against the requirement that it says it implements.",
        needs_llm: true,
        takes: &["entity"],
        kinds: &[Kind::Requirement, Kind::Mitigation],
    },
    task: "Judge whether the code does what the entity under review demands. Compare limits, units, timing and error \
        handling clause by clause. Report what the code contradicts, what it leaves out, and behaviour that no \
        requirement asks for. Propose notes; do not reword a requirement just to fit the code.",
    gather,
};

fn gather(prompt: &mut Prompt, asked: &Asked) -> Result<(), String> {
    let (id, model) = (WORKFLOW.subject(prompt, asked)?, prompt.model);
    let family = prompt.with_descendants(id);
    let spots: Vec<_> = family.iter().flat_map(|&id| prompt.annotations(id, Relation::Implements)).collect();
    if spots.is_empty() {
        return Err(format!("no code is known to implement {0}; annotate it with `@rr({0})`", model[id].id));
    }
    prompt.entities("Under review", [id]);
    prompt.entities("What it is there for", prompt.parents(id));
    prompt.entities("What it is broken down into", family[1..].to_vec());
    prompt.sources("The code that is annotated as implementing these", spots);
    Ok(())
}
