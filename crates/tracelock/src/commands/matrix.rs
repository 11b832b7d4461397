use tracelock_core::model::{Field, Kind};
use tracelock_core::views::matrix::{self, Cell};
use tracelock_report::views;

use super::Context;
use super::view::{ViewArgs, check_status, check_value};
use crate::exit::{Exit, Failure};

/// Show which requirements have tests, and passing ones, in each configuration
///
/// A cell shows the requirement's own tests, without those of its children.
#[derive(clap::Args)]
pub struct Matrix {
    /// Only the requirements that have no test in some configuration
    #[arg(long)]
    gaps_only: bool,

    /// Only the requirements with this tag
    #[arg(long)]
    tag: Option<String>,

    /// Only the requirements with this status
    #[arg(long)]
    status: Option<String>,

    /// Show only whether there are tests, not how they fared
    #[arg(long)]
    linked_only: bool,

    #[command(flatten)]
    view: ViewArgs,
}

impl Matrix {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        self.view.run(context, |assessment| {
            let model = assessment.model;
            let requirements = model.entities().filter(|(_, entity)| entity.kind == Kind::Requirement);
            check_value(
                "--tag",
                self.tag.as_deref(),
                requirements.flat_map(|(_, it)| &it.tags).map(|tag| tag.as_str()),
            )?;
            check_status(model, self.status.as_deref())?;

            let mut matrix = matrix::Matrix::new(assessment);
            let is_flat = matrix.columns == [None];
            matrix.rows.retain(|(id, cells)| {
                (!self.gaps_only || cells.contains(&Cell::Gap) || (is_flat && cells.contains(&Cell::Planned)))
                    && self.tag.as_ref().is_none_or(|wanted| model[*id].tags.iter().any(|tag| tag == wanted))
                    && self.status.as_deref().is_none_or(|status| model[*id].text(Field::Status) == Some(status))
            });
            if self.linked_only {
                matrix.keep_links_only();
            }
            self.view.print(|| views::matrix::view(model, &matrix), |out| views::matrix::write(out, model, &matrix))?;
            Ok(Exit::Done)
        })
    }
}
