//! The endpoints of the assistants.

use axum::http::StatusCode;
use serde::Deserialize;
use tracelock_assist::{Asked, COMPLETENESS, Context, OpenCase};
use tracelock_migrate::worksheet::OPEN;

use crate::api::{Answer, Call, reply};
use crate::editor::Editor;
use crate::refusal::Refusal;
use crate::{change, sources};

#[derive(Deserialize)]
struct Run {
    #[serde(flatten)]
    asked: Asked,
    /// Of the request that the user has seen.
    digest: Option<String>,
}

pub fn answer(editor: &Editor, call: &Call) -> Answer {
    let (options, state) = (&editor.options, editor.state());
    let is_run = match (call.is_post, call.endpoint.as_str()) {
        (false, "assistants") => {
            return reply(tracelock_assist::listing(options.provider.as_ref(), options.allows_llm));
        }
        (true, "assistants/prepare") => false,
        (true, "assistants/run") => true,
        _ => return Err(Refusal::not_found("there is no such endpoint")),
    };
    let Run { asked, digest } = call.json()?;
    let opened = asked.worksheet.as_ref().map(|path| change::worksheet::open(&state, path)).transpose()?;
    let open = opened.iter().flat_map(|it| it.worksheet.entries()).filter(|entry| entry.owner() == OPEN);
    let open =
        open.map(|it| OpenCase { key: it.key(), counts_toward: it.counts_toward().into(), file: it.case.file.clone() });
    let context = Context {
        assessment: state.snapshot.assessment(),
        gaps: state.snapshot.gaps(),
        read_source: &|path| sources::read(options, path).ok(),
        open_cases: &open.collect::<Vec<_>>(),
    };
    if is_run && asked.workflow == COMPLETENESS {
        return reply(tracelock_assist::completeness(&context));
    }
    let why =
        if options.allows_llm { "no language model is configured" } else { "--no-llm has turned language models off" };
    let provider = options.provider.as_ref().ok_or_else(|| Refusal::new(StatusCode::FORBIDDEN, "no-llm", why))?;
    let prepared = tracelock_assist::prepare(provider, &context, &asked).map_err(Refusal::bad_request)?;
    if !is_run {
        return reply(prepared);
    }
    if digest.as_ref() != Some(&prepared.digest) {
        return Err(Refusal::conflict("stale-form", "this is not the request that was shown; look at it again"));
    }
    let said = tracelock_assist::send(provider, &prepared)
        .map_err(|why| Refusal::new(StatusCode::BAD_GATEWAY, "provider", why))?;
    reply(said.answer(&context, &asked))
}
