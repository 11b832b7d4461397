//! How the evidence departs from a coverage lock.

use std::sync::OnceLock;

use foldhash::HashMap;
use rayon::prelude::*;

use super::current::Current;
use super::{Component, Coverage, Covered, CoveringTest};
use crate::attribute::Attribution;
use crate::evidence::{CaseId, Status};
use crate::lock::{Expected, pair_up_by};
use crate::model::EntityId;
use crate::source::Place;
use crate::specification::{Account, PARTS, Specification, Step};
use crate::text::nfc;
use crate::{Text, named_enum};

named_enum! {
    pub enum Sign {
        /// It is not in the lock.
        Added = "+",
        /// It is only in the lock.
        Removed = "-",
        Changed = "~",
        /// It cannot be locked as it is.
        Unfit = "!",
    }
}

named_enum! {
    pub enum Topic {
        Requirement = "requirement",
        /// A requirement's version or description.
        Text = "text",
        Test = "test",
        /// A test's Given/When/Then or specification.
        Account = "specification",
        /// How a test ended.
        Result = "result",
        /// How a whole run ended.
        Run = "run",
    }
}

#[derive(Debug)]
pub struct Line {
    pub sign: Sign,
    pub topic: Topic,
    /// Empty for a run that went wrong as a whole.
    pub requirement: Text,
    pub uid: Option<Box<str>>,
    pub case: Option<CaseId>,
    pub what: String,
    pub place: Option<Place>,
}

impl std::fmt::Display for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names: Vec<_> =
            [Some(&*self.requirement), self.uid.as_deref()].into_iter().flatten().filter(|it| !it.is_empty()).collect();
        write!(f, "{} {}: {}", self.sign, names.join(" "), self.what)
    }
}

#[derive(Debug, Default)]
pub struct Comparison<'a> {
    /// By requirement, with its text first and then its tests by uid.
    pub lines: Vec<Line>,
    /// What the lock should hold. Where its present text is as good, that stays.
    pub updated: Coverage,
    pub(crate) expected: Vec<Expected<'a>>,
    /// The cases that count for a requirement although the lock does not say so.
    pub(crate) unlocked: Vec<(CaseId, EntityId)>,
    /// The requirements that have several cases under one uid, of which one could vanish unnoticed.
    pub(crate) with_namesakes: Vec<EntityId>,
}

struct Comparer<'c, 'a> {
    attribution: &'c Attribution<'a>,
    component: &'a Component,
    by_uid: OnceLock<HashMap<Box<str>, CaseId>>,
    /// The cases that have not passed and have no tag. A test records its tag as it runs, so one that was skipped,
    /// disabled or died early has none.
    silent: HashMap<Box<str>, CaseId>,
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(attribution: &Attribution<'a>, component: &'a Component) -> Self {
        let (model, evidence) = (attribution.model, attribution.evidence);
        let silent = evidence.cases().filter(|(id, case)| {
            case.status() != Status::Passed
                && case.tags().is_empty()
                && attribution.decision(*id).is_unowned()
                && component.has(evidence, case)
        });
        let silent = silent
            .map(|(id, case)| (component.uid(case), id))
            .flat_map(|(uid, id)| [(uid.replace("DISABLED_", "").into(), id), (uid, id)]);
        let comparer = Comparer { attribution, component, by_uid: OnceLock::new(), silent: silent.collect() };
        let own = component.requirements.iter().map(|&id| (model[id].id.as_str(), id));
        let pairs: Vec<_> = pair_up_by(str::cmp, component.locked.iter().map(|it| (it.id.as_str(), it)), own).collect();
        let parts = pairs.into_par_iter().fold(Self::default, |mut part, (name, locked, id)| {
            comparer.requirement(&mut part, name, locked, id);
            part
        });
        let mut all = Self::default();
        for mut part in parts.collect::<Vec<_>>() {
            all.lines.append(&mut part.lines);
            all.updated.append(&mut part.updated);
            all.expected.append(&mut part.expected);
            all.unlocked.append(&mut part.unlocked);
            all.with_namesakes.append(&mut part.with_namesakes);
        }
        // Nothing says whose tests such a run has lost.
        let died = evidence.cases().map(|(_, case)| case).filter(|it| it.is_synthetic() && it.status().is_failure());
        let taints = evidence.targets().iter().flat_map(|target| target.taints()).chain(died);
        all.lines.extend(taints.filter(|taint| component.has(evidence, taint)).map(|taint| Line {
            sign: Sign::Unfit,
            topic: Topic::Run,
            requirement: Text::default(),
            uid: Some(evidence.label(taint).into()),
            case: None,
            what: format!("its run went wrong: {}", taint.cause()),
            place: Some(Place::file(&evidence[taint.worst().report].path)),
        }));
        all
    }
}

