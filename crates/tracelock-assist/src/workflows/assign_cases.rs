//! Which one entity does each shared case verify?

use super::{About, Workflow, given};
use crate::Asked;
use crate::OpenCase;
use crate::excerpts::Spot;
use crate::prompt::Prompt;

pub const WORKFLOW: Workflow = Workflow {
    about: About {
        name: "assign-cases",
        title: "Assign test cases",
        description: "Proposes one owner for each undecided case of a migration worksheet.",
        needs_llm: true,
        takes: &["worksheet"],
        kinds: &[],
    },
    task: "Each case counts toward several entities, and must have one owner. Choose, among the ids that it counts \
        toward, the one whose text its assertions prove most directly. Make one proposal for each case, with the owner \
        as its entity. Leave out a case that you cannot decide, and say why in your answer.",
    gather,
};

/// So few that their source and the reply fit.
const MOST_CASES: usize = 25;

fn gather(prompt: &mut Prompt, asked: &Asked) -> Result<(), String> {
    let worksheet = given(&asked.worksheet).ok_or("choose a worksheet first")?;
    let (model, open) = (prompt.model, prompt.context.open_cases);
    if open.is_empty() {
        return Err(format!("{worksheet} has no undecided case"));
    }
    let heading = match open.len() > MOST_CASES {
        true => format!("The undecided cases [cut: only the first {MOST_CASES} of {}]", open.len()),
        false => "The undecided cases".into(),
    };
    let line = |case: &OpenCase| format!("{}\n  counts toward: {}", case.key, case.counts_toward.join(", "));
    let cases = &open[..prompt.section(&heading, open.iter().take(MOST_CASES).map(line))];
    let candidates = cases.iter().flat_map(|case| &case.counts_toward).filter_map(|id| model.find(id));
    prompt.entities("The entities that they count toward", candidates);
    let spots = cases.iter().filter_map(|case| Some(Spot::of_case(case.file.as_ref()?, 0, &case.key)));
    prompt.sources("The cases' source, where it is known", spots);
    Ok(())
}
