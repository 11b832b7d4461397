//! The endpoints under `/api/`.

use std::collections::HashMap;

use axum::body::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tracelock_input::files::as_argument;
use tracelock_report::graph::Graph;

use crate::editor::Editor;
use crate::refusal::Refusal;
use crate::{assistants, change, forms, sources, versions};

pub struct Call {
    pub is_post: bool,
    pub endpoint: String,
    pub query: HashMap<String, String>,
    pub body: Bytes,
    /// As the page says; nothing checks it.
    pub author: Option<String>,
}

impl Call {
    pub fn parameter(&self, name: &str) -> Result<&str, Refusal> {
        self.query.get(name).map(String::as_str).ok_or_else(|| Refusal::bad_request(format!("`{name}` is missing")))
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        serde_json::from_slice(&self.body).map_err(Refusal::bad_request)
    }
}

pub type Answer = Result<Vec<u8>, Refusal>;

pub fn reply(value: impl Serialize) -> Answer {
    serde_json::to_vec(&value).map_err(Refusal::bad_request)
}

pub fn answer(editor: &Editor, call: &Call) -> Answer {
    // What a form starts from must be what the disk has now.
    if ["entity", "worksheet"].contains(&call.endpoint.as_str())
        || (call.endpoint == "state" && !call.query.contains_key("after"))
    {
        editor.take_turn();
    }
    let snapshot = editor.snapshot();
    match (call.is_post, call.endpoint.as_str()) {
        (false, "state") => state(editor),
        (false, "forms") => reply(forms::all(&snapshot)),
        (false, "entity") => reply(forms::written(&snapshot, snapshot.find(call.parameter("id")?)?)?),
        (true, "change") => reply(change::make(editor, call.json()?, call.author.as_deref())?),
        (false, "worksheet") => {
            let opened = change::worksheet::open(&editor.state(), call.parameter("path")?)?;
            reply(json!({"version": forms::version(&opened.source.text), "worksheet": opened.worksheet}))
        }
        (false, "source") => {
            let path = call.parameter("path")?;
            reply(json!({"path": path, "text": sources::read(&editor.options, path)?}))
        }
        (false, "queue") => reply(tracelock_report::json::queue(snapshot.gaps())),
        (false, "mermaid") => {
            let mut text = Vec::new();
            _ = Graph::new(snapshot.model(), Some(snapshot.assessment()), false, false).write_mermaid(&mut text);
            reply(json!({"text": String::from_utf8_lossy(&text)}))
        }
        (false, endpoint) if let Some(name) = endpoint.strip_prefix("parts/") => {
            snapshot.page().part(name).ok_or_else(|| Refusal::not_found(format!("there is no part {name}")))
        }
        (_, endpoint) if versions::ENDPOINTS.contains(&endpoint) => versions::answer(editor, call),
        (_, endpoint) if endpoint.starts_with("assistants") => assistants::answer(editor, call),
        (_, endpoint) => Err(Refusal::not_found(format!("there is no such endpoint as {endpoint}"))),
    }
}

fn state(editor: &Editor) -> Answer {
    let state = editor.state();
    reply(json!({
        "revision": state.revision,
        "author": editor.options.author,
        "problem": state.problem(),
        "lock": state.snapshot.loaded().lock_file.as_ref().map(|lock| &lock.shown),
        "worksheets": Vec::from_iter(state.listing.worksheets().map(as_argument)),
        "git": editor.repository.is_some(),
        "assistants": editor.options.provider.is_some(),
    }))
}
