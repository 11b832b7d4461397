use std::path::PathBuf;

use tracelock_project::{Request, ScanChoice};
use tracelock_report::terminal::safe;
use tracelock_server::{Options, Provider, Server};

use super::Context;
use crate::args::{AssessArgs, Flags, WithDocuments};
use crate::console;
use crate::exit::{Exit, Failure};

/// Browse and edit the model in a web browser
///
/// It listens only on this machine. Any other --host, and --allow-host, need a token, which is made if none is given.
#[derive(clap::Args)]
pub struct Serve {
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1")]
    host: String,

    /// 0 takes any that is free
    #[arg(long, default_value_t = 8080)]
    port: u16,

    /// Demand this token of every request
    #[arg(long, env = "TRACELOCK_TOKEN", hide_env_values = true)]
    token: Option<String>,

    /// Another name that browsers may reach the editor by; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,

    /// Who makes notes and commits, as "Name <email>" [default: git's user]
    #[arg(long)]
    author: Option<String>,

    /// The directory of the source code; nothing outside it is shown [default: this one]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,

    /// Do not look for annotations in the source code
    #[arg(long)]
    no_scan: bool,

    /// Leave out the assistants that use a language model
    #[arg(long)]
    no_llm: bool,

    /// The language model of the assistants; without one they are off [default: $RR_AGENT_MODEL]
    #[arg(long, value_name = "NAME")]
    agent_model: Option<String>,

    /// How hard that model is to think [default: $RR_AGENT_EFFORT]
    #[arg(long, value_name = "LEVEL")]
    agent_effort: Option<String>,

    #[command(flatten)]
    inputs: AssessArgs,
}

impl Serve {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let scan =
            (!self.no_scan).then(|| ScanChoice { root: self.root.clone(), is_unasked: true, ..ScanChoice::default() });
        let mut request = Request { model: context.model.clone(), scan, ..Request::default() };
        [&self.inputs as &dyn Flags, &WithDocuments].iter().try_for_each(|flags| flags.add_to(&mut request))?;
        let provider = || Provider::from_environment(self.agent_model.as_deref(), self.agent_effort.as_deref());
        let provider = if self.no_llm { None } else { provider().map_err(Failure::Usage)? };
        let server = Server::bind(Options {
            root: self.root.unwrap_or_else(|| context.root.clone()),
            workspace: context.root.clone(),
            request,
            host: self.host,
            port: self.port,
            token: self.token,
            allowed_hosts: self.allow_host,
            author: self.author,
            provider,
            allows_llm: !self.no_llm,
        })?;
        console::notes(|out| server.remarks().iter().try_for_each(|remark| writeln!(out, "{}", safe(remark))))?;
        console::data(|out| writeln!(out, "{}", server.url()))?;
        server.run()?;
        Ok(Exit::Done)
    }
}
