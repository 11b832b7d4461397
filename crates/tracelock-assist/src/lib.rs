//! The editor's assistants: a completeness check, and six workflows that ask a language model.
//!
//! They only propose. This crate writes nothing, reads files only through [`Context::read_source`], and uses the
//! network only in [`send`].

mod answer;
mod completeness;
mod excerpts;
mod prompt;
mod protocol;
mod provider;
mod reply;
mod transport;
mod vetting;
mod wording;
mod workflows;

pub use answer::{Answer, Assignment, Creation, Note, Proposal, Severity};
pub use completeness::completeness;
pub use provider::Provider;
pub use reply::Reply;
use serde::{Deserialize, Serialize};
use tracelock_core::Assessment;
use tracelock_core::gaps::Gap;
pub use workflows::{COMPLETENESS, Listing, listing};

/// What the user asked for.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Asked {
    pub workflow: String,
    pub entity: Option<String>,
    pub question: Option<String>,
    pub worksheet: Option<String>,
}

/// The project, as far as an assistant may see it.
pub struct Context<'a> {
    pub assessment: &'a Assessment<'a>,
    pub gaps: &'a [Gap<'a>],
    /// The only way to a file. Paths are as annotations and results give them, and must not be trusted.
    pub read_source: &'a dyn Fn(&str) -> Option<String>,
    /// The undecided cases of the worksheet that was asked for.
    pub open_cases: &'a [OpenCase],
}

#[derive(Clone, Debug)]
pub struct OpenCase {
    pub key: String,
    pub counts_toward: Vec<String>,
    pub file: Option<String>,
}

/// Exactly what [`send`] will send, but for the key.
#[derive(Clone, Debug, Serialize)]
pub struct Prepared {
    pub endpoint: String,
    pub model: String,
    pub system: String,
    pub prompt: String,
    /// The request's JSON, which holds the three fields above.
    pub body: serde_json::Value,
    /// Of the endpoint and the body.
    pub digest: String,
}

pub fn prepare(provider: &Provider, context: &Context, asked: &Asked) -> Result<Prepared, String> {
    let (system, prompt) = workflows::named(&asked.workflow)?.prompts(context, asked)?;
    let body = provider.protocol.request(&provider.model, provider.effort.as_deref(), &system, &prompt);
    let digest = blake3::hash(format!("{}\n{body}", provider.endpoint).as_bytes()).to_string();
    Ok(Prepared { endpoint: provider.endpoint.clone(), model: provider.model.clone(), system, prompt, body, digest })
}

/// Blocks until the model has answered, which may take minutes.
pub fn send(provider: &Provider, prepared: &Prepared) -> Result<Reply, String> {
    // Some endpoints repeat the key in their errors.
    transport::post(provider, &prepared.body.to_string())
        .and_then(|body| provider.protocol.text_of(&body))
        .and_then(|text| Reply::parse(&text))
        .map_err(|error| transport::brief(&provider.without_key(&error)))
}
