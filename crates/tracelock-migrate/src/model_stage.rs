//! `--stage model`: writes a claim for every case that only a tag ties to its owner.

use std::collections::BTreeMap;

use foldhash::HashMap;
use tracelock_core::attribute::Attribution;
use tracelock_core::model::{EntityId, Model};
use tracelock_core::order::natural;
use tracelock_core::policy::Mode;
use tracelock_core::text::listed;
use tracelock_project::edit::Draft;
use tracelock_project::{Error, Loaded, LockChoice, Need, Project, Request};

use crate::selectors::{self, Known};
use crate::worksheet::{Opened, Worksheet};
use tracelock_project::claims::{Written, claimants};

pub struct Staged {
    pub loaded: Loaded,
    /// Empty if there are objections.
    pub drafts: Vec<Draft>,
    pub objections: Vec<String>,
    pub entities: usize,
    pub selectors: usize,
}

type Additions<'a> = BTreeMap<EntityId, Vec<(&'a str, Vec<String>)>>;

/// Works out the new files, and proves that under them no case has another owner. It writes nothing.
pub fn stage(project: &Project, request: &Request, opened: &Opened, compress: bool) -> Result<Staged, Error> {
    let worksheet = &opened.worksheet;
    let mut request = Request { lock: LockChoice::None, verdicts_only: true, ..opened.with_model(request) };
    if request.evidence.is_empty() {
        request.evidence = worksheet.inputs.evidence.iter().map(Into::into).collect();
    }
    let loaded = project.load(&request, Need::Evidence)?.valid()?;
    let model = &loaded.model;
    opened.check_owners(model)?;
    let before = Attribution::new(model, &loaded.evidence, None, &loaded.options);
    let additions = additions(&before, worksheet, compress);

    let mut objections = contradictions(&before, worksheet);
    objections.extend(additions.keys().filter(|&&id| !model[id].follows_conventions).map(|&id| {
        format!(
            "{} is in a format that has no claims; leave the model in hybrid mode, or give it a test case",
            model[id].id
        )
    }));
    let mut drafts = Vec::new();
    if objections.is_empty() {
        drafts = loaded.edit_entities(additions.keys().copied(), |id, fields| {
            let mut written = Written::of(model, &model[id], fields);
            additions[&id].iter().for_each(|(target, selectors)| written.add(target, selectors, None));
        })?;
        let mut edited = project.load(&Request { drafts: drafts.clone(), ..request }, Need::Evidence)?;
        edited.model.policy.attribution = Mode::Model;
        objections = differences(&before, &edited, worksheet);
    }
    drafts.retain(|_| objections.is_empty());
    let selectors = additions.values().flatten().map(|(_, selectors)| selectors.len().max(1)).sum();
    let entities = additions.len();
    drop(before);
    Ok(Staged { loaded, drafts, objections, entities, selectors })
}

fn owners<'a>(attribution: &Attribution<'a>, id: tracelock_core::evidence::CaseId) -> Vec<&'a str> {
    attribution.decision(id).owners().map(|owner| attribution.model[owner].id.as_str()).collect()
}

fn named(ids: &[&str]) -> String {
    if ids.is_empty() { "nobody".into() } else { listed(ids) }
}

fn contradictions(attribution: &Attribution, worksheet: &Worksheet) -> Vec<String> {
    let evidence = attribution.evidence;
    let quarantined = attribution.quarantined().map(|(decided, code)| {
        let (why, fix) = attribution.explain_quarantine(decided.id);
        format!("[{code}] {}: {why}; {fix}", evidence.key(decided.case))
    });
    let contradicted = worksheet.entries().filter_map(|entry| {
        let id = evidence.find(&entry.group.target, &entry.case.path)?;
        let (decided, found) = (entry.decision()?, owners(attribution, id));
        let [to, of] = [&decided, &found].map(|ids| named(ids));
        (decided != found && attribution.decision(id).quarantine.is_none()).then(|| {
            format!("{} is decided for {to}, but in the evidence it counts for {of}; correct its tag or claim, and run it again", entry.key())
        })
    });
    quarantined.chain(contradicted).collect()
}

fn additions<'a>(attribution: &Attribution<'a>, worksheet: &'a Worksheet, compress: bool) -> Additions<'a> {
    let Attribution { model, evidence, .. } = *attribution;
    let mut known: HashMap<&str, Vec<Known>> = HashMap::default();
    for (id, case) in evidence.cases().filter(|(_, case)| !case.is_synthetic() || evidence[case.target].synthetic_only)
    {
        let by_tag = attribution.decision(id).stakes.iter().filter(|stake| stake.claim.is_none());
        let is_skipped = case.status() == tracelock_core::evidence::Status::Skipped;
        let wanted_by = by_tag.map(|stake| stake.entity).collect();
        known.entry(evidence.label(case)).or_default().push(Known { path: &case.path, wanted_by, is_skipped });
    }
    // Another lane's cases are known only from the worksheet.
    for entry in worksheet.entries().filter(|it| evidence.find(&it.group.target, &it.case.path).is_none()) {
        let (target, path) = (entry.group.target.as_str(), entry.case.path.as_str());
        let unclaimed =
            entry.decision().into_iter().flatten().filter(|id| !claimants(model, target, path).contains(id));
        let wanted_by = unclaimed.filter_map(|id| model.find(id)).collect();
        // As if skipped, so that no glob stands for it: only a literal makes its absence show.
        known.entry(target).or_default().push(Known { path, wanted_by, is_skipped: true });
    }
    let mut known = Vec::from_iter(known);
    known.sort_by(|a, b| natural(a.0, b.0));
    let mut additions = Additions::new();
    for (target, known) in known {
        for (entity, selectors) in selectors::of_target(model, target, known, compress) {
            additions.entry(entity).or_default().push((target, selectors));
        }
    }
    additions
}

/// The proof: all that is wrong with the edited model, or different under it.
fn differences(before: &Attribution, edited: &Loaded, worksheet: &Worksheet) -> Vec<String> {
    let errors = edited.findings.iter().filter(|finding| finding.is_error());
    let mut found: Vec<_> =
        errors.map(|it| format!("the edited model would not be valid: [{}] {}", it.rule.name, it.message)).collect();
    let model: &Model = &edited.model;
    let after = Attribution::new(model, before.evidence, None, &edited.options);
    for (id, case) in before.evidence.cases() {
        let [was, would_be] = [before, &after].map(|attribution| owners(attribution, id));
        if was != would_be {
            found.push(format!(
                "{} counts for {}, and would count for {}",
                before.evidence.key(case),
                named(&was),
                named(&would_be)
            ));
        }
    }
    for entry in worksheet.entries().filter(|it| before.evidence.find(&it.group.target, &it.case.path).is_none()) {
        let claimants = claimants(model, &entry.group.target, &entry.case.path);
        if let Some(decided) = entry.decision().filter(|decided| *decided != claimants) {
            found.push(format!(
                "{} is decided for {}, but the claims would give it to {}; narrow them",
                entry.key(),
                named(&decided),
                named(&claimants)
            ));
        }
    }
    found
}
