//! Puts a shortfall into words. Done on demand, since a gate shows few of what may be very many.

use super::{Gate, Shortfall, ShortfallKind, Subject};
use crate::evidence::{Case, CaseId};
use crate::findings::Finding;
use crate::gaps::{IN_DOUBT, NOWHERE, mixed_builds};
use crate::members::{Member, Via};
use crate::model::{EntityId, Field};
use crate::selector::Matcher;
use crate::source::Place;
use crate::text::{first_line, listed};
use crate::{Text, key};

const MESSAGE_LENGTH: usize = 300;

#[derive(Debug, Default)]
pub struct Explanation {
    pub entities: Vec<Text>,
    /// A case key, or a claim that picked no case.
    pub case: Option<String>,
    pub place: Option<Place>,
    pub cause: String,
    pub next_step: String,
}

impl Explanation {
    pub(super) fn new(cause: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self { cause: cause.into(), next_step: next_step.into(), ..Self::default() }
    }

    fn with(self, remark: String) -> Self {
        Self { cause: self.cause + &remark, ..self }
    }
}

impl From<&Finding> for Explanation {
    fn from(finding: &Finding) -> Self {
        let Finding { entities, case, place, message, fix, .. } = finding.clone();
        Self { entities, case, place, cause: message, next_step: fix }
    }
}

