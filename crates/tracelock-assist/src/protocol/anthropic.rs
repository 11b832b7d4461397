//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::{CUT_OFF, Vendor, refused, stopped};

pub const VENDOR: Vendor = Vendor {
    key_variable: "ANTHROPIC_API_KEY",
    url_variable: "ANTHROPIC_BASE_URL",
    base_url: "https://api.anthropic.com",
    path: "/v1/messages",
    headers: &[("anthropic-version", "2026-10-21")],
    efforts: &["low", "medium", "high", "xhigh", "max"],
};

/// It includes the model's thinking. The SDK allows up to 21,333 without streaming.
const MAX_TOKENS: u32 = 16_000;

pub fn request(model: &str, effort: Option<&str>, system: &str, prompt: &str) -> Value {
    let messages = json!([{"role": "user", "content": prompt}]);
    let mut body = json!({"model": model, "max_tokens": MAX_TOKENS, "system": system, "messages": messages});
    if let Some(effort) = effort {
        body["output_config"] = json!({"effort": effort});
    }
    body
}

/// `None` if `reply` is not a message.
pub fn text_of(reply: &Value) -> Option<Result<String, String>> {
    let texts = reply["content"].as_array()?.iter().filter(|block| block["type"] == "text");
    Some(match reply["stop_reason"].as_str() {
        Some("end_turn" | "stop_sequence") | None => Ok(texts.filter_map(|block| block["text"].as_str()).collect()),
        Some("max_tokens" | "model_context_window_exceeded") => Err(CUT_OFF.into()),
        Some("refusal") => Err(refused(reply["stop_details"]["explanation"].as_str())),
        Some(other) => Err(stopped(other)),
    })
}
