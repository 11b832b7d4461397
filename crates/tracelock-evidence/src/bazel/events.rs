//! The file that `bazel test --build_event_json_file` writes. It says which results are of that run at all.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use tracelock_core::evidence::{Batch, INCOMPLETE, Report, ReportFile, Slot, UNREADABLE};
use tracelock_core::{Text, label};

use super::{EXIT_STATUS, run_error};
use crate::error::ReadError;
use crate::json;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    id: Id,
    configured: Option<Configured>,
    completed: Option<Completed>,
    aborted: Option<Aborted>,
    test_result: Option<Outcome>,
    test_summary: Option<Outcome>,
    #[serde(default)]
    last_message: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Id {
    target_configured: Option<Subject>,
    target_completed: Option<Subject>,
    test_result: Option<Subject>,
    test_summary: Option<Subject>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Subject {
    label: String,
    aspect: Option<IgnoredAny>,
    shard: u32,
    run: u32,
    attempt: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Configured {
    test_size: Option<Text>,
}

#[derive(Deserialize)]
struct Completed {
    #[serde(default)]
    success: bool,
}

#[derive(Deserialize)]
struct Aborted {
    #[serde(default)]
    reason: Text,
}

#[derive(Deserialize)]
struct Outcome {
    #[serde(default, alias = "overallStatus")]
    status: Text,
}

/// What became of one target.
#[derive(Default)]
struct Target {
    /// The events file that tells of it.
    source: String,
    is_test: bool,
    failed_to_build: bool,
    /// By shard and run: the last attempt, and its status.
    executions: BTreeMap<(u32, u32), (u32, Text)>,
    summary: Option<Text>,
}

#[derive(Default)]
pub struct BuildEvents {
    targets: BTreeMap<Text, Target>,
    /// Each file that could not be read, and why.
    unreadable: Vec<(String, String)>,
}

impl BuildEvents {
    /// Adds a file. What it says of a target replaces what an earlier one did.
    pub fn read(&mut self, path: &Path, shown: &str) {
        match read_targets(path) {
            Ok(targets) => {
                let tests = targets.into_iter().filter(|(_, target)| target.is_test);
                self.targets.extend(tests.map(|(label, target)| (label, Target { source: shown.into(), ..target })));
            }
            Err(error) => self.unreadable.push((shown.into(), error.describe(shown))),
        }
    }

    /// Empties the reports in testlogs trees that are left over from other runs, and adds what only Bazel knows.
    pub fn apply(self, reports: &mut Vec<Report>) {
        if !self.unreadable.is_empty() {
            let report = |(file, why): (String, String)| {
                own_report(&file, label::pseudo(label::SUITE, "build-events"), UNREADABLE, &why)
            };
            return reports.extend(self.unreadable.into_iter().map(report));
        }
        let mut current: BTreeMap<&Text, Vec<&mut Report>> = BTreeMap::new();
        for report in reports.iter_mut() {
            let Some(label) = report.file.slot.target.clone() else { continue };
            match self.targets.get_key_value(&label).filter(|(_, target)| target.has_written(&report.file.slot)) {
                Some((label, _)) => current.entry(label).or_default().push(report),
                None => {
                    (report.batches, report.file.superseded) = (Vec::new(), true);
                    report.file.remarks.push(format!(
                        "{}: it is left over from an earlier run, and counts for nothing",
                        report.file.path
                    ));
                }
            }
        }
        let mut added = Vec::new();
        for (label, target) in &self.targets {
            let problem = target.judge(current.remove(label).unwrap_or_default());
            added.extend(problem.map(|(path, why)| own_report(&target.source, label.clone(), path, &why)));
        }
        reports.append(&mut added);
    }
}

impl Target {
    /// The number of shards and of runs, where there are directories for them.
    fn layout(&self) -> [Option<u32>; 2] {
        let most = |part: fn(&(u32, u32)) -> u32| self.executions.keys().map(part).max().filter(|&count| count > 1);
        [most(|key| key.0), most(|key| key.1)]
    }

    fn execution(&self, slot: &Slot) -> Option<&(u32, Text)> {
        let [shard, run] = [slot.shard, slot.run].map(|part| part.map_or(1, |(index, _)| index));
        let layout = [slot.shard, slot.run].map(|part| part.map(|(_, count)| count).filter(|&count| count > 1));
        self.executions.get(&(shard, run)).filter(|_| layout == self.layout())
    }

    fn has_written(&self, slot: &Slot) -> bool {
        self.execution(slot).is_some_and(|(last, _)| slot.attempt.is_none_or(|attempt| attempt < *last))
    }

    /// Puts Bazel's verdicts on the target's `reports`, and returns what none of them can be made to show.
    fn judge(&self, mut reports: Vec<&mut Report>) -> Option<(&'static str, String)> {
        let with_attempts: Vec<_> =
            reports.iter().filter(|r| r.file.slot.attempt.is_some()).map(|r| r.file.slot.job.clone()).collect();
        for report in reports
            .iter_mut()
            .filter(|report| report.file.slot.attempt.is_none() && report.file.path.ends_with("/test.xml"))
        {
            let Some((attempt, status)) = self.execution(&report.file.slot) else { continue };
            if !matches!(status.as_str(), "PASSED" | "FLAKY") {
                super::fail(report, &format!("Bazel's status for the test is {status}"), status == "TIMEOUT");
            } else if *attempt > 1 && !with_attempts.contains(&report.file.slot.job) {
                super::mark_flaky(report);
            }
        }
        let is_shown = reports.iter().any(|report| report.file.slot.attempt.is_none() && super::shows_failure(report));
        match self.summary.as_deref() {
            _ if self.failed_to_build => Some((EXIT_STATUS, "Bazel failed to build the test".into())),
            Some("PASSED" | "FLAKY") => None,
            Some(_) if is_shown => None,
            None | Some("NO_STATUS" | "") if self.executions.is_empty() => None,
            None | Some("NO_STATUS" | "") => Some((INCOMPLETE, "Bazel did not run the test to its end".into())),
            Some(status) => Some((EXIT_STATUS, format!("Bazel's status for the test is {status}"))),
        }
    }
}

fn badness(status: &str) -> usize {
    let harmless = ["", "NO_STATUS", "PASSED", "FLAKY"];
    harmless.iter().position(|known| *known == status).unwrap_or(harmless.len())
}

fn own_report(file: &str, target: Text, path: &str, message: &str) -> Report {
    let file = ReportFile { path: file.into(), is_about_others: true, ..ReportFile::default() };
    Report { file, batches: vec![Batch { target, scoped: vec![run_error(path, message)], ..Batch::default() }] }
}

fn read_targets(path: &Path) -> Result<BTreeMap<Text, Target>, ReadError> {
    let bytes = BufReader::new(json::shortened(File::open(path)?));
    let (mut targets, mut is_finished) = (BTreeMap::<Text, Target>::new(), false);
    for event in serde_json::Deserializer::from_reader(bytes).into_iter::<Event>() {
        let Event { id, configured, completed, aborted, test_result, test_summary, last_message } =
            event.map_err(|error| json::explain(&error, "Bazel's build event JSON"))?;
        is_finished |= last_message;
        let is_about_build = id.target_completed.is_some() || id.target_configured.is_some();
        let subject =
            [id.target_configured, id.target_completed, id.test_result, id.test_summary].into_iter().flatten().next();
        let Some(subject) = subject.filter(|subject| subject.aspect.is_none()) else { continue };
        // Its directory does not tell which slashes of a target are part of its name, so none is taken to be.
        let as_in_tree = subject.label.rsplit_once(':').and_then(|(package, name)| {
            let (folders, name) = name.rsplit_once('/')?;
            Some(format!("{package}{}{folders}:{name}", if package.ends_with("//") { "" } else { "/" }))
        });
        let Ok(label) = label::canonical(as_in_tree.as_ref().unwrap_or(&subject.label), "") else { continue };
        let target = targets.entry(label).or_default();
        target.is_test |= !is_about_build
            || configured.and_then(|configured| configured.test_size).is_some_and(|size| size != "UNKNOWN");
        // Of a target that fails this early, Bazel does not say whether it is a test.
        let failed_early =
            aborted.as_ref().is_some_and(|it| matches!(&*it.reason, "ANALYSIS_FAILURE" | "LOADING_FAILURE"));
        target.is_test |= failed_early;
        target.failed_to_build |= failed_early || completed.is_some_and(|completed| !completed.success);
        if let Some(Outcome { status }) = test_result.filter(|_| aborted.is_none()) {
            let last = target.executions.entry((subject.shard.max(1), subject.run.max(1))).or_default();
            if (subject.attempt, badness(&status)) >= (last.0, badness(&last.1)) {
                *last = (subject.attempt, status);
            }
        }
        // A target has a summary for each configuration that it is built in.
        target.summary =
            target.summary.take().into_iter().chain(test_summary.map(|it| it.status)).max_by_key(|it| badness(it));
    }
    match is_finished {
        true => Ok(targets),
        false => Err(ReadError::new("the build events are cut off: they end before Bazel's last message")),
    }
}
