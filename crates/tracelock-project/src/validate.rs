//! `validate`: everything that is wrong with a model, its lock and the results of its tests.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use tracelock_core::findings::{self, Family, Finding, Severity, no_evidence, unknown_target};
use tracelock_core::model::Kind;
use tracelock_core::{Assessment, suggest};
use tracelock_model::markdown::root::SETTINGS;

use crate::{Error, Loaded, Need, Project, Request, sources};

#[derive(Debug, Default)]
pub struct Validation {
    /// A file that lists the targets that exist.
    pub known_targets: Option<PathBuf>,
    /// The codes that fail the check.
    pub denied: Vec<String>,
    /// The name of a list of more such codes.
    pub profile: Option<String>,
    /// Check the model as a whole, and as each configuration has it.
    pub all_configurations: bool,
    /// Report on this file alone.
    pub file: Option<PathBuf>,
}

#[derive(Debug)]
pub struct Validated {
    pub loaded: Loaded,
    pub denied: Vec<String>,
}

impl Project {
    pub fn validate(&self, request: &Request, validation: &Validation) -> Result<Validated, Error> {
        let mut loaded = self.load(request, Need::EvidenceOfTests)?;
        let denied = denied(&loaded, validation)?;
        // To deny a rule is to ask for it, even if the project has turned it off.
        for rule in denied.iter().filter_map(|code| findings::rule(code)) {
            loaded.model.policy.rules.entry(rule.name).and_modify(|it| *it = it.or(Some(Severity::Warning)));
        }
        let mut found = loaded.lock_findings();
        found.extend(loaded.reworded_under_coverage());
        if let Some(path) = &validation.known_targets {
            let known = self.labels(path, &loaded.model.policy.main_repo)?;
            found.extend(unknown_target::check(&loaded.model, loaded.lock(), &known));
        }
        found.extend(sources::check(&loaded.model, &loaded.files));
        found.extend(weaknesses(&loaded));
        if validation.all_configurations {
            let names: Vec<_> = loaded.model.of_kind(Kind::Configuration).map(|(_, it)| it.id.clone()).collect();
            for name in names {
                loaded.model.focus(Some(&name), None).map_err(Error::Usage)?;
                // The whole model has shown which configuration lacks a test.
                found.extend(weaknesses(&loaded).into_iter().filter(|it| !it.is("W015")));
            }
            loaded.model.focus(None, None).map_err(Error::Usage)?;
        }
        findings::grade(&mut found, &loaded.model.policy, request.strict);
        let needs_results = |code: &&String| findings::rule(code).is_some_and(|rule| rule.family == Family::Results);
        let lacks_results =
            denied.iter().find(needs_results).filter(|_| loaded.evidence.files.is_empty()).map(|code| {
                let fix = "ingest them with `tracelock ingest-results`, or name them with --evidence";
                let finding =
                    no_evidence::RULE.raise(format!("{code} is denied, but there are no results to check"), fix);
                Finding { severity: Severity::Error, ..finding }
            });

        loaded.findings.extend(found.into_iter().chain(lacks_results));
        let mut seen = HashSet::default();
        loaded.findings.retain(|it| seen.insert((it.rule.name, it.place.clone(), it.message.clone())));
        if let Some(path) = &validation.file {
            let shown = self.model_file(&loaded, path)?;
            // What keeps any file from being checked concerns this one too.
            let concerns = |it: &Finding| it.is_error() && matches!(it.rule.family, Family::Results | Family::Evidence);
            loaded.findings.retain(|it| concerns(it) || it.place.as_ref().is_some_and(|place| *place.file == *shown));
        }
        findings::sort(&mut loaded.findings);
        Ok(Validated { loaded, denied })
    }

    /// The model file that `path` names, from here or from the model's root.
    fn model_file(&self, loaded: &Loaded, path: &Path) -> Result<String, Error> {
        let files = || loaded.files.files.iter().map(|file| file.found.shown.as_str());
        let bases = [Path::new("")].into_iter().chain(loaded.files.roots.iter().map(|root| root.directory.as_path()));
        let mut spellings = bases.map(|base| self.workspace.show(&base.join(path)));
        spellings.find(|shown| files().any(|file| file == shown)).ok_or_else(|| {
            let shown = self.workspace.show(path);
            let hint = suggest::closest(&shown, files()).map(|similar| format!("; did you mean {similar}?"));
            Error::Usage(format!("--file {shown} is not a file of the model{}", hint.unwrap_or_default()))
        })
    }
}

fn weaknesses(Loaded { model, evidence, options, .. }: &Loaded) -> Vec<Finding> {
    let of_results = || {
        (!evidence.files.is_empty()).then(|| findings::check_results(&Assessment::new(model, evidence, None, options)))
    };
    let (mut found, more) = rayon::join(|| findings::advise(model, true), of_results);
    found.extend(more.unwrap_or_default());
    found
}

fn denied(loaded: &Loaded, validation: &Validation) -> Result<Vec<String>, Error> {
    let mut denied: Vec<_> = validation.denied.iter().map(|code| (code.trim(), "--deny".to_owned())).collect();
    if let Some(name) = &validation.profile {
        let profiles = || loaded.files.roots.iter().flat_map(|root| &root.profiles);
        let (_, codes) = profiles().find(|(known, _)| known == name).ok_or_else(|| {
            let fix = match profiles().next() {
                Some(_) => suggest::one_of(name, profiles().map(|(known, _)| known)),
                None => format!("add `[profiles.{name}]` with `promote = [CODES]` to {SETTINGS} in the model"),
            };
            Error::Usage(format!("there is no profile `{name}`; {fix}"))
        })?;
        if codes.is_empty() {
            return Err(Error::Usage(format!(
                "the profile {name} denies nothing; give it `promote = [CODES]` in {SETTINGS}"
            )));
        }
        denied.extend(codes.iter().map(|code| (code.as_str(), format!("the profile {name}"))));
    }
    let check = |(code, origin): (&str, String)| match findings::rule(code) {
        Some(_) => Ok(code.into()),
        None => Err(Error::Usage(format!(
            "{origin} names `{code}`, which is not the code of a finding; {}",
            findings::suggest_code(code)
        ))),
    };
    denied.into_iter().map(check).collect()
}
