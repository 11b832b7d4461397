//! Where prompts go. Only the environment and flags say so: a project's files may come from a stranger's branch.

use std::net::IpAddr;

use serde::Serialize;
use ureq::http::Uri;

use crate::protocol::Protocol;

pub(crate) const SETUP: &str = "Before you start `tracelock serve`, name a model in RR_AGENT_MODEL and say where it \
    runs: ANTHROPIC_API_KEY for Anthropic, OPENAI_API_KEY for OpenAI, or OPENAI_BASE_URL for a compatible server, \
    such as http://localhost:11434/v1 for Ollama. If both vendors are set, choose with RR_AGENT_PROTOCOL=anthropic or \
    RR_AGENT_PROTOCOL=openai.";

/// It is not `Debug`, so that the key cannot reach a log.
#[derive(Clone, Serialize)]
pub struct Provider {
    pub(crate) protocol: Protocol,
    pub(crate) model: String,
    pub(crate) endpoint: String,
    #[serde(skip)]
    pub(crate) effort: Option<String>,
    #[serde(skip)]
    pub(crate) key: Option<String>,
}

impl Provider {
    /// `None` unless a model is named: a key alone may be meant for another program. The flags win over the variables.
    pub fn from_environment(model: Option<&str>, effort: Option<&str>) -> Result<Option<Self>, String> {
        Self::from_variables(model, effort, |name| std::env::var(name).ok())
    }

    fn from_variables(
        model: Option<&str>,
        effort: Option<&str>,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Result<Option<Self>, String> {
        let filled = |value: &str| Some(value.trim().to_owned()).filter(|value| !value.is_empty());
        let get = |name: &str| filled(&variable(name)?);
        let Some(model) = model.and_then(filled).or_else(|| get("RR_AGENT_MODEL")) else { return Ok(None) };
        let protocol = chosen_protocol(&get)?;
        let vendor = protocol.vendor();
        let effort = effort.and_then(filled).or_else(|| get("RR_AGENT_EFFORT"));
        if let Some(effort) = effort.as_deref().filter(|effort| !vendor.efforts.contains(effort)) {
            return Err(format!("the effort `{effort}` is unknown; use one of {}", vendor.efforts.join(", ")));
        }
        let key = get(vendor.key_variable);
        if key.as_ref().is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(format!("{} holds a space or a character that no key has; copy it again", vendor.key_variable));
        }
        let base = get(vendor.url_variable).unwrap_or_else(|| vendor.base_url.into());
        check_base(&base).map_err(|why| format!("{} {why}", vendor.url_variable))?;
        let endpoint = [base.trim_end_matches('/'), vendor.path].concat();
        Ok(Some(Self { protocol, model, endpoint, effort, key }))
    }

    pub(crate) fn without_key(&self, text: &str) -> String {
        self.key.as_ref().map_or_else(|| text.into(), |key| text.replace(key, "[key]"))
    }

    /// Whether the endpoint is on this machine.
    pub(crate) fn is_local(&self) -> bool {
        let is_loopback = |host: &str| host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|it| it.is_loopback());
        let is_local = |host: &str| host.eq_ignore_ascii_case("localhost") || is_loopback(host);
        self.endpoint.parse::<Uri>().is_ok_and(|uri| uri.host().is_some_and(is_local))
    }
}

fn chosen_protocol(get: &impl Fn(&str) -> Option<String>) -> Result<Protocol, String> {
    let is_set = |it: &Protocol| get(it.vendor().key_variable).or_else(|| get(it.vendor().url_variable)).is_some();
    match (get("RR_AGENT_PROTOCOL").as_deref(), is_set(&Protocol::Anthropic), is_set(&Protocol::OpenAi)) {
        (Some("anthropic"), true, _) | (None, true, false) => Ok(Protocol::Anthropic),
        (Some("openai"), _, true) | (None, false, true) => Ok(Protocol::OpenAi),
        (Some(name @ ("anthropic" | "openai")), ..) => {
            Err(format!("RR_AGENT_PROTOCOL is {name}; set {0}_API_KEY or {0}_BASE_URL too", name.to_uppercase()))
        }
        (Some(other), ..) => Err(format!("RR_AGENT_PROTOCOL is `{other}`; set it to anthropic or openai")),
        (None, true, true) => {
            Err("both Anthropic and OpenAI are configured; set RR_AGENT_PROTOCOL to anthropic or openai".into())
        }
        (None, false, false) => {
            Err("a model is named, but not where it runs; set ANTHROPIC_API_KEY, OPENAI_API_KEY or OPENAI_BASE_URL"
                .into())
        }
    }
}

/// The errors do not repeat the URL, which may hold a secret.
fn check_base(base: &str) -> Result<(), &'static str> {
    let is_web =
        |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.host().is_some_and(|it| !it.is_empty());
    let uri = base.parse::<Uri>().ok().filter(is_web).ok_or("is not a URL that starts with http:// or https://")?;
    match uri.authority().is_some_and(|it| it.as_str().contains('@')) || base.contains(['?', '#']) {
        true => Err("holds a user, a query or a fragment; remove it, and give a key in the API key's variable"),
        false => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The endpoint, `off`, or the error.
    fn outcome(variables: &str) -> String {
        let variable =
            |name: &str| variables.split(' ').find_map(|it| Some(it.strip_prefix(name)?.strip_prefix('=')?.into()));
        match Provider::from_variables(None, None, variable) {
            Ok(provider) => provider.map_or("off".into(), |provider| provider.endpoint),
            Err(error) => error,
        }
    }

    #[test]
    fn a_key_alone_turns_nothing_on() {
        assert_eq!(outcome("ANTHROPIC_API_KEY=secret OPENAI_API_KEY=secret RR_AGENT_MODEL="), "off");
    }

    #[test]
    fn the_variables_choose_one_endpoint_or_say_what_is_wrong() {
        for (variables, expected) in [
            ("ANTHROPIC_API_KEY=secret", "https://api.anthropic.com/v1/messages"),
            ("OPENAI_API_KEY=secret ANTHROPIC_API_KEY=", "https://api.openai.com/v1/chat/completions"),
            ("OPENAI_BASE_URL=http://model.test/v1/", "http://model.test/v1/chat/completions"),
            ("OPENAI_API_KEY=secret ANTHROPIC_API_KEY=secret RR_AGENT_PROTOCOL=openai", "https://api.openai.com/"),
            ("OPENAI_API_KEY=secret ANTHROPIC_API_KEY=secret", "both Anthropic and OpenAI"),
            ("OPENAI_API_KEY=secret RR_AGENT_PROTOCOL=anthropic", "set ANTHROPIC_API_KEY or ANTHROPIC_BASE_URL"),
            ("RR_AGENT_PROTOCOL=other", "set it to anthropic or openai"),
            ("", "not where it runs"),
            ("OPENAI_BASE_URL=model.test:8080", "OPENAI_BASE_URL is not a URL"),
            ("OPENAI_BASE_URL=http://me:secret@model.test", "holds a user"),
            ("OPENAI_BASE_URL=http://model.test?key=secret", "holds a user"),
            ("OPENAI_API_KEY=secret\nmore", "copy it again"),
            ("ANTHROPIC_API_KEY=secret RR_AGENT_EFFORT=minimal", "use one of low, medium"),
        ] {
            let outcome = outcome(&format!("RR_AGENT_MODEL=m {variables}"));
            assert!(outcome.contains(expected) && !outcome.contains("secret"), "{variables}: {outcome}");
        }
    }
}
