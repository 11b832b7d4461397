//! Every change takes one path: draft the files, read the project as it would be, let the guard judge, write.

mod entities;
pub mod guard;
mod lock;
mod moves;
mod references;
pub mod worksheet;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tracelock_core::Text;
use tracelock_core::annotated::Annotated;
use tracelock_core::attribute::Attribution;
use tracelock_core::model::Kind;
use tracelock_model::edit::Map;
use tracelock_project::edit::{self, Draft};
use tracelock_project::{Loaded, Need, Project, Request};

use crate::editor::{Editor, State};
use crate::refusal::{Conflict, Refusal};
use crate::snapshot::{Snapshot, with_lock_errors};

#[derive(Deserialize)]
pub struct Asked {
    #[serde(default)]
    dry_run: bool,
    #[serde(flatten)]
    action: Action,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Action {
    Create {
        kind: Kind,
        format: String,
        file: String,
        fields: Map,
    },
    Update {
        id: String,
        version: String,
        fields: Map,
    },
    Rename {
        id: String,
        version: String,
        to: String,
    },
    Delete {
        id: String,
        version: String,
        #[serde(default)]
        unlink: bool,
    },
    Move {
        case: String,
        from: Vec<Text>,
        to: Option<String>,
        #[serde(default)]
        expand: bool,
    },
    Lock {
        #[serde(default)]
        allow_removals: bool,
        diff: Option<String>,
    },
    Review {
        id: String,
        version: String,
    },
    Decide {
        worksheet: String,
        version: String,
        decisions: Vec<worksheet::Decision>,
    },
    Propose {
        worksheet: String,
        version: String,
        case: String,
        owner: String,
        reason: String,
    },
}

#[derive(Serialize)]
pub struct Made {
    diff: String,
    files: Vec<String>,
    notices: Vec<Conflict>,
    revision: u64,
}

/// What an action is worked out from.
struct Ground<'a> {
    snapshot: &'a Snapshot,
    request: &'a Request,
}

#[derive(Default)]
struct Drafted {
    drafts: Vec<Draft>,
    notices: Vec<Conflict>,
    /// An id that the model must have afterwards, and the one that it had before, if any.
    expected: Option<(Text, Option<Text>)>,
}

impl From<Vec<Draft>> for Drafted {
    fn from(drafts: Vec<Draft>) -> Self {
        Self { drafts, ..Self::default() }
    }
}

impl Ground<'_> {
    /// The project as `drafts` would leave it. No change to the model moves an annotation or a result, so those are kept.
    fn suppose(&self, project: &Project, drafts: &[Draft], need: Need) -> Result<Loaded, Refusal> {
        let documents = self.request.documents.filter(|_| need != Need::NoEvidence);
        let kept_results = Some(self.snapshot.results.clone());
        let request = Request { drafts: drafts.into(), scan: None, documents, kept_results, ..self.request.clone() };
        let mut loaded = project.load(&request, need)?;
        loaded.options.annotated =
            self.snapshot.loaded().options.annotated.as_ref().map(|it| Annotated::again(it, &loaded.model));
        Ok(loaded)
    }
}

pub fn make(editor: &Editor, Asked { dry_run, action }: Asked, author: Option<&str>) -> Result<Made, Refusal> {
    // A dry run comes with each pause in typing, and must not hold up a save.
    let turn = Some(editor.take_turn()).filter(|_| !dry_run);
    let state = editor.state();
    state.unreadable.clone().map_or(Ok(()), Err)?;
    let ground = Ground { snapshot: &state.snapshot, request: &editor.options.request };
    let drafted = draft(&ground, &state, action, author)?;
    let made = |notices: Vec<Conflict>, revision| Made {
        diff: drafted.drafts.iter().map(Draft::diff).collect(),
        files: drafted.drafts.iter().map(|draft| draft.shown.clone()).collect(),
        notices: drafted.notices.iter().cloned().chain(notices).collect(),
        revision,
    };
    let project = Project::open(editor.options.workspace.clone())?;
    let Some(turn) = turn.filter(|_| !drafted.drafts.is_empty()) else {
        let after = with_lock_errors(ground.suppose(&project, &drafted.drafts, Need::NoEvidence)?);
        let attribution = Attribution::new(&after.model, &state.snapshot.loaded().evidence, None, &after.options);
        return Ok(made(guard::judge(&state.snapshot, &after, &attribution, &drafted)?, state.revision));
    };
    let loaded = ground.suppose(&project, &drafted.drafts, Need::EvidenceOnceThere)?;
    let after = Snapshot::new(project, loaded, state.snapshot.results.clone());
    let notices = guard::judge(&state.snapshot, after.loaded(), &after.assessment().attribution, &drafted)?;
    edit::commit(&editor.options.workspace, &drafted.drafts)?;
    let mut listing = state.listing.clone();
    listing.note_written(drafted.drafts.iter().map(|draft| draft.path.clone()));
    Ok(made(notices, turn.publish(Arc::new(after), None, listing)))
}

fn draft(ground: &Ground, state: &State, action: Action, author: Option<&str>) -> Result<Drafted, Refusal> {
    match action {
        Action::Create { kind, format, file, fields } => ground.create(kind, format == "markdown", &file, fields),
        Action::Update { id, version, fields } => ground.update(ground.editable(&id, &version)?, fields),
        Action::Rename { id, version, to } => ground.rename(ground.editable(&id, &version)?, to.trim()),
        Action::Delete { id, version, unlink } => ground.delete(ground.editable(&id, &version)?, unlink),
        Action::Move { case, from, to, expand } => ground.move_case(&case, &from, to.as_deref(), expand),
        Action::Lock { allow_removals, diff } => ground.relock(allow_removals, diff.as_deref()),
        Action::Review { id, version } => ground.review(ground.as_seen(&id, &version)?),
        Action::Decide { worksheet, version, decisions } => worksheet::decide(state, &worksheet, &version, &decisions),
        Action::Propose { worksheet, version, case, owner, reason } => {
            worksheet::propose(state, &worksheet, &version, &case, [&owner, &reason, author.unwrap_or("an assistant")])
        }
    }
}