impl<'a> Comparer<'_, 'a> {
    fn requirement(&self, out: &mut Comparison<'a>, name: &str, locked: Option<&'a Covered>, id: Option<EntityId>) {
        let Attribution { model, evidence, .. } = *self.attribution;
        let in_lock = |offset| Some(self.component.source.place(offset));
        let line = |sign, topic, what: &str, place| Line {
            sign,
            topic,
            requirement: name.into(),
            uid: None,
            case: None,
            what: what.into(),
            place,
        };
        let Some(id) = id else {
            let place = locked.and_then(|locked| in_lock(locked.offset));
            return out.lines.push(line(Sign::Removed, Topic::Requirement, "the requirement is gone", place));
        };
        let ((mut current, tests), in_model) =
            (self.attribution.current(self.component, id), || model.place(model[id].span));
        match locked {
            None => out.lines.push(line(Sign::Added, Topic::Requirement, "the requirement is new", in_model())),
            Some(locked) => {
                for (field, old, new) in [
                    ("version", &locked.version, &mut current.version),
                    ("description", &locked.description, &mut current.description),
                ] {
                    match old == new || nfc(old).split_whitespace().eq(nfc(new).split_whitespace()) {
                        true => new.clone_from(old),
                        false => out.lines.push(line(Sign::Changed, Topic::Text, &change(field, old, new), in_model())),
                    }
                }
            }
        }

        let old = locked.iter().flat_map(|locked| &locked.tests).map(|test| (&*test.uid, test));
        let mut kept = Vec::new();
        for (uid, old, new) in
            pair_up_by(str::cmp, old, tests.iter().enumerate().map(|(at, it)| (&*it.test.uid, (at, it))))
        {
            let silent = old.and_then(|_| self.silent.get(uid)).copied();
            let case = silent.or(new.map(|(_, new)| new.cases[0])).or_else(|| self.find(uid));
            let place = || case.map(|case| evidence.place(evidence[case].worst())).or_else(|| in_lock(old?.offset));
            let mut add = |sign, topic, what: &str| {
                out.lines.push(Line { uid: Some(uid.into()), case, ..line(sign, topic, what, place()) })
            };
            let Some((at, Current { test, cases, is_ambiguous })) = new.filter(|_| silent.is_none()) else {
                match silent.and_then(|case| self.attribution.setback(case, id)) {
                    Some(why) => add(Sign::Unfit, Topic::Result, &why),
                    None if case.is_some() => add(Sign::Removed, Topic::Test, "the test no longer traces to it"),
                    None => add(Sign::Removed, Topic::Test, "the test is gone"),
                }
                let (target, path) = case.map_or(("", old.map_or("", |old| &old.uid)), |it| {
                    (evidence.label(&evidence[it]), &evidence[it].path)
                });
                out.expected.push(Expected { entity: id, target, path, case, entry: None });
                continue;
            };
            let setback = cases.iter().find_map(|&case| self.attribution.setback(case, id));
            out.with_namesakes.extend((cases.len() > 1).then_some(id));
            match old {
                None if locked.is_some() => add(Sign::Added, Topic::Test, "the test is new"),
                // One that ended early may not have said all that it does.
                Some(old) if setback.is_none() => {
                    let changes = changes(old, test);
                    changes.iter().for_each(|what| add(Sign::Changed, Topic::Account, what));
                    kept.extend((changes.is_empty() && old.account != test.account).then_some((at, old)));
                }
                _ => {}
            }
            let ambiguity =
                is_ambiguous.then(|| "several tests have this uid, and say different things; rename one".into());
            match setback {
                Some(why) => add(Sign::Unfit, Topic::Result, &why),
                None => ambiguity
                    .or_else(|| test.account.lack())
                    .iter()
                    .for_each(|why| add(Sign::Unfit, Topic::Account, why)),
            }
            out.unlocked.extend(cases.iter().filter(|_| old.is_none()).map(|&case| (case, id)));
        }
        current.tests = tests.into_iter().map(|it| it.test).collect();
        kept.into_iter().for_each(|(at, old)| current.tests[at] = old.clone());
        out.updated.push(current);
    }

    fn find(&self, uid: &str) -> Option<CaseId> {
        let (evidence, component) = (self.attribution.evidence, self.component);
        let own = || evidence.cases().filter(|(_, case)| component.has(evidence, case));
        let index = || own().map(|(id, case)| (component.uid(case), id)).collect();
        self.by_uid.get_or_init(index).get(uid).copied()
    }
}

