//! Do the tests prove what the text says?

use tracelock_core::annotation::Relation;
use tracelock_core::model::Kind;

use super::{About, Workflow};
use crate::Asked;
use crate::excerpts::Spot;
use crate::prompt::Prompt;

pub const WORKFLOW: Workflow = Workflow {
    about: About {
        name: "test-adequacy",
        title: "Test adequacy",
        description: "Reads the tests of a requirement, and says what they leave unproven.",
        needs_llm: true,
        takes: &["entity"],
        kinds: &[Kind::Requirement, Kind::Need, Kind::Mitigation],
    },
    task: "Judge whether the tests would fail if the entity under review were not met. Hold each condition, limit and \
        response in its text against the assertions. Look for untested clauses, boundaries and error paths, for \
        assertions that cannot fail, and for mocks that replace the very thing to be shown. Propose a note of kind \
        gap for each missing test, and an edit if the text cannot be tested as it stands.",
    gather,
};

fn gather(prompt: &mut Prompt, asked: &Asked) -> Result<(), String> {
    let (id, model) = (WORKFLOW.subject(prompt, asked)?, prompt.model);
    let (family, assessment) = (prompt.with_descendants(id), prompt.context.assessment);
    let members_of = |&id| assessment.members(id).into_iter().map(move |member| (id, member));
    let members: Vec<_> = family.iter().flat_map(members_of).collect();
    prompt.entities("Under review", [id]);
    let related = model.method(&model[id]).into_iter().chain(model.tests_of(id)).chain(family[1..].to_vec());
    prompt.entities("Its test method, its specified tests, and the entities that it is verified through", related);
    prompt.cases("The test cases that count for these", &members);
    let mut spots: Vec<_> = members.iter().filter_map(|(_, member)| Spot::of_member(member)).collect();
    spots.extend(family.iter().flat_map(|&id| prompt.annotations(id, Relation::Verifies)));
    prompt.sources("The tests' source, where it is known", spots);
    Ok(())
}
