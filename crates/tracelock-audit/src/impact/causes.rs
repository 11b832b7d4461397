//! From changed entities and files to the requirements that they bear on. In doubt, a requirement is listed.

use std::collections::{BTreeSet, HashMap, HashSet};

use tracelock_core::model::{Entity, EntityId, Field, Kind, Model, Relation};
use tracelock_core::text::listed;
use tracelock_core::{Assessment, annotation};
use tracelock_history::{Change, EntityChange, Since, changes};
use tracelock_input::files::{normalised, slashed};

use super::{Cause, Reason};

pub struct Causes<'a> {
    model: &'a Model,
    then: &'a Since,
    pub reasons: HashMap<EntityId, BTreeSet<Reason>>,
    /// The changed files that have led to something.
    pub traced: HashSet<String>,
}

pub fn find<'a>(then: &'a Since, assessment: &Assessment<'a>) -> Causes<'a> {
    let mut causes = Causes { model: assessment.model, then, reasons: HashMap::new(), traced: HashSet::new() };
    changes(&then.model, assessment.model).iter().for_each(|change| causes.of_entity(change));
    causes.of_demands();
    causes.of_specifications(assessment);
    causes.of_sources(assessment);
    causes.of_annotations(assessment);
    causes.of_test_files(assessment);
    causes
}

fn in_scope<'m>(model: &'m Model, id: &str) -> Option<&'m Entity> {
    model.find(id).map(|id| &model[id]).filter(|it| it.is_in_scope())
}