fn change(field: &str, old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
    format!("{field} was \"{old}\", and is \"{new}\"")
}

fn changes(old: &CoveringTest, new: &CoveringTest) -> Vec<String> {
    match (&old.account, &new.account) {
        (Account::Behaviour(old), Account::Behaviour(new)) => {
            let parts = PARTS.iter().zip(old.iter().zip(new));
            parts
                .filter(|(_, (old, new))| !is_same_part(old, new))
                .map(|(part, (old, new))| change(part, old, new))
                .collect()
        }
        (Account::Formal(old_label, old), Account::Formal(label, new)) => {
            let relabelled = (old_label != label).then(|| change("the specification", old_label, label));
            let both = old.as_ref().zip(new.as_ref());
            relabelled
                .into_iter()
                .chain(both.into_iter().flat_map(|(old, new)| specification_changes(old, new)))
                .collect()
        }
        (Account::Behaviour(_), Account::Formal(label, _)) => {
            vec![format!("it has the specification {label} in place of Given/When/Then")]
        }
        (Account::Formal(label, _), Account::Behaviour(_)) => {
            vec![format!("it has Given/When/Then in place of the specification {label}")]
        }
    }
}

/// LOBSTER glues a test's later properties to a part, as in `it stops :Testtype: unit`, and locks hold such text.
fn is_same_part(locked: &str, current: &str) -> bool {
    let is_property = |rest: &str| {
        let name = rest.strip_prefix(" :").and_then(|rest| rest.split_once(':')).map_or("", |(name, _)| name);
        name.starts_with(char::is_uppercase) && name.chars().skip(1).all(|c| !c.is_uppercase() && !c.is_whitespace())
    };
    locked.strip_prefix(current).is_some_and(|rest| rest.is_empty() || is_property(rest))
}

/// Titles are not locked.
fn specification_changes(old: &Specification, new: &Specification) -> Vec<String> {
    let mut texts = vec![("the goal".to_owned(), &*old.goal, &*new.goal), ("the focus".into(), &old.focus, &new.focus)];
    for ((old, new), number) in old.steps.iter().zip(&new.steps).zip(1..) {
        let parts = Step::PARTS.iter().zip(old.parts()).zip(new.parts());
        texts.extend(parts.map(|((part, old), new)| (format!("`{part}` in step {number}"), old, new)));
    }
    let [before, after] = [old, new].map(|it| it.steps.len());
    let count = (before != after).then(|| format!("the steps were {before}, and are {after}"));
    texts
        .into_iter()
        .filter(|(_, old, new)| nfc(old) != nfc(new))
        .map(|(what, old, new)| change(&what, old, new))
        .chain(count)
        .collect()
}
