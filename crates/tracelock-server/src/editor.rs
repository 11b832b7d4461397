//! The project's present state, which follows the disk.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::watch;
use tracelock_history::Repository;
use tracelock_project::watch::Listing;
use tracelock_project::{Error, KeptResults, Need, Project, Request, edit};
use tracelock_report::terminal;

use crate::Options;
use crate::change::guard::is_unfinished_work;
use crate::refusal::Refusal;
use crate::snapshot::Snapshot;

pub struct State {
    pub revision: u64,
    /// The last that could be read.
    pub snapshot: Arc<Snapshot>,
    /// Why the project cannot be read as it is now.
    pub unreadable: Option<Refusal>,
    pub listing: Listing,
}

impl State {
    /// Why the verdicts cannot be relied on.
    pub fn problem(&self) -> Option<Refusal> {
        let errors = || self.snapshot.loaded().findings.iter().filter(|it| it.is_error() && !is_unfinished_work(it));
        let invalid = || {
            Refusal::conflict("invalid", "the model or its lock is not valid, so no verdict can be relied on")
                .because(errors())
        };
        self.unreadable.clone().or_else(|| errors().next().map(|_| invalid()))
    }
}

pub struct Editor {
    pub options: Options,
    pub repository: Option<Repository>,
    pub states: watch::Sender<Arc<State>>,
    /// Held while the state is being replaced.
    turn: Mutex<()>,
    recovery: Option<String>,
}

pub struct Turn<'e> {
    editor: &'e Editor,
    _held: MutexGuard<'e, ()>,
}

fn read(options: &Options) -> Result<Snapshot, Error> {
    let project = Project::open(options.workspace.clone())?;
    let results = KeptResults::default();
    let request = Request { kept_results: Some(results.clone()), ..options.request.clone() };
    let loaded = project.load(&request, Need::EvidenceOnceThere)?;
    Ok(Snapshot::new(project, loaded, results))
}

impl Editor {
    pub fn open(mut options: Options) -> Result<Self, Error> {
        let recovery = edit::recover(&options.workspace)?;
        let snapshot = Arc::new(read(&options)?);
        let listing = snapshot.project.listing(&options.request, Some(snapshot.loaded()));
        let repository = Repository::open(&snapshot.project);
        options.author = options.author.or_else(tracelock_history::default_author);
        // A page that was open before a restart must not take its revision for the present one.
        let revision = std::time::UNIX_EPOCH.elapsed().map_or(1, |time| time.as_millis() as u64);
        let states = watch::Sender::new(Arc::new(State { revision, snapshot, unreadable: None, listing }));
        Ok(Self { options, repository, states, turn: Mutex::new(()), recovery })
    }

    pub fn remarks(&self) -> Vec<String> {
        let state = self.state();
        let loaded = state.snapshot.loaded();
        let read = [
            format!("model: {}", terminal::model_line(&loaded.model)),
            format!("evidence: {}", terminal::evidence_line(&loaded.evidence)),
        ];
        self.recovery.iter().cloned().chain(read).chain(state.problem().map(|it| it.error)).collect()
    }

    pub fn state(&self) -> Arc<State> {
        self.states.borrow().clone()
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.state().snapshot.clone()
    }

    /// Waits for any other change, and reads the project again if the disk has changed.
    pub fn take_turn(&self) -> Turn<'_> {
        let turn = Turn { editor: self, _held: self.turn.lock().unwrap_or_else(PoisonError::into_inner) };
        let (state, request) = (self.state(), &self.options.request);
        // Taken first, so that a change during the reading is seen the next time.
        let listing = state.snapshot.project.listing(request, Some(state.snapshot.loaded()));
        if listing != state.listing {
            match read(&self.options) {
                Ok(snapshot) => turn.publish(Arc::new(snapshot), None, listing),
                Err(error) => turn.publish(state.snapshot.clone(), Some(error.into()), listing),
            };
        }
        turn
    }
}

impl Turn<'_> {
    pub fn publish(&self, snapshot: Arc<Snapshot>, unreadable: Option<Refusal>, listing: Listing) -> u64 {
        let revision = self.editor.state().revision + 1;
        let old = self.editor.states.send_replace(Arc::new(State { revision, snapshot, unreadable, listing }));
        // Freeing a large project takes time that neither a save nor the page after it should wait for.
        std::thread::spawn(move || {
            std::thread::sleep(std::time::Duration::from_millis(300));
            drop(old);
        });
        revision
    }
}
