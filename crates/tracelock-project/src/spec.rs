//! `spec`: runs the tests that requirements name.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde_json::{Value, json};
use tracelock_core::evidence::Status;
use tracelock_core::label;
use tracelock_core::model::Model;
use tracelock_core::setup::Role;
use tracelock_core::views::spec::{Item, Ran, Test};
use tracelock_run::{RunnerConfig, TestResult};

use crate::extensions::{absolute, hosted};
use crate::{Error, file_name_for, output};

const SUFFIX: &str = ".rr.json";

pub struct Running<'r> {
    pub jobs: usize,
    /// Where each result is kept as evidence.
    pub out: Option<&'r Path>,
    /// Called as each test ends.
    pub progress: &'r (dyn Fn(&Test, &Ran) + Sync),
}

/// One result for each of the `tests`, which are distinct.
pub fn run(model: &Model, tests: &[Test], running: &Running) -> Result<Vec<Ran>, Error> {
    running.out.map_or(Ok(()), |directory| remove_leftovers(model, directory))?;
    // If this run is stopped, an earlier pass must not stand in for what it has not reached.
    for file in tests.iter().filter_map(|test| file_for(running, test)).filter(|file| file.exists()) {
        remove(&file)?;
    }
    let next = AtomicUsize::new(0);
    let work = || {
        let queue = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).map_while(|at| Some((at, tests.get(at)?)));
        let finish = |(position, test)| {
            let ran = run_one(model, test);
            (running.progress)(test, &ran);
            file_for(running, test).map_or(Ok(()), |file| keep(&file, test, &ran)).map(|()| (position, ran))
        };
        queue.map(finish).collect::<Result<Vec<_>, Error>>()
    };
    let done = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..running.jobs.min(tests.len())).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect::<Result<Vec<_>, _>>()
    });
    let mut done = done?.concat();
    done.sort_by_key(|(position, _)| *position);
    Ok(done.into_iter().map(|(_, ran)| ran).collect())
}

/// The result of a test that the model no longer names could only fail the gate, for ever.
fn remove_leftovers(model: &Model, directory: &Path) -> Result<(), Error> {
    let named: foldhash::HashSet<_> =
        model.entities().flat_map(|(id, _)| Item::new(model, id).tests).map(|(test, _)| file_name(&test)).collect();
    let is_own = |path: &Path, name: &str| {
        let kept: Value = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
        let test = Test {
            runner: kept["target"].as_str()?.strip_prefix(label::RUN)?,
            target: kept["evidence"][0]["name"].as_str()?,
        };
        Some(model.setup.runner(test.runner).is_some() && file_name(&test) == name)
    };
    for entry in directory.read_dir().into_iter().flatten().flatten() {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        if name.ends_with(SUFFIX) && !named.contains(&name) && is_own(&path, &name) == Some(true) {
            remove(&path)?;
        }
    }
    Ok(())
}

fn remove(file: &Path) -> Result<(), Error> {
    std::fs::remove_file(file).map_err(|error| Error::Write(file.display().to_string(), error))
}

fn run_one(model: &Model, test: &Test) -> Ran {
    let run = |settings: &tracelock_core::setup::Runner| {
        let (name, extension) = (settings.name.to_string(), settings.extension.to_string());
        let config = RunnerConfig {
            name,
            extension,
            command: settings.command.clone(),
            directory: absolute(&settings.directory),
            timeout: settings.timeout,
        };
        Some(match model.setup.extension(Role::Runner, &settings.extension) {
            Some(extension) => tracelock_run::run(&hosted(extension), &config, test.target),
            None => tracelock_run::run(tracelock_run::built_in(&settings.extension)?, &config, test.target),
        })
    };
    let Some(TestResult { status, tests, message }) = model.setup.runner(test.runner).and_then(run) else {
        return Ran { status: Status::Error, tests: 0, message: "its runner is not known".into() };
    };
    let status = match status {
        tracelock_run::Status::Passed => Status::Passed,
        tracelock_run::Status::Skipped => Status::Skipped,
        tracelock_run::Status::Failed => Status::Failed,
        tracelock_run::Status::Error => Status::Error,
    };
    Ran { status, tests, message }
}

fn file_for(running: &Running, test: &Test) -> Option<PathBuf> {
    Some(running.out?.join(file_name(test)))
}

fn file_name(test: &Test) -> String {
    file_name_for(&format!("{}#{}", test.runner, test.target), SUFFIX)
}

fn keep(file: &Path, test: &Test, ran: &Ran) -> Result<(), Error> {
    let date = jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
    let record =
        json!({"name": test.target, "status": ran.status, "message": ran.message, "properties": {"date": date}});
    let text = json!({"target": ([label::RUN, test.runner].concat()), "evidence": [record]});
    output::write_file(file, |out| writeln!(out, "{text:#}"))
}
