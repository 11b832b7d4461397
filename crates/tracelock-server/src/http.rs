//! From HTTP to calls of the editor, and back.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, Request};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};

use crate::access::Access;
use crate::api::{self, Call};
use crate::assets;
use crate::editor::Editor;
use crate::refusal::Refusal;

const LARGEST_BODY: usize = 64 << 20;
const LONGEST_WAIT: Duration = Duration::from_secs(25);
const JSON: &str = "application/json";
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub fn serve(listener: TcpListener, access: Access, editor: Arc<Editor>) -> io::Result<()> {
    let watched = editor.clone();
    std::thread::spawn(move || watch(&watched));
    let access = Arc::new(access);
    let handler = move |request| {
        let (access, editor) = (access.clone(), editor.clone());
        async move {
            let (status, (media, body)) = match answer(&access, editor, request).await {
                Ok(content) => (StatusCode::OK, content),
                Err(refusal) => (refusal.status, (JSON, serde_json::to_vec(&refusal).unwrap_or_default())),
            };
            let response: Response = (status, HEADERS, [("content-type", media)], body).into_response();
            response
        }
    };
    let router = axum::Router::new().fallback(handler).layer(DefaultBodyLimit::max(LARGEST_BODY));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await })
}

/// Looks at the disk while a page waits for news, for at most a twentieth of the time.
fn watch(editor: &Editor) {
    loop {
        let start = Instant::now();
        if editor.states.receiver_count() > 0 {
            editor.take_turn();
        }
        std::thread::sleep((start.elapsed() * 20).clamp(Duration::from_millis(300), Duration::from_secs(3)));
    }
}

async fn answer(access: &Access, editor: Arc<Editor>, request: Request) -> Result<(&'static str, Vec<u8>), Refusal> {
    let endpoint = request.uri().path().strip_prefix("/api/").map(String::from);
    access.check(request.method(), endpoint.is_some(), request.headers())?;
    let (is_post, is_get) = (request.method() == Method::POST, request.method() == Method::GET);
    let Some(endpoint) = endpoint.filter(|_| is_post || is_get) else {
        return assets::at(request.uri().path())
            .filter(|_| is_get)
            .ok_or_else(|| Refusal::not_found("there is no such page"));
    };
    let query = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes()).into_owned().collect();
    let author = request
        .headers()
        .get("x-rr-author")
        .map(|it| percent_encoding::percent_decode(it.as_bytes()).decode_utf8_lossy().into_owned());
    let body = Bytes::from_request(request, &()).await.map_err(Refusal::bad_request)?;
    let call = Call { is_post, endpoint, query, body, author: author.filter(|it| !it.trim().is_empty()) };
    if let Some(known) = call.query.get("after").filter(|_| call.endpoint == "state") {
        let mut states = editor.states.subscribe();
        _ = tokio::time::timeout(LONGEST_WAIT, states.wait_for(|state| state.revision.to_string() != *known)).await;
    }
    let answered = tokio::task::spawn_blocking(move || api::answer(&editor, &call)).await;
    let failed =
        |error| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "failed", format!("the request failed: {error}"));
    Ok((JSON, answered.map_err(failed)??))
}
