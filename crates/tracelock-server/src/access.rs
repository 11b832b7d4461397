//! Who may talk to the editor. Any web page can send requests to a port on the user's machine.

use std::net::SocketAddr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, Method, StatusCode};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::Options;
use crate::refusal::Refusal;

pub struct Access {
    address: SocketAddr,
    token: Option<String>,
    /// In lower case, without a port.
    hosts: Vec<String>,
}

fn host_of(authority: &str) -> Option<String> {
    let authority = authority.parse::<Authority>().ok().filter(|it| !it.as_str().contains('@'))?;
    Some(authority.host().trim_matches(['[', ']']).to_lowercase())
}

impl Access {
    pub fn new(options: &Options, address: SocketAddr) -> Result<Self, String> {
        let token = match &options.token {
            Some(token) if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) => {
                return Err("--token must be ASCII, without spaces, and not empty".into());
            }
            // Another name means a proxy or a tunnel, through which others can come.
            None if !address.ip().is_loopback() || !options.allowed_hosts.is_empty() => {
                let mut secret = [0; 32];
                getrandom::fill(&mut secret).map_err(|error| format!("cannot make a token: {error}; pass --token"))?;
                Some(blake3::Hash::from(secret).to_string())
            }
            given => given.clone(),
        };
        let own = [options.host.to_lowercase(), address.ip().to_string()]
            .into_iter()
            .filter(|_| !address.ip().is_unspecified());
        let mut hosts: Vec<_> = ["localhost", "127.0.0.1", "::1"].map(String::from).into_iter().chain(own).collect();
        for name in &options.allowed_hosts {
            hosts.push(host_of(name).ok_or_else(|| format!("--allow-host `{name}` is not the name of a host"))?);
        }
        Ok(Self { address, token, hosts })
    }

    pub fn url(&self) -> String {
        let token = self.token.as_ref().map(|it| format!("#token={}", utf8_percent_encode(it, NON_ALPHANUMERIC)));
        let place = if self.address.ip().is_unspecified() {
            format!("localhost:{}", self.address.port())
        } else {
            self.address.to_string()
        };
        format!("http://{place}/{}", token.unwrap_or_default())
    }

    pub fn check(&self, method: &Method, is_api: bool, headers: &HeaderMap) -> Result<(), Refusal> {
        let header = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or("?"));
        let refuse = |code, why: &str| Err(Refusal::new(StatusCode::FORBIDDEN, code, why));
        let host = header("host").unwrap_or_default();
        // A name that someone else's DNS points at this machine must get nothing.
        if !host_of(host).is_some_and(|host| self.hosts.contains(&host)) {
            return refuse("host", "this host name is not allowed; pass it to --allow-host");
        }
        if !is_api {
            return Ok(());
        }
        let is_own = |origin: &str| origin.split_once("://").is_some_and(|(_, it)| it.eq_ignore_ascii_case(host));
        if !header("origin").is_none_or(is_own)
            || !matches!(header("sec-fetch-site"), None | Some("same-origin" | "none"))
        {
            return refuse("cross-site", "requests from other sites are refused");
        }
        if method != Method::GET && header("x-rr-request") != Some("1") {
            return refuse("cross-site", "a change needs the header X-RR-Request: 1");
        }
        let given = header("authorization").and_then(|it| it.strip_prefix("Bearer ")).unwrap_or_default();
        // Hashes compare in constant time.
        match self.token.as_ref().is_none_or(|token| blake3::hash(token.as_bytes()) == blake3::hash(given.as_bytes())) {
            true => Ok(()),
            false => Err(Refusal::new(
                StatusCode::UNAUTHORIZED,
                "token",
                "open the address that `tracelock serve` printed, with its token",
            )),
        }
    }
}
