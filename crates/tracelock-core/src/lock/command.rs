use crate::text::shell_word;

/// Spells the commands that mend a lock, with the flags that the user's own command needed.
#[derive(Clone, Debug, Default)]
pub struct LockCommand {
    /// The arguments that name the model and the lock.
    pub project: Vec<String>,
    /// The arguments that name the evidence.
    pub evidence: Vec<String>,
    /// Where a lock could go, if the project names none.
    pub proposed_path: Option<String>,
}

impl LockCommand {
    /// The command that locks the current evidence.
    pub fn relock(&self, more: &[&str]) -> String {
        self.spell(self.evidence.iter().map(String::as_str).chain(more.iter().copied()))
    }

    /// A command that edits the lock without evidence.
    pub fn edit(&self, more: &[&str]) -> String {
        self.spell(more.iter().copied())
    }

    /// What to do in a project whose sets are not locked yet.
    pub fn first_lock(&self) -> String {
        match &self.proposed_path {
            None => format!("run {}", self.relock(&[])),
            Some(path) => format!(
                "run {}, and name that file in `config.sets_lock` or with --sets-lock",
                self.relock(&["--sets-lock", path])
            ),
        }
    }

    fn spell<'a>(&'a self, more: impl Iterator<Item = &'a str>) -> String {
        let words = self.project.iter().map(String::as_str).chain(more);
        format!(
            "`tracelock sets lock --write{}`",
            words.map(|word| format!(" {}", shell_word(word))).collect::<String>()
        )
    }
}
