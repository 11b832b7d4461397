//! A question in the user's own words.

use std::cmp::Reverse;

use tracelock_core::model::{EntityId, Kind, Model};

use super::{About, Workflow, add_risk_scales, given};
use crate::Asked;
use crate::prompt::Prompt;

pub const WORKFLOW: Workflow = Workflow {
    about: About {
        name: "assistant",
        title: "Ask a question",
        description: "Answers a question about the model, or drafts the change that you describe.",
        needs_llm: true,
        takes: &["question", "entity"],
        kinds: Kind::JUDGED,
    },
    task: "Answer the question at the end from the data. If the data does not settle it, say so. Make proposals only if \
        the question asks for a change or your answer calls for one.",
    gather,
};

const LONGEST_QUESTION: usize = 8_000;
const MOST_MATCHES: usize = 30;

fn gather(prompt: &mut Prompt, asked: &Asked) -> Result<(), String> {
    let question = given(&asked.question).ok_or("write a question first")?;
    if question.chars().count() > LONGEST_QUESTION {
        return Err(format!("the question is too long; keep it to {LONGEST_QUESTION} characters"));
    }
    let (model, gaps) = (prompt.model, prompt.context.gaps);
    let mut nearby = Vec::new();
    if let Some(id) = given(&asked.entity) {
        let id = model.lookup(id, Kind::ALL)?;
        prompt.entities("The entity that the question is about", [id]);
        nearby = [&prompt.parents(id), model.children(id)].concat();
    }
    prompt.entities("Entities that may bear on the question", nearby.into_iter().chain(matches(model, question)));
    prompt.index("All entities", model.shown().map(|(id, _)| id));
    prompt.section("The open gaps", gaps.iter().map(|gap| format!("{} [{}] {}", gap.entity, gap.kind, gap.message)));
    add_risk_scales(prompt);
    prompt.text += &format!("# The user's question\n{question}");
    Ok(())
}

/// The entities that the question names, then those that share most words with it.
fn matches(model: &Model, question: &str) -> impl Iterator<Item = EntityId> {
    let words = question.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let long_words: Vec<_> = words.clone().filter(|word| word.len() > 3).map(str::to_lowercase).collect();
    let scored = model.shown().map(|(id, entity)| {
        let text = [entity.title(), entity.statement()].join(" ").to_lowercase();
        (Reverse(long_words.iter().filter(|word| text.contains(*word)).count()), id)
    });
    let mut scored: Vec<_> = scored.filter(|(Reverse(shared), _)| *shared > 0).collect();
    scored.sort();
    words.filter_map(|word| model.find(word)).chain(scored.into_iter().take(MOST_MATCHES).map(|(_, id)| id))
}
