//! The endpoints that are about git.

use serde::Deserialize;
use serde_json::json;

use crate::api::{Answer, Call, reply};
use crate::editor::Editor;
use crate::refusal::Refusal;

pub const ENDPOINTS: [&str; 6] = ["versions", "history", "diff", "reworded", "commit", "baseline"];
const COMMITS_SHOWN: usize = 200;

#[derive(Deserialize)]
struct Record {
    #[serde(default)]
    name: String,
    message: String,
}

pub fn answer(editor: &Editor, call: &Call) -> Answer {
    // Nothing may be saved while it is being committed.
    let _turn = Some(editor.take_turn()).filter(|_| call.is_post);
    let (snapshot, request) = (editor.snapshot(), &editor.options.request);
    let (project, loaded) = (&snapshot.project, snapshot.loaded());
    let Some(git) = &editor.repository else {
        let unknown = call.endpoint == "reworded";
        return if unknown {
            reply(json!({"fields": []}))
        } else {
            Err(Refusal::conflict("no-git", "the project is in no git repository"))
        };
    };
    let author = call.author.as_deref().or(editor.options.author.as_deref());
    match (call.is_post, call.endpoint.as_str()) {
        (false, "versions") => reply(git.status(project, request, loaded)?),
        (false, "history") => reply(git.history(project, request, call.parameter("id").ok(), COMMITS_SHOWN)?),
        (false, "diff") => reply(git.diff(project, request, call.parameter("old")?, call.parameter("new")?)?),
        (false, "reworded") => {
            reply(json!({"fields": git.reworded(project, request, loaded, call.parameter("id")?)?.unwrap_or_default()}))
        }
        (true, "commit") => {
            reply(json!({"commit": git.commit(project, request, loaded, &call.json::<Record>()?.message, author)?}))
        }
        (true, "baseline") => {
            let Record { name, message } = call.json()?;
            reply(json!({"baseline": git.baseline(project, request, loaded, &name, &message, author)?}))
        }
        _ => Err(Refusal::not_found("there is no such endpoint")),
    }
}
