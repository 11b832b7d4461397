use clap::CommandFactory;
use clap_complete::Shell;

use crate::console;
use crate::exit::{Exit, Failure};

/// Print a script that completes commands and flags in a shell
///
/// For bash, add this to ~/.bashrc: source <(tracelock completions bash)
#[derive(clap::Args)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<Exit, Failure> {
        // The generator panics if it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "tracelock", &mut script);
        console::data(|out| out.write_all(&script)).map(|()| Exit::Done)
    }
}
