//! OpenAI's chat completions, which local servers speak too.

use serde_json::{Value, json};

use super::{CUT_OFF, Vendor, refused, stopped};

pub const VENDOR: Vendor = Vendor {
    key_variable: "OPENAI_API_KEY",
    url_variable: "OPENAI_BASE_URL",
    base_url: "https://api.openai.com/v1",
    path: "/chat/completions",
    headers: &[],
    efforts: &["none", "minimal", "low", "medium", "high", "xhigh", "max"],
};

/// It sets no limit on tokens: servers differ in the parameter's name, and one may refuse more than its context holds.
pub fn request(model: &str, effort: Option<&str>, system: &str, prompt: &str) -> Value {
    let messages = json!([{"role": "system", "content": system}, {"role": "user", "content": prompt}]);
    let mut body = json!({"model": model, "messages": messages, "response_format": {"type": "json_object"}});
    if let Some(effort) = effort {
        body["reasoning_effort"] = effort.into();
    }
    body
}

/// `None` if `reply` is not a completion.
pub fn text_of(reply: &Value) -> Option<Result<String, String>> {
    let choice = &reply["choices"][0];
    let message = choice.get("message")?;
    let refusal = message["refusal"].as_str().filter(|why| !why.is_empty());
    Some(match (choice["finish_reason"].as_str(), refusal) {
        (Some("content_filter"), _) | (_, Some(_)) => Err(refused(refusal)),
        (Some("stop") | None, _) => Ok(message["content"].as_str().unwrap_or_default().into()),
        (Some("length"), _) => Err(CUT_OFF.into()),
        (Some(other), _) => Err(stopped(other)),
    })
}
