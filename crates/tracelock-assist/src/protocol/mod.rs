//! The two ways to talk to a model.

mod anthropic;
mod openai;

use serde::Serialize;
use serde_json::Value;

const CUT_OFF: &str = "the model's reply was cut off; lower the effort, or use a model with a larger context";

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    Anthropic,
    OpenAi,
}

/// What a protocol's SDK fixes.
pub(crate) struct Vendor {
    pub key_variable: &'static str,
    pub url_variable: &'static str,
    pub base_url: &'static str,
    pub path: &'static str,
    pub headers: &'static [(&'static str, &'static str)],
    pub efforts: &'static [&'static str],
}

impl Protocol {
    pub fn vendor(self) -> &'static Vendor {
        match self {
            Self::Anthropic => &anthropic::VENDOR,
            Self::OpenAi => &openai::VENDOR,
        }
    }

    pub fn request(self, model: &str, effort: Option<&str>, system: &str, prompt: &str) -> Value {
        match self {
            Self::Anthropic => anthropic::request(model, effort, system, prompt),
            Self::OpenAi => openai::request(model, effort, system, prompt),
        }
    }

    /// What the model wrote, if it finished.
    pub fn text_of(self, body: &str) -> Result<String, String> {
        let reply = serde_json::from_str(body).unwrap_or_default();
        let text = match self {
            Self::Anthropic => anthropic::text_of(&reply),
            Self::OpenAi => openai::text_of(&reply),
        };
        text.unwrap_or_else(|| {
            Err(format!(
                "the endpoint's reply is not a model's; check {}. It sent: {}",
                self.vendor().url_variable,
                error_in(body)
            ))
        })
    }
}

/// The message in an error's body. Both vendors nest it in `error`; compatible servers do not all.
pub(crate) fn error_in(body: &str) -> String {
    let reply: Value = serde_json::from_str(body).unwrap_or_default();
    let error = reply.get("error").unwrap_or(&reply);
    match (error["message"].as_str().or(error.as_str()), error["type"].as_str()) {
        (Some(message), Some(kind)) => format!("{message} ({kind})"),
        (message, _) => message.unwrap_or(body).into(),
    }
}

fn refused(why: Option<&str>) -> String {
    format!("the model refused to answer{}", why.map(|why| format!(": {why}")).unwrap_or_default())
}

fn stopped(reason: &str) -> String {
    format!("the model stopped without finishing its reply ({reason}); try again")
}
