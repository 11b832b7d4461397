use tracelock_core::model::Kind;
use tracelock_core::views::plan::PlanStanding;
use tracelock_report::views::plans;

use super::Context;
use super::view::{ViewArgs, chosen};
use crate::exit::{Exit, Failure};

/// List the test plans with their verdicts, or show one with its members
#[derive(clap::Args)]
#[command(mut_arg("plan", |arg| arg.hide(true).conflicts_with("reference")))]
pub struct Testplan {
    /// The id of a plan
    #[arg(value_name = "PLAN")]
    reference: Option<String>,

    #[command(flatten)]
    view: ViewArgs,
}

impl Testplan {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        self.view.run(context, |assessment| {
            let model = assessment.model;
            match self
                .reference
                .as_ref()
                .map(|typed| chosen(model, typed, &[Kind::Plan]))
                .transpose()?
                .or(model.lens.plan)
            {
                Some(plan) => {
                    let standing = PlanStanding::new(assessment, plan);
                    self.view.print(
                        || plans::detail(model, &standing),
                        |out| plans::write_detail(out, assessment, &standing),
                    )?;
                }
                None => {
                    let list = || plans::list(model, &PlanStanding::all(assessment));
                    self.view.print(list, |out| plans::write_list(out, list()))?;
                }
            }
            Ok(Exit::Done)
        })
    }
}
