use tracelock_core::{glossary, suggest};
use tracelock_report::json;

use crate::console;
use crate::exit::{Exit, Failure};

/// Say what a finding, shortfall, gap or verdict means; without a code, list them
#[derive(clap::Args)]
pub struct Explain {
    /// Such as dangling-reference, missing-case or INCOMPLETE
    code: Option<String>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Explain {
    pub fn run(self) -> Result<Exit, Failure> {
        let terms = glossary::terms();
        let chosen = match self.code.as_deref().map(|code| code.trim_matches(['[', ']'])) {
            None => None,
            Some(code) => {
                Some(terms.iter().find(|term| term.code == code || term.aliases.contains(&code)).ok_or_else(|| {
                    let similar = suggest::closest(
                        code,
                        terms.iter().flat_map(|term| term.aliases.iter().copied().chain([term.code])),
                    );
                    let hint = similar.map_or("`tracelock explain` lists them".into(), |similar| {
                        format!("did you mean `{similar}`?")
                    });
                    Failure::Usage(format!("`{code}` is not a code; {hint}"))
                })?)
            }
        };
        console::data(|out| match chosen {
            Some(term) if self.json => json::write(out, term),
            Some(term) => out.write_all(term.page.as_bytes()),
            None if self.json => json::write(out, &terms),
            None => terms.iter().try_for_each(|term| {
                let aliases =
                    if term.aliases.is_empty() { String::new() } else { format!(" [{}]", term.aliases.join(", ")) };
                writeln!(out, "{:31} {}{aliases}", term.code, term.summary)
            }),
        })?;
        Ok(Exit::Done)
    }
}