impl Causes<'_> {
    /// What is said of a test case is said of the requirements that it verifies.
    fn add(&mut self, holder: EntityId, cause: Cause, message: &str) {
        for id in self.model.beneficiaries(holder) {
            self.reasons.entry(id).or_default().insert(Reason { cause, message: message.into() });
        }
    }

    fn add_file(&mut self, holder: EntityId, cause: Cause, path: &str, role: &str) {
        if self.then.changed_files.contains(path) {
            self.add(holder, cause, &format!("{path}, {role}, has changed"));
            self.traced.insert(path.into());
        }
    }

    fn of_entity(&mut self, change: &EntityChange) {
        let (old, model) = (&self.then.model, self.model);
        let (was, id) = (old.find(&change.id).map(|id| &old[id]), model.find(&change.id));
        let fields = listed(change.fields.keys());
        if let Some(test) = id.map(|id| &model[id]).or(was).filter(|it| it.kind == Kind::Test) {
            return self.of_test(change, was, test);
        }
        let Some(id) = id else { return };
        let Some(was) = in_scope(old, &change.id) else {
            return self.add(id, Cause::New, if was.is_some() { "it has come into scope" } else { "it is new" });
        };
        if change.fields.contains_key("claims") {
            self.add(id, Cause::Test, "its claims have changed");
        }
        if model.fingerprint(was) == model.fingerprint(&model[id]) {
            return;
        }
        self.add(id, Cause::Text, &format!("it has changed in: {fields}"));
        // Those below it are what verifies it.
        let derived = [Relation::Serves, Relation::Assumes].into_iter().flat_map(|it| model.referrers(id, it));
        let (mut open, mut seen) = (Vec::from_iter(derived.chain(model.children(id).iter().copied())), HashSet::new());
        let is_method = model[id].kind == Kind::TestMethod;
        while let Some(child) = open.pop() {
            match seen.insert(child) {
                true if is_method => self.add(child, Cause::Text, &format!("its method {} has changed", change.id)),
                true => {
                    self.add(child, Cause::Parent, &format!("{} above it has changed", change.id));
                    // One that is reworded itself answers for those below it.
                    let was = in_scope(old, &model[child].id);
                    if was.is_none_or(|was| model.fingerprint(was) == model.fingerprint(&model[child])) {
                        open.extend(model.children(child));
                    }
                }
                false => {}
            }
        }
    }

    /// What the settings and the configurations ask of a requirement that itself is as it was.
    fn of_demands(&mut self) {
        let (old, model) = (&self.then.model, self.model);
        let variants: HashMap<_, _> = old.configuration_ids().map(|it| (&old[it].name, it)).collect();
        for (id, is) in model.of_kind(Kind::Requirement) {
            let Some(was) = in_scope(old, &is.id) else { continue };
            let [before, now] = [old.demand(was), model.demand(is)].map(|level| level.map(|it| it.name));
            if let Some(level) = now.filter(|_| before != now && was.text(Field::Method) == is.text(Field::Method)) {
                self.add(id, Cause::Text, &format!("it now demands {level}"));
            }
            let was_in = |name| variants.get(name).is_some_and(|&it| was.presence.includes(Some(it)));
            let present = model.configuration_ids().filter(|&it| is.presence.includes(Some(it)));
            let entered: Vec<_> = present.map(|it| &model[it].name).filter(|name| !was_in(*name)).collect();
            if !entered.is_empty() {
                self.add(id, Cause::New, &format!("it has become a part of {}", listed(entered)));
            }
        }
    }

    fn of_specifications(&mut self, assessment: &Assessment) {
        let specifications = &assessment.attribution.options.specifications;
        for (id, case) in assessment.evidence.cases() {
            let Some(path) = case.stated().and_then(|it| specifications.path_of(&it.specification)) else { continue };
            for holder in assessment.attribution.decision(id).holders() {
                self.add_file(holder, Cause::Test, &slashed(&normalised(path.as_ref())), "which specifies its test");
            }
        }
    }

    fn of_test(&mut self, change: &EntityChange, was: Option<&Entity>, test: &Entity) {
        let model = self.model;
        let is_same = was.is_some_and(|was| model.fingerprint(was) == model.fingerprint(test))
            && !["claims", "status", "runs_on", "source_file"].iter().any(|field| change.fields.contains_key(*field));
        let what = match change.change {
            Change::Modified if is_same => return,
            Change::Modified => "has changed",
            Change::Added => "is new",
            Change::Removed => "is gone",
        };
        let verified = was.into_iter().chain([test]).flat_map(|it| it.links(Relation::Verifies));
        for id in verified.filter_map(|link| model.find(&link.to)) {
            self.add(id, Cause::Test, &format!("its test case {} {what}", test.id));
        }
    }

    /// A whole quote that still holds shows that its unit is as it was.
    fn of_sources(&mut self, assessment: &Assessment) {
        let (model, tracing) = (self.model, &assessment.attribution.options.tracing);
        let changed = |position: usize| {
            let source = &model.setup.sources[position];
            let files =
                source.snapshot.iter().chain([&source.uri]).map(|it| slashed(&normalised(&source.directory.join(it))));
            let old = self.then.model.setup.source(&source.id.value).map(|it| &self.then.model.setup.sources[it]);
            let is_another = old.is_none_or(|old| (&old.uri, &old.sha256) != (&source.uri, &source.sha256));
            is_another || files.into_iter().any(|file| self.then.changed_files.contains(&file))
        };
        let changed: Vec<_> = (0..model.setup.sources.len()).map(changed).collect();
        let faulty: HashSet<_> = tracing.faults.iter().flat_map(|fault| &fault.entities).collect();
        let holding: HashSet<_> = tracing.quoted.iter().filter(|it| !it.1.is_empty()).map(|it| it.0).collect();
        for (id, entity) in model.entities() {
            for quote in entity.quotes() {
                let named =
                    entity.origin.as_ref().and_then(|it| it.source.as_ref()).filter(|_| quote.source.is_empty());
                let Some(source) = model.setup.source(named.unwrap_or(&quote.source)) else { continue };
                let name = &model.setup.sources[source].id.value;
                // An extension may read files that nothing here knows of, so a broken quote always counts.
                if faulty.contains(&entity.id) || !holding.contains(&id) {
                    self.add(
                        id,
                        Cause::Source,
                        &format!("{name} is not known to say what it quotes; see `tracelock check`"),
                    );
                } else if quote.is_partial && changed[source] {
                    self.add(
                        id,
                        Cause::Source,
                        &format!("{name} has changed, and it quotes only a part of a unit there"),
                    );
                }
            }
        }
    }

    fn of_annotations(&mut self, assessment: &Assessment) {
        let Some(annotated) = &assessment.attribution.options.annotated else { return };
        for annotation in annotated.all.iter().chain(&self.then.annotations) {
            let (cause, role) = match annotation.relation {
                annotation::Relation::Implements => (Cause::Code, "which implements it"),
                annotation::Relation::Verifies => (Cause::Test, TESTS_IT),
            };
            for id in annotation.ids.iter().filter_map(|id| self.model.annotated_as(id)) {
                self.add_file(id, cause, &annotated.file(&annotation.path).file, role);
            }
        }
    }

    /// A runner may spell a test's file from another directory, so the end of a path is enough.
    fn of_test_files(&mut self, assessment: &Assessment) {
        let mut by_name: HashMap<&str, Vec<&String>> = HashMap::new();
        let name = |path| <str>::rsplit(path, '/').next().unwrap_or(path);
        self.then.changed_files.iter().for_each(|path| by_name.entry(name(path)).or_default().push(path));
        let of_cases = assessment.evidence.cases().flat_map(|(id, case)| {
            assessment.attribution.decision(id).holders().filter_map(move |holder| Some((holder, case.file()?)))
        });
        let of_tests = self.model.entities().filter_map(|(id, entity)| Some((id, entity.text(Field::SourceFile)?)));
        for (holder, written) in of_cases.chain(of_tests) {
            let written = written.trim_start_matches("repo:").trim_start_matches(['.', '/']);
            let ends_alike = |path: &&&String| {
                let [own, other] = [path.trim_start_matches(['.', '/']), written].map(std::path::Path::new);
                own.ends_with(other) || other.ends_with(own)
            };
            for path in by_name.get(name(written)).into_iter().flatten().filter(ends_alike) {
                self.add_file(holder, Cause::Test, path, TESTS_IT);
            }
        }
    }
}

const TESTS_IT: &str = "which tests it";
