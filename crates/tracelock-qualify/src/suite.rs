//! Many scenarios, each held against the transcript that was reviewed for it.

use std::path::Path;

use rayon::prelude::*;
use tracelock_core::evidence::Status;
use tracelock_junit::{Case, Suite};

pub struct Trial {
    /// Such as `verdicts/table`.
    pub name: String,
    pub scenario: String,
    /// With the header that insta gives it.
    pub snapshot: String,
}

pub struct Outcome {
    pub name: String,
    /// What differs, if anything does.
    pub failure: Option<String>,
}

impl Trial {
    fn failure(&self, binary: &Path) -> Option<String> {
        let plain = |text: &str| text.replace("\r\n", "\n").trim_end().to_owned() + "\n";
        let snapshot = plain(&self.snapshot);
        let expected = snapshot.split_once("\n---\n").map_or("", |(_, transcript)| transcript);
        match crate::play(&self.scenario, binary).map(|transcript| plain(&transcript)) {
            Ok(transcript) if transcript == expected => None,
            Ok(transcript) => {
                let diff = similar::TextDiff::from_lines(expected, transcript.as_str());
                Some(format!("the output is another:\n{}", diff.unified_diff().header("expected", "actual")))
            }
            Err(error) => Some(error.to_string()),
        }
    }
}

pub fn run(trials: &[Trial], binary: &Path) -> Vec<Outcome> {
    let outcome = |trial: &Trial| Outcome { name: trial.name.clone(), failure: trial.failure(binary) };
    trials.par_iter().with_max_len(1).map(outcome).collect()
}

/// Each outcome is the case `suite:scenarios#NAME`.
pub fn junit(outcomes: &[Outcome]) -> String {
    let case = |Outcome { name, failure }: &Outcome| match failure {
        None => Case::new("", name, Status::Passed, ""),
        Some(why) => Case::new("", name, Status::Failed, why),
    };
    tracelock_junit::report(&[Suite { name: "scenarios".into(), cases: outcomes.iter().map(case).collect() }])
}
