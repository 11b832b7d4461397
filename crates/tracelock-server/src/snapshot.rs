//! The project as it was read at one moment, with its assessment.

use tracelock_core::Assessment;
use tracelock_core::gaps::Gap;
use tracelock_core::gate::Gate;
use tracelock_core::model::{EntityId, Model};
use tracelock_model::ModelFile;
use tracelock_model::forms::Format;
use tracelock_project::{Error, KeptResults, Loaded, Project};
use tracelock_report::page::{Page, Settings};

use crate::refusal::Refusal;

struct Outcome<'a>(Gate<'a>, Vec<Gap<'a>>);

self_cell::self_cell! {
    struct Assessed {
        owner: Loaded,
        #[covariant]
        dependent: Assessment,
    }
}

self_cell::self_cell! {
    struct Judged {
        owner: Assessed,
        #[covariant]
        dependent: Outcome,
    }
}

pub struct Snapshot {
    pub project: Project,
    pub results: KeptResults,
    judged: Judged,
    settings: Settings,
}

/// Adds what is wrong with the lock to the findings, so that the gate fails where the command would refuse to run.
pub fn with_lock_errors(mut loaded: Loaded) -> Loaded {
    if let Err(Error::Invalid(_, found)) = loaded.require_valid_lock() {
        loaded.findings.extend(found);
    }
    loaded
}

impl Snapshot {
    /// The model need not be valid, since an editor is for mending it. The gate then fails on its errors.
    pub fn new(project: Project, loaded: Loaded, results: KeptResults) -> Self {
        let title = tracelock_report::title(&loaded.model, None);
        let settings = Settings { title, ..Settings::default() };
        let judged = Judged::new(Assessed::new(with_lock_errors(loaded), |loaded| loaded.assess()), |assessed| {
            let assessment = assessed.borrow_dependent();
            let (gate, gaps) =
                rayon::join(|| Gate::new(assessment, &assessed.borrow_owner().findings, true), || assessment.gaps());
            Outcome(gate, gaps)
        });
        Self { project, results, judged, settings }
    }

    pub fn loaded(&self) -> &Loaded {
        self.judged.borrow_owner().borrow_owner()
    }

    pub fn model(&self) -> &Model {
        &self.loaded().model
    }

    pub fn assessment(&self) -> &Assessment<'_> {
        self.judged.borrow_owner().borrow_dependent()
    }

    pub fn gaps(&self) -> &[Gap<'_>] {
        &self.judged.borrow_dependent().1
    }

    pub fn page(&self) -> Page<'_> {
        Page::new(&self.judged.borrow_dependent().0, &self.loaded().findings, self.gaps(), &self.settings)
    }

    pub fn find(&self, id: &str) -> Result<EntityId, Refusal> {
        self.model().find(id).ok_or_else(|| Refusal::not_found(format!("{id} is not in the model, or no longer")))
    }

    /// `None` for an entity that only the settings define.
    pub fn file_of(&self, id: EntityId) -> Option<&ModelFile> {
        self.loaded().files.files.get(self.model()[id].span.file as usize)
    }

    pub fn format_of(&self, id: EntityId) -> Format {
        self.file_of(id).map_or(Format::ReadOnly, Format::of)
    }
}
