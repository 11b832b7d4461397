//! Decisions and proposals on a migration worksheet.

use serde::Deserialize;
use tracelock_core::key;
use tracelock_core::source::SourceFile;
use tracelock_input::files::as_argument;
use tracelock_migrate::worksheet::{Entry, OPEN, Opened, Worksheet};
use tracelock_project::edit::Draft;

use super::Drafted;
use crate::editor::State;
use crate::forms;
use crate::refusal::Refusal;

#[derive(Deserialize)]
pub struct Decision {
    target: String,
    group: String,
    /// Without it, the decision is the group's.
    path: Option<String>,
    /// Without one, a case takes its group's.
    owner: Option<String>,
}

/// Only a worksheet that the editor has found itself.
pub fn open(state: &State, shown: &str) -> Result<Opened, Refusal> {
    let path = state.listing.worksheets().find(|path| as_argument(path) == shown && !path.is_symlink());
    Ok(Opened::read(path.ok_or_else(|| Refusal::not_found(format!("there is no worksheet {shown}")))?)?)
}

fn edit(
    state: &State,
    shown: &str,
    version: &str,
    change: impl FnOnce(&mut Worksheet) -> Option<()>,
) -> Result<Drafted, Refusal> {
    let Opened { mut worksheet, source, .. } = open(state, shown)?;
    let stale =
        || Refusal::conflict("stale-form", format!("{shown} has changed since it was opened; nothing was saved"));
    if forms::version(&source.text) != version {
        return Err(stale());
    }
    change(&mut worksheet).ok_or_else(|| {
        Refusal::conflict("refused", "the worksheet has no such case, or it does not count toward that owner")
    })?;
    worksheet.count_decisions();
    let text = worksheet.to_yaml(Some(&source.text));
    // The reader knows which decisions can stand.
    Opened::parse(SourceFile::new(shown, text.clone()))?;
    let mut is_as_read = true;
    let draft = Draft::of(shown.as_ref(), shown, |now| {
        is_as_read = now.text == source.text;
        Ok(Some(text))
    })?;
    if is_as_read { Ok(Vec::from_iter(draft).into()) } else { Err(stale()) }
}

pub(super) fn decide(state: &State, shown: &str, version: &str, decisions: &[Decision]) -> Result<Drafted, Refusal> {
    edit(state, shown, version, |worksheet| {
        decisions.iter().try_for_each(|Decision { target, group, path, owner }| {
            let group = worksheet.groups.iter_mut().find(|it| it.target == *target && it.group == *group)?;
            match path {
                Some(path) => group.cases.iter_mut().find(|case| case.path == *path)?.owner = owner.clone(),
                None => group.owner = owner.as_deref().unwrap_or(OPEN).into(),
            }
            Some(())
        })
    })
}

pub(super) fn propose(
    state: &State,
    shown: &str,
    version: &str,
    case: &str,
    [owner, reason, author]: [&str; 3],
) -> Result<Drafted, Refusal> {
    edit(state, shown, version, |worksheet| {
        let (target, path) = key::split(case)?;
        let fits = |it: Entry| {
            it.key() == case
                && (owner == tracelock_migrate::worksheet::NOBODY || it.counts_toward().iter().any(|id| id == owner))
        };
        worksheet.entries().any(fits).then_some(())?;
        let case = worksheet
            .groups
            .iter_mut()
            .filter(|it| it.target == target)
            .flat_map(|it| &mut it.cases)
            .find(|it| it.path == path)?;
        (case.proposed, case.reason, case.proposed_by) = (Some(owner.into()), Some(reason.into()), Some(author.into()));
        Some(())
    })
}
