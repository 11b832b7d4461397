use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde_json::json;
use tracelock_core::model::{Kind, Model};
use tracelock_core::text::{counted, listed};
use tracelock_core::views::spec::{Item, Ran, Standing, Test, tests_to_run};
use tracelock_project::Need;
use tracelock_project::spec::{self, Running};
use tracelock_report::documents;
use tracelock_report::terminal::safe;

use super::{Common, Context};
use crate::console;
use crate::exit::{Exit, Failure};

/// Run the tests that the specifications name, each once; no document is read
#[derive(clap::Args)]
pub struct Spec {
    /// Only list the items
    #[arg(long, conflicts_with = "out")]
    no_test: bool,

    /// Fail also if nothing is selected, or a supported specification has no test
    #[arg(long)]
    strict: bool,

    /// Run the manual tests too
    #[arg(long)]
    all: bool,

    /// How many tests run at once; they may share a rig
    #[arg(short, long, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,

    /// Keep the results here, as evidence for `coverage`, `report` and `gate`
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    pub(super) common: Common,

    #[command(flatten)]
    filters: Filters,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters, which must all hold")]
struct Filters {
    /// The item with this id
    #[arg(long)]
    id: Option<String>,
    /// Items with this label
    #[arg(long)]
    label: Option<String>,
    /// Items of this category
    #[arg(long)]
    category: Option<String>,
    /// Items in the file of this source
    #[arg(long, value_name = "ID")]
    source: Option<String>,
    /// Items with this status
    #[arg(long, value_parser = ["supported", "unsupported"])]
    status: Option<String>,
    /// Items of this kind
    #[arg(long, value_parser = ["specification", "requirement"])]
    kind: Option<String>,
    /// Items of this origin
    #[arg(long, value_parser = ["sourced", "original", "undocumented"])]
    origin: Option<String>,
    /// Items whose origin is not `sourced`
    #[arg(long)]
    without_source: bool,
}

impl Filters {
    fn admit(&self, model: &Model, item: &Item) -> bool {
        let Self { id, label, category, source, status, kind, origin, without_source } = self;
        let exact = [
            ("id", id),
            ("category", category),
            ("source", source),
            ("status", status),
            ("kind", kind),
            ("origin", origin),
        ];
        exact.iter().all(|(name, wanted)| wanted.is_none() || item.field(model, name) == wanted.as_deref())
            && label.as_ref().is_none_or(|label| model[item.id].tags.iter().any(|tag| tag == label))
            && !(*without_source && item.field(model, "origin") == Some("sourced"))
    }
}

impl Spec {
    pub fn run(&self, context: &Context) -> Result<Exit, Failure> {
        let model = &context.load(&[&self.common], Need::NoEvidence)?.model;
        let is_listed = |item: &Item| model[item.id].kind == Kind::Requirement || !item.tests.is_empty();
        let all = model.entities().map(|(id, _)| Item::new(model, id));
        let mut items: Vec<_> = all.filter(|item| is_listed(item) && self.filters.admit(model, item)).collect();
        items.sort_by_key(|item| model[item.id].span);
        let tests = if self.no_test { Vec::new() } else { tests_to_run(&items, self.all) };
        let done = AtomicUsize::new(0);
        let progress = |test: &Test, ran: &Ran| {
            let line = format!(
                "[{}/{}] {} {} {}",
                done.fetch_add(1, Relaxed) + 1,
                tests.len(),
                ran.status,
                test.runner,
                test.target
            );
            // A test's result does not depend on whether anyone sees this.
            let _ = (!self.common.quiet).then(|| console::notes(|out| writeln!(out, "{}", safe(&line))));
        };
        let ran = spec::run(
            model,
            &tests,
            &Running { jobs: self.jobs.get(), out: self.out.as_deref(), progress: &progress },
        )?;
        let results = tests.iter().copied().zip(ran).collect();
        let spec = documents::spec::Spec { model, items: &items, results: (!self.no_test).then_some(&results) };

        let untested =
            items.iter().filter(|item| item.is_testable() && item.tests.is_empty() && model[item.id].is_in_scope());
        let errors = untested.map(|item| format!("{}: it is supported, but has no test", model[item.id].id));
        let errors: Vec<_> =
            errors.chain(items.is_empty().then(|| "no item is selected".into())).filter(|_| self.strict).collect();
        let count = |standing| items.iter().filter(|item| item.standing(spec.results) == standing).count();
        let passed = errors.is_empty() && count(Standing::Failed) == 0;
        if self.common.json {
            let rest = json!({"no_test": self.no_test, "strict": self.strict, "all": self.all, "errors": errors, "specifications": spec.records()});
            self.common.print_json(passed, rest)?;
        } else if !(self.common.quiet && passed) {
            console::text(|out| {
                spec.write_text(out)?;
                errors.iter().try_for_each(|error| writeln!(out, "--strict: {}", safe(error)))
            })?;
        }
        let standings =
            Standing::ALL.iter().rev().filter(|&&it| count(it) > 0).map(|&it| format!("{} {it}", count(it)));
        let detail = listed([counted(items.len(), "item")].into_iter().chain(standings));
        self.common.end("spec", passed, &[], &detail)
    }
}