impl Gate<'_> {
    pub fn explain(&self, shortfall: &Shortfall) -> Explanation {
        let model = self.assessment.model;
        let of_member = |id: EntityId, member: &Member, remark: String| Explanation {
            entities: vec![model[id].id.clone()],
            case: Some(member.describe(model)),
            place: self.place_of(id, member),
            ..self.explain_member(shortfall.kind, id, member).with(remark)
        };
        match &shortfall.subject {
            Subject::Project if shortfall.kind == ShortfallKind::EmptyLane => Explanation::new(
                "no case of the lane is in the evidence",
                "check the lane's name and targets, and pass its results with --evidence",
            ),
            Subject::Project if shortfall.kind == ShortfallKind::Plan => Explanation::new(
                "the plan has no member, so a pass would prove nothing",
                "name tests in it, or correct its selection",
            ),
            Subject::Test(test, outcome) => Explanation {
                entities: vec![model[*test].id.clone()],
                place: model.place(model[*test].span),
                ..self.explain_plan_member(*test, *outcome)
            },
            Subject::Project => Explanation::new(
                "no requirement is in scope, so a pass would prove nothing",
                "check --model, or set a requirement's status to approved",
            ),
            Subject::Entity(id) => Explanation {
                entities: vec![model[*id].id.clone()],
                place: model.place(model[*id].span),
                ..self.explain_entity(shortfall.kind, *id).with(self.assessment.where_worst(*id))
            },
            Subject::Member(id, member) => of_member(*id, member, self.assessment.where_worst(*id)),
            Subject::MemberIn(id, member, it) => of_member(*id, member, format!(" (in {})", model[*it].name)),
            Subject::Line(baseline, offset, line) => Explanation {
                place: Some(baseline.source.place(*offset)),
                ..Explanation::new(
                    format!("it is no longer needed: {}", line.replace('\t', " ")),
                    "delete the line, so that the ground is held",
                )
            },
            Subject::Case(id) => {
                let result = self.assessment.evidence[*id].worst();
                let cause = with_message(result.status.name(), first_line(result.message(), MESSAGE_LENGTH));
                self.explain_case(*id, (cause, "fix the code or the test, and run it again"))
            }
            Subject::Quarantine(id, _) => self.explain_case(*id, self.assessment.attribution.explain_quarantine(*id)),
            Subject::Feed(feed, problem) => Explanation::new(problem.describe(feed), problem.next_step()),
            Subject::Target(target) => Explanation::new(
                target.describe_lack().unwrap_or_default(),
                "fetch the results of every shard and run; --build-events tells leftovers from current ones",
            ),
            Subject::Run(taint) => self.explain_run(taint),
            Subject::Finding(finding) => (*finding).into(),
        }
    }

    /// What a deferred entity waits for.
    pub fn explain_deferral(&self, id: EntityId) -> String {
        let assessment = self.assessment;
        let members = assessment.members(id);
        let mut targets: Vec<_> =
            members.iter().filter(|member| member.out_of_lane).map(|member| member.target).collect();
        targets.dedup();
        let is_requirement = assessment.model[id].kind == crate::model::Kind::Requirement;
        let open = |child| is_requirement && assessment.verdict(child) != crate::verdict::Verdict::Verified;
        let awaited = [listed(targets), assessment.children_that(id, open)];
        format!("waits for {}", listed(awaited.iter().filter(|part| !part.is_empty())))
    }

    fn explain_entity(&self, kind: ShortfallKind, id: EntityId) -> Explanation {
        let assessment = self.assessment;
        let (model, name) = (assessment.model, &assessment.model[id].id);
        match kind {
            ShortfallKind::InDoubt => Explanation::new(IN_DOUBT, "mend the unreadable results"),
            ShortfallKind::MixedBuilds => {
                Explanation::new(mixed_builds(&assessment.members(id)), "run all tests of the set on one build")
            }
            ShortfallKind::UnderVerified => Explanation::new(
                assessment.level_shortfall(id),
                "add a test at the demanded level, or declare the `level` of the one that reaches it",
            ),
            ShortfallKind::HeldBack => {
                let open = |child: EntityId| model[child].is_in_scope() && !self.on_course[child.index()];
                Explanation::new(format!("it is refined by {}", assessment.children_that(id, open)), "verify those")
            }
            ShortfallKind::UncontrolledRisk => Explanation::new(
                "no requirement in scope implements a mitigation of this high risk",
                "approve a requirement that controls it",
            ),
            ShortfallKind::Unpinned if assessment.attribution.is_covered(id) => Explanation::new(
                "several of its cases have one uid, so the coverage lock would not notice if one vanished",
                format!(
                    "give them names of their own; or {}",
                    assessment.attribution.options.lock_command.first_lock()
                ),
            ),
            ShortfallKind::Unpinned => Explanation::new(
                "a case could vanish from this set unnoticed",
                match model[id].field(Field::Type).is_none() {
                    true => format!("{}; or pass --no-lock", assessment.attribution.options.lock_command.first_lock()),
                    false => format!(
                        "name a `[[coverage_lock]]` in tracelock.toml; or {}; or pass --no-lock",
                        assessment.attribution.options.lock_command.first_lock()
                    ),
                },
            ),
            _ if assessment.is_nowhere(id) => Explanation::new(
                NOWHERE,
                "add a configuration that has it, make it a draft, or gate one configuration with --config",
            ),
            _ if model.children(id).is_empty() && (model[id].expects_tests || model.tests_of(id).next().is_some()) => {
                Explanation::new(
                    "no test counts for it",
                    format!("add a test case that verifies {name}; drafts and retired ones do not count"),
                )
            }
            _ if model.children(id).is_empty() => Explanation::new(
                "no test counts for it",
                match model.policy.attribution {
                    _ if model[id].is_heading() => format!("add a specification that has {name} under `requirements`"),
                    _ if model[id].is_item() => "name one under `tests`".into(),
                    crate::policy::Mode::Hybrid if !model[id].follows_conventions => {
                        format!("give a test the property `lobster-tracing` with {name}")
                    }
                    crate::policy::Mode::Hybrid => format!("tag a test with {name}, or claim one under `verified_by`"),
                    crate::policy::Mode::Model => "claim a test under `verified_by`".into(),
                },
            ),
            _ => Explanation::new(
                format!("it rests on requirements that are out of scope: {}", assessment.children_that(id, |_| true)),
                "approve and verify those, or give it a test of its own",
            ),
        }
    }

    fn explain_member(&self, kind: ShortfallKind, id: EntityId, member: &Member) -> Explanation {
        let assessment = self.assessment;
        let command = &assessment.attribution.options.lock_command;
        let said = member.result.map_or("", |result| first_line(result.message(), MESSAGE_LENGTH));
        match kind {
            ShortfallKind::Tainted => Explanation::new(
                format!("the run of {} went wrong, so it proves nothing", member.target),
                "mend that run and repeat it",
            ),
            ShortfallKind::Missing | ShortfallKind::NotRun if member.test.is_some() || member.rig.is_some() => {
                let model = assessment.model;
                let unfit = member.rig.and_then(|rig| model[model.find(rig)?].unfitness());
                let next_step = match member.claim.map(|claim| model.claim(claim).matcher) {
                    _ if unfit.is_some() => "name a rig that is in service and calibrated, and run the test there",
                    _ if member.rig.is_some() => "run it on that rig, and record the rig with its results",
                    Some(Matcher::Suffix(_)) => {
                        "run it and ingest or pass its results; `tracelock cases` shows the names in them"
                    }
                    Some(Matcher::Scenario(_)) => {
                        "record a result under the scenario's title, or one for the whole test case"
                    }
                    _ => "record a result for it",
                };
                let cause = unfit
                    .map_or("no result is for it".into(), |why| format!("the rig {why}, so its results do not count"));
                Explanation::new(cause, next_step)
            }
            ShortfallKind::Missing | ShortfallKind::NotRun
                if member.via == Via::Model && member.target.starts_with(crate::label::RUN) =>
            {
                Explanation::new("it has no result", "run `tracelock spec --all --out DIR`, and pass DIR as --evidence")
            }
            ShortfallKind::NotRun if assessment.evidence.target(member.target).is_some() => Explanation::new(
                "it has no result that counts here",
                "run it in each configuration, on a rig that is fit for use",
            ),
            ShortfallKind::Stale if member.reworded => {
                let results = member.case.into_iter().flat_map(|case| assessment.evidence[case].results());
                let holder = member.test.unwrap_or(id);
                let changed = results.flat_map(|result| assessment.attribution.changed_since(result.report, holder));
                let cause = format!(
                    "it was not stored for the present text of {}",
                    listed(assessment.attribution.ids(changed.take(1)))
                );
                Explanation::new(cause, "run it again and ingest the results")
            }
            ShortfallKind::Missing | ShortfallKind::NotRun if member.target.is_empty() => Explanation::new(
                "the coverage lock lists it, but no result is for it",
                "run it and pass its results or, if it is meant to go, run `tracelock coverage-lock update`",
            ),
            ShortfallKind::Stale if member.version.is_some() => {
                let entity = &assessment.model[id];
                let (tagged, now) = (member.version.unwrap_or_default(), entity.text(Field::Version));
                let now = now.map_or("has none".into(), |version| format!("is at {version}"));
                let cause = format!("it is tagged with version {tagged} of {}, which {now}", entity.id);
                Explanation::new(cause, "check the test against the present text, and then correct its tag")
            }
            ShortfallKind::Missing => {
                let (cause, similar) = assessment.missing_case(member);
                let gone = member.describe(assessment.model);
                let next_step = match similar.map(|path| key::join(member.target, path)) {
                    _ if member.via != Via::Lock => "restore the test, or correct the claim".into(),
                    Some(new) => format!("if it was renamed, run {}", command.edit(&["--rename", &gone, &new])),
                    None => {
                        format!("restore the test or, if it is meant to go, run {}", command.edit(&["--remove", &gone]))
                    }
                };
                Explanation::new(cause, next_step)
            }
            ShortfallKind::NotRun => {
                let otherwise = match member.via {
                    _ if assessment.attribution.in_lane(member.target) == Some(true) => String::new(),
                    Via::Lock => format!(
                        "; if another lane runs it, say so with --lane-targets; if it was renamed, run {}",
                        command.edit(&["--rename", member.target, "NEW-TARGET"])
                    ),
                    _ => "; if another lane runs it, say so with --lane-targets".into(),
                };
                Explanation::new("its target has no results", format!("run the target and pass its results{otherwise}"))
            }
            ShortfallKind::Stale => {
                let current = &assessment.attribution.options.current_build;
                let stale =
                    member.stamps.iter().filter(|stamp| crate::members::is_stale(std::slice::from_ref(stamp), current));
                let stamps = listed(
                    stale.map(|(key, value)| format!("{key}={value}")).collect::<std::collections::BTreeSet<_>>(),
                );
                match stamps.as_str() {
                    "" if member.result.is_some_and(|result| {
                        !assessment.evidence[result.report].expired
                            && assessment.evidence[result.report].stored.is_some()
                    }) =>
                    {
                        Explanation::new(
                            "it is stored without the stamp of the current build",
                            "run it on the current build, and ingest it with --build-commit",
                        )
                    }
                    "" => Explanation::new("its pass is older than its feed's `max_age`", "run it again"),
                    _ => {
                        Explanation::new(format!("it passed on another build: {stamps}"), "run it on the current build")
                    }
                }
            }
            ShortfallKind::Flaky => {
                let is_stored = member.result.is_some_and(|result| assessment.evidence[result.report].stored.is_some());
                let next_step = if is_stored {
                    "mend the cause, and run it on the new build"
                } else {
                    "find the cause and run it again"
                };
                Explanation::new("it passed only after it had failed", next_step)
            }
            _ => {
                let state = member.result.and_then(|result| result.reason()).map_or("skipped", |reason| reason.name());
                Explanation::new(with_message(state, said), "make the test run; a skip proves nothing")
            }
        }
    }

    fn place_of(&self, id: EntityId, member: &Member) -> Option<Place> {
        let (model, attribution) = (self.assessment.model, &self.assessment.attribution);
        if let Some(result) = member.result {
            return Some(self.assessment.evidence.place(result));
        }
        if let Some(claim) = member.claim {
            return model.place(model.claim(claim).span);
        }
        let mut expected = attribution.pins.expected_of(id);
        let found = expected.find(|e| e.target == member.target && Some(e.path) == member.path)?;
        Some(attribution.lock?.source.place(found.entry?.offset))
    }

    fn explain_case(&self, id: CaseId, (cause, next_step): (String, &str)) -> Explanation {
        let (evidence, attribution) = (self.assessment.evidence, &self.assessment.attribution);
        let (case, decision) = (&evidence[id], attribution.decision(id));
        Explanation {
            entities: attribution.ids(decision.holders()),
            case: Some(evidence.key(case)),
            place: Some(evidence.place(case.worst())),
            ..Explanation::new(cause, next_step)
        }
    }

    fn explain_run(&self, taint: &Case) -> Explanation {
        let evidence = self.assessment.evidence;
        let said = first_line(taint.worst().message(), 2 * MESSAGE_LENGTH);
        let explanation = match taint.is_loss() {
            true => Explanation::new(
                said,
                "correct the file or run its tests again; if it holds no results, move it out of the evidence",
            ),
            false => Explanation::new(with_message("failed outside any case", said), "mend the run and repeat it"),
        };
        let place = Some(Place::file(&evidence[taint.worst().report].path));
        Explanation { case: Some(evidence.key(taint)), place, ..explanation }
    }
}

fn with_message(what: &str, message: &str) -> String {
    if message.is_empty() { what.into() } else { format!("{what}: {message}") }
}
