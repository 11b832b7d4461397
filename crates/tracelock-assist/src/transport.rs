//! One request, retried as the vendors' SDKs retry theirs.

use std::time::Duration;

use ureq::http::{HeaderMap, Response, StatusCode};
use ureq::{Agent, Error, Timeout};

use crate::Provider;
use crate::protocol::error_in;

const TIMEOUT: Duration = Duration::from_secs(600);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const RETRIES: u32 = 2;
/// A person is waiting, so a longer wait is reported instead.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const LONGEST_ERROR: usize = 600;

/// The body of the endpoint's successful reply.
pub(crate) fn post(provider: &Provider, body: &str) -> Result<String, String> {
    let agent = agent(provider);
    let mut retries = 0;
    loop {
        let (error, wait) = match attempt(&agent, provider, body) {
            Ok(reply) if reply.status().is_success() => return Ok(reply.into_body()),
            Ok(reply) => (describe(provider, &reply), should_retry(&reply).then(|| asked_wait(reply.headers()))),
            Err(Error::Timeout(Timeout::Global)) => {
                (format!("{} did not answer within {} seconds", provider.endpoint, TIMEOUT.as_secs()), None)
            }
            Err(error) => (format!("the request to {} failed: {error}", provider.endpoint), Some(None)),
        };
        match wait.map(|asked| asked.unwrap_or_else(|| backoff(retries))) {
            Some(wait) if wait > LONGEST_WAIT => {
                return Err(format!("{error}; try again in {} seconds", wait.as_secs()));
            }
            Some(wait) if retries < RETRIES => std::thread::sleep(wait),
            _ if retries > 0 => return Err(format!("{error}; tried {} times", retries + 1)),
            _ => return Err(error),
        }
        retries += 1;
    }
}

fn agent(provider: &Provider) -> Agent {
    let config = Agent::config_builder()
        .timeout_global(Some(TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .max_redirects(0)
        .http_status_as_error(false)
        .user_agent(concat!("tracelock/", env!("CARGO_PKG_VERSION")));
    // Text that is meant for a local model must not leave the machine through a proxy.
    if provider.is_local() { config.proxy(None) } else { config }.build().new_agent()
}

fn attempt(agent: &Agent, provider: &Provider, body: &str) -> Result<Response<String>, Error> {
    let mut request =
        agent.post(&provider.endpoint).content_type("application/json").header("accept", "application/json");
    for &(name, value) in provider.protocol.vendor().headers {
        request = request.header(name, value);
    }
    if let Some(key) = &provider.key {
        request = request.header("authorization", format!("Bearer {key}"));
    }
    let (head, mut body) = request.send(body)?.into_parts();
    Ok(Response::from_parts(head, String::from_utf8_lossy(&body.read_to_vec()?).into()))
}

fn describe(provider: &Provider, reply: &Response<String>) -> String {
    let (status, vendor) = (reply.status(), provider.protocol.vendor());
    let advice = match status {
        StatusCode::UNAUTHORIZED => format!("; check {}", vendor.key_variable),
        StatusCode::NOT_FOUND => format!("; check the model's name and {}", vendor.url_variable),
        _ if status.is_redirection() => {
            format!("; no redirect is followed, so put the final address in {}", vendor.url_variable)
        }
        _ => String::new(),
    };
    let message = error_in(reply.body());
    let colon = if message.is_empty() { "" } else { ": " };
    format!("{} answered {}{colon}{message}{advice}", provider.endpoint, status.as_u16())
}

/// An error on one line. One that holds a whole page loses its middle, and so keeps its advice.
pub(crate) fn brief(error: &str) -> String {
    let line: Vec<char> = error.split_whitespace().collect::<Vec<_>>().join(" ").chars().collect();
    match line.len() > LONGEST_ERROR {
        true => {
            line[..LONGEST_ERROR * 2 / 3].iter().chain(&['…']).chain(&line[line.len() - LONGEST_ERROR / 3..]).collect()
        }
        false => line.into_iter().collect(),
    }
}

fn should_retry(reply: &Response<String>) -> bool {
    match reply.headers().get("x-should-retry").map(|value| value.as_bytes()) {
        Some(b"true") => true,
        Some(b"false") => false,
        _ => matches!(reply.status().as_u16(), 408 | 409 | 429 | 500..),
    }
}

fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let text = |name| headers.get(name)?.to_str().ok();
    let number = |name| text(name)?.parse::<f64>().ok();
    let until_date = || {
        let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text("retry-after")?).ok()?;
        Some(date.duration_since(jiff::Timestamp::now()).as_secs_f64())
    };
    let seconds =
        number("retry-after-ms").map(|ms| ms / 1000.0).or_else(|| number("retry-after")).or_else(until_date)?;
    Duration::try_from_secs_f64(seconds).ok().filter(|wait| !wait.is_zero())
}

fn backoff(retries: u32) -> Duration {
    Duration::from_millis(500 << retries).mul_f64(1.0 - 0.25 * fastrand::f64())
}
