use std::path::PathBuf;

use clap::ValueEnum;
use tracelock_core::Assessment;
use tracelock_core::gaps::Gap;
use tracelock_core::gate::Gate;
use tracelock_core::model::Kind;
use tracelock_core::text::{counted, listed};
use tracelock_core::verdict::Verdict;
use tracelock_project::{Loaded, Need};
use tracelock_report::page::{self, Page};
use tracelock_report::terminal::{self, BAD, WARN, safe};
use tracelock_report::{json, lobster, markdown};

use super::{Context, keep, note_reading};
use crate::args::{AssessArgs, InputFormatArgs, ScanArgs, WithDocuments};
use crate::console;
use crate::exit::{Exit, Failure};

/// Show every verdict and gap, on the terminal or as HTML, JSON or Markdown
///
/// A report exits 0 whatever the verdicts, unless --fail-on says otherwise. For CI, use `gate`.
#[derive(clap::Args)]
pub struct Report {
    /// Exit 1 on this or worse
    #[arg(long, value_enum, default_value = "none")]
    fail_on: FailOn,

    /// What to do about a requirement that has expensive tests but no cheap one
    #[arg(long, value_enum, default_value = "warn")]
    pyramid_policy: PyramidPolicy,

    /// Whether a quarantined case makes the command exit 3
    #[arg(long, value_enum, default_value = "fail")]
    on_attribution_error: OnAttributionError,

    #[command(flatten)]
    outputs: Outputs,

    #[command(flatten)]
    inputs: AssessArgs,

    #[command(flatten)]
    format: InputFormatArgs,

    #[command(flatten)]
    scan: ScanArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
enum FailOn {
    None,
    /// An entity is FAILED or INVALID
    Failed,
    /// A requirement is UNVERIFIED or INCOMPLETE
    Unverified,
    /// There is any gap
    Gaps,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum PyramidPolicy {
    Off,
    Warn,
    Error,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum OnAttributionError {
    Fail,
    Warn,
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Reports")]
pub struct Outputs {
    /// Write the JSON report; `-` is standard output
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-")]
    json: Option<PathBuf>,

    /// Write the Markdown report; `-` is standard output
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-")]
    md: Option<PathBuf>,

    /// Write the HTML report, one file that works offline; `-` is standard output
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-")]
    html: Option<PathBuf>,

    /// Where the HTML report's links to source code lead, such as 'https://host/repo/blob/COMMIT/{path}#L{line}'
    #[arg(long, value_name = "URL", value_parser = source_url)]
    source_url: Option<String>,

    /// The view that the HTML report opens on, if not the overview
    #[arg(long, value_name = "VIEW", value_parser = ["unit-tests", "coverage"])]
    open_on: Option<String>,

    /// Write the report that the extension calls for: .html, .json, .md or .lobster; may be repeated
    ///
    /// X.lobster gets the requirements, and X.tests.lobster the tests.
    #[arg(long, value_name = "PATH")]
    out: Vec<PathBuf>,

    /// Write the gaps that can be worked on in this lane, as JSON
    #[arg(long, value_name = "PATH")]
    queue_out: Option<PathBuf>,

    /// The report's title [default: the project's name]
    #[arg(long)]
    title: Option<String>,
}

fn source_url(text: &str) -> Result<String, &'static str> {
    let is_web = ["https://", "http://"].iter().any(|scheme| text.starts_with(scheme)) || !text.contains(':');
    if is_web && text.contains("{path}") {
        Ok(text.into())
    } else {
        Err("write an http(s) or a relative address with {path} in it")
    }
}

#[derive(Clone, Copy)]
enum Rendering {
    Html,
    Json,
    Markdown,
    Queue,
    LobsterRequirements,
    LobsterTests,
}

pub struct Planned<'o> {
    files: Vec<(PathBuf, Rendering)>,
    outputs: &'o Outputs,
}

impl Outputs {
    /// The reports that the extensions of `paths` call for.
    pub fn to<const N: usize>(paths: [&str; N]) -> Self {
        Self { out: paths.map(PathBuf::from).into(), ..Self::default() }
    }

    /// Checked before any work is done.
    pub fn planned(&self) -> Result<Planned<'_>, Failure> {
        let named = [
            (&self.html, Rendering::Html),
            (&self.json, Rendering::Json),
            (&self.md, Rendering::Markdown),
            (&self.queue_out, Rendering::Queue),
        ];
        let mut files: Vec<_> =
            named.into_iter().filter_map(|(path, rendering)| Some((path.clone()?, rendering))).collect();
        for path in &self.out {
            let rendering =
                match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
                    Some("html" | "htm") => Rendering::Html,
                    Some("json") => Rendering::Json,
                    Some("md" | "markdown") => Rendering::Markdown,
                    Some("lobster") => {
                        files.push((path.with_extension("tests.lobster"), Rendering::LobsterTests));
                        Rendering::LobsterRequirements
                    }
                    _ => {
                        return Err(Failure::Usage(format!(
                            "--out {} must end in .html, .json, .md or .lobster",
                            path.display()
                        )));
                    }
                };
            files.push((path.clone(), rendering));
        }
        console::distinct_outputs(files.iter().map(|(path, _)| path))?;
        Ok(Planned { files, outputs: self })
    }
}

