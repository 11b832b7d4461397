use tracelock_core::model::Kind;
use tracelock_core::views::safety_case;
use tracelock_report::views;

use super::Context;
use super::view::{ViewArgs, chosen};
use crate::exit::{Exit, Failure};

/// Show each safety goal with the arguments, requirements and tests that stand under it
#[derive(clap::Args)]
pub struct SafetyCase {
    /// Only this goal, which may also be a security goal
    goal: Option<String>,

    /// Leave out the requirements that are derived from a goal, unless an argument cites them
    #[arg(long)]
    no_implicit: bool,

    #[command(flatten)]
    view: ViewArgs,
}

impl SafetyCase {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        self.view.run(context, |assessment| {
            let (model, has_results) = (assessment.model, !assessment.evidence.files.is_empty());
            let goals = match &self.goal {
                Some(typed) => {
                    let goal = chosen(model, typed, &[Kind::Goal])?;
                    let refusal = || Failure::Usage(format!("the plan does not demonstrate {}", model[goal].id));
                    vec![model.goals_in_view().find(|&id| id == goal).ok_or_else(refusal)?]
                }
                None => model.goals_in_view().filter(|&id| model.is_safety_goal(id)).collect(),
            };
            let goals: Vec<_> =
                goals.into_iter().map(|goal| safety_case::of(assessment, goal, !self.no_implicit)).collect();
            let as_json = || views::safety_case::view(model, &goals, has_results);
            self.view.print(as_json, |out| views::safety_case::write(out, model, &goals, has_results))?;
            Ok(Exit::Done)
        })
    }
}
