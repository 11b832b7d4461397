//! The web editor: the report's page, read live, and checked changes to the model.
//!
//! The API under `/api/` is made for the scripts in `web/`, and changes with them.

mod access;
mod api;
mod assets;
mod assistants;
mod change;
mod editor;
mod forms;
mod http;
mod refusal;
mod snapshot;
mod sources;
mod versions;

use std::io;
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::Arc;

use access::Access;
use editor::Editor;
pub use tracelock_assist::Provider;
use tracelock_project::{Error, Request};

pub struct Options {
    /// The directory that paths are shown relative to.
    pub workspace: PathBuf,
    pub request: Request,
    /// The code viewer shows nothing outside it.
    pub root: PathBuf,
    pub host: String,
    pub port: u16,
    pub token: Option<String>,
    pub allowed_hosts: Vec<String>,
    pub author: Option<String>,
    /// The language model of the assistants, if one is configured.
    pub provider: Option<Provider>,
    pub allows_llm: bool,
}

pub struct Server {
    listener: TcpListener,
    access: Access,
    editor: Editor,
}

impl Server {
    /// Reads the project and takes the port.
    pub fn bind(options: Options) -> Result<Self, Error> {
        let (host, port) = (options.host.trim_matches(['[', ']']), options.port);
        let refuse = |error: io::Error| {
            Error::Usage(format!("cannot listen on {host}, port {port}: {error}; choose another --host or --port"))
        };
        let listener = TcpListener::bind((host, port)).map_err(refuse)?;
        let access = Access::new(&options, listener.local_addr().map_err(refuse)?).map_err(Error::Usage)?;
        Ok(Self { listener, access, editor: Editor::open(options)? })
    }

    /// With the token, if one is needed.
    pub fn url(&self) -> String {
        self.access.url()
    }

    /// What was read, and what is wrong with it.
    pub fn remarks(&self) -> Vec<String> {
        self.editor.remarks()
    }

    pub fn run(self) -> io::Result<()> {
        http::serve(self.listener, self.access, Arc::new(self.editor))
    }
}