impl Planned<'_> {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn use_standard_output(&self) -> bool {
        self.files.iter().any(|(path, _)| console::is_standard_output(path))
    }

    /// `gate` is asked only for a report that opens on its outcome.
    pub fn write<'a>(
        &self,
        loaded: &'a Loaded,
        assessment: &Assessment,
        gaps: &'a [Gap],
        gate: impl Fn() -> &'a Gate<'a>,
    ) -> Result<(), Failure> {
        let title = tracelock_report::title(assessment.model, self.outputs.title.as_deref());
        if self.is_empty() {
            return console::text(|out| terminal::write_report(out, assessment, gaps, &title));
        }
        self.files.iter().try_for_each(|(path, rendering)| {
            console::data_to(path, |out| match rendering {
                Rendering::Html => {
                    let (source_url, hidden_paths) = (self.outputs.source_url.clone(), loaded.machine_paths.clone());
                    let settings = page::Settings { title: title.clone(), source_url, hidden_paths };
                    page::html::write(
                        out,
                        &Page::new(gate(), &loaded.findings, gaps, &settings),
                        self.outputs.open_on.as_deref().unwrap_or_default(),
                    )
                }
                Rendering::Json => json::write_report(out, assessment, gaps, &title),
                Rendering::Markdown => markdown::write(out, assessment, gaps, &title),
                Rendering::LobsterRequirements => lobster::write_requirements(out, assessment),
                Rendering::LobsterTests => lobster::write_tests(out, assessment),
                Rendering::Queue => json::write(out, &json::queue(gaps)),
            })
        })
    }
}

impl Report {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let outputs = self.outputs.planned()?;
        let loaded = context.load(&[&self.inputs, &self.format, &self.scan, &WithDocuments], Need::EvidenceIfAny)?;
        loaded.require_valid_lock()?;
        let assessment = keep(loaded.assess());
        let gaps = keep(assessment.gaps());
        outputs.write(loaded, assessment, gaps, || {
            keep(Gate::new(assessment, &loaded.findings, !self.inputs.lock.no_lock))
        })?;

        let quarantined = assessment.attribution.quarantined().count();
        let stops_on_quarantine = self.on_attribution_error == OnAttributionError::Fail;
        let pyramid = listed(assessment.pyramid_violations().map(|id| &loaded.model[id].id));
        let stops_on_pyramid = self.pyramid_policy == PyramidPolicy::Error;
        let trips = self.trips(assessment, gaps);
        note_reading(loaded, &assessment.issues)?;
        console::notes(|out| {
            let mut note = |is_error: bool, text: String| {
                let (style, severity) = if is_error { (BAD, "error") } else { (WARN, "warning") };
                writeln!(out, "{style}{severity}{style:#}: {}", safe(&text))
            };
            for (decided, code) in assessment.attribution.quarantined().take(console::FINDINGS_SHOWN) {
                let (why, fix) = assessment.attribution.explain_quarantine(decided.id);
                note(
                    stops_on_quarantine,
                    format!("[{code}] {} is quarantined: {why}; {fix}", loaded.evidence.key(decided.case)),
                )?;
            }
            if quarantined > console::FINDINGS_SHOWN {
                note(stops_on_quarantine, format!("{} quarantined in all", counted(quarantined, "case")))?;
            }
            if !pyramid.is_empty() && self.pyramid_policy != PyramidPolicy::Off {
                note(stops_on_pyramid, format!("[pyramid] these have no pass at a cheap level: {pyramid}"))?;
            }
            trips.into_iter().try_for_each(|why| note(true, format!("--fail-on: {why}")))?;
            writeln!(out, "{}", terminal::summary_line(assessment, gaps.len()))
        })?;

        if quarantined > 0 && stops_on_quarantine {
            return Ok(Exit::Quarantined);
        }
        let has_error = assessment.issues.iter().any(|issue| issue.is_error());
        Ok(Exit::failed_if(has_error || (stops_on_pyramid && !pyramid.is_empty()) || trips.is_some()))
    }

    fn trips(&self, assessment: &Assessment, gaps: &[Gap]) -> Option<&'static str> {
        let verdicts = || assessment.model.shown().map(|(id, entity)| (entity.kind, assessment.verdict(id)));
        let is_open =
            |(kind, verdict)| kind == Kind::Requirement && matches!(verdict, Verdict::Unverified | Verdict::Incomplete);
        if self.fail_on >= FailOn::Failed && verdicts().any(|(_, verdict)| verdict.is_failure()) {
            Some("an entity is FAILED or INVALID")
        } else if self.fail_on >= FailOn::Unverified && verdicts().any(is_open) {
            Some("a requirement is UNVERIFIED or INCOMPLETE")
        } else {
            (self.fail_on == FailOn::Gaps && !gaps.is_empty()).then_some("there are gaps")
        }
    }
}
