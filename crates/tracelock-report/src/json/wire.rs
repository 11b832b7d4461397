//! The JSON report's types. Their doc comments are the descriptions in its schema.

use std::borrow::Cow;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tracelock_core::attribute::Quarantine;
use tracelock_core::evidence::{Measurement, Provenance, SkipReason, Status};
use tracelock_core::findings::Severity;
use tracelock_core::gaps::Route;
use tracelock_core::members::{State, Via};
use tracelock_core::model::{NoteKind, TestStatus};
use tracelock_core::policy::{Consistency, Flaky, Mode, Sharing};
use tracelock_core::specification::Specification;
use tracelock_core::verdict::{Basis, Verdict};
use tracelock_core::views::outcome::Outcome;
use tracelock_core::views::plan::PlanVerdict;

use super::objects::objects;

pub type Str<'a> = Cow<'a, str>;

objects! {
    /// What the evidence proves about a model. It keeps every key of `rules_requirements/report/v2`.
    #[schemars(title = "tracelock/report/v1")]
    pub struct Report<'a> {
        schema: Str<'a>,
        title: Str<'a>,
        project: BTreeMap<String, serde_json::Value>,
        summary: Summary,
        attribution: AttributionSection<'a>,
        cases: Vec<CaseRow<'a>>,
        levels: Vec<LevelRow<'a>>,
        user_needs: Vec<EntityRow<'a>>,
        requirements: Vec<EntityRow<'a>>,
        mitigations: Vec<EntityRow<'a>>,
        risks: Vec<EntityRow<'a>>,
        test_methods: Vec<EntityRow<'a>>,
        modules: IndexMap<Str<'a>, Verdict>,
        high_open_risks: Vec<Str<'a>>,
        pyramid_violations: Vec<Str<'a>>,
        /// The keys of the cases that name each undefined id.
        unknown_evidence: IndexMap<Str<'a>, Vec<Str<'a>>>,
        gaps: Vec<GapRow<'a>>,
        policy?: Option<PolicySection<'a>>,
        inputs?: Option<Inputs<'a>>,
        /// Where verdicts were computed. An entity's `status` is its worst.
        configurations?: Vec<Str<'a>>,
        scope?: Option<Scope<'a>>,
        /// The rigs whose passes do not count: they are retired, or their calibration has expired.
        unfit_environments?: Vec<Str<'a>>,
        test_cases?: Vec<TestCaseRow<'a>>,
        test_plans?: Vec<PlanRow<'a>>,
        goals?: Vec<GoalRow<'a>>,
        sources?: Vec<crate::documents::SourceRow<'a>>,
        waivers?: Vec<crate::waivers::WaiverRow<'a>>,
        /// By the `test_spec` of the cases.
        specifications?: BTreeMap<Str<'a>, Specification>,
    }

    /// What `--config` and `--plan` have narrowed the model to.
    pub struct Scope<'a> {
        configuration: Option<Str<'a>>,
        plan: Option<Str<'a>>,
        /// The plan's rigs. If there are any, no other result counts.
        environments: Vec<Str<'a>>,
        /// The entities and test cases that lie outside.
        left_out: Vec<Str<'a>>,
    }

    pub struct TestCaseRow<'a> {
        id: Str<'a>,
        title: Str<'a>,
        lifecycle: TestStatus,
        outcome: Outcome,
        level: Option<Str<'a>>,
        verifies: Vec<Str<'a>>,
        exercises?: Vec<Str<'a>>,
        runs_on?: Vec<Str<'a>>,
        /// The configurations that it is not part of.
        absent_from?: Vec<Str<'a>>,
        scenarios?: Vec<Str<'a>>,
        procedure?: Option<Str<'a>>,
        tags?: Vec<Str<'a>>,
    }

    pub struct PlanRow<'a> {
        id: Str<'a>,
        title: Str<'a>,
        verdict: PlanVerdict,
        members: IndexMap<Str<'a>, Outcome>,
        /// Those in its scope.
        requirements: Vec<Str<'a>>,
    }

    pub struct GoalRow<'a> {
        id: Str<'a>,
        title: Str<'a>,
        /// `supported`, `incomplete` or `failing`, as in the safety case.
        verdict: Str<'a>,
        /// Those that are derived from it directly.
        requirements: Vec<Str<'a>>,
    }

    #[derive(Default)]
    pub struct Summary {
        user_needs: usize,
        user_needs_validated: usize,
        requirements: usize,
        requirements_verified: usize,
        requirements_under_verified: usize,
        requirements_partial: usize,
        requirements_failed: usize,
        requirements_unverified: usize,
        requirements_incomplete: usize,
        requirements_invalid: usize,
        risks: usize,
        risks_mitigated: usize,
        mitigations: usize,
        mitigations_verified: usize,
        test_cases: usize,
        test_cases_owned: usize,
        test_cases_unowned: usize,
        test_cases_quarantined: usize,
        gaps: usize,
        requirements_waived?: usize,
        /// Owned cases that count for more than one entity.
        test_cases_shared?: usize,
    }

    pub struct AttributionSection<'a> {
        mode: Mode,
        main_repo: Str<'a>,
        variants: Vec<Vec<Str<'a>>>,
        lock: Option<Str<'a>>,
        coverage_locks?: Vec<Str<'a>>,
        lane: Option<Str<'a>>,
        /// Every target that ran, is claimed or is locked.
        targets: IndexMap<Str<'a>, TargetRow<'a>>,
        quarantined: Vec<QuarantineRow<'a>>,
        issues: Vec<IssueRow<'a>>,
        granularity: Granularity,
    }

    #[derive(Default)]
    pub struct TargetRow<'a> {
        cases: usize,
        owned: usize,
        quarantined: usize,
        owners: Vec<Str<'a>>,
        /// `[target]` is its only case.
        synthetic: bool,
        ran: bool,
        /// Why none of its results can be trusted.
        tainted?: Option<Str<'a>>,
        in_lane?: Option<bool>,
    }

    pub struct QuarantineRow<'a> {
        case: Str<'a>,
        code: Quarantine,
        entities: Vec<Str<'a>>,
        declared: Vec<Str<'a>>,
        claims: Vec<ClaimRow<'a>>,
        detail: Str<'a>,
    }

    pub struct ClaimRow<'a> {
        entity: Str<'a>,
        selector: Str<'a>,
        location?: Option<Str<'a>>,
    }

    pub struct IssueRow<'a> {
        code: Str<'a>,
        severity: Severity,
        message: Str<'a>,
        case?: Option<Str<'a>>,
        entities?: Vec<Str<'a>>,
        declared?: Vec<Str<'a>>,
        target?: Option<Str<'a>>,
    }

    /// How the owned members came to their sets.
    #[derive(Default)]
    pub struct Granularity {
        owned_by_literal: usize,
        owned_by_pattern: usize,
        owned_by_whole: usize,
        owned_by_tag: usize,
        coarse_claims: usize,
    }

    pub struct CaseRow<'a> {
        /// `<target>#<path>`
        case: Str<'a>,
        target: Str<'a>,
        path: Str<'a>,
        /// Null if the case is unowned, quarantined or shared.
        owner: Option<Str<'a>>,
        via: Option<Via>,
        /// As reported; a taint on its target does not change it.
        status: Status,
        level?: Option<Str<'a>>,
        declared: Vec<Str<'a>>,
        quarantine?: Option<Quarantine>,
        file?: Option<Str<'a>>,
        synthetic?: bool,
        flaky?: bool,
        duplicate?: bool,
        /// The entities that a shared case counts for.
        owners?: Vec<Str<'a>>,
        /// The builds that it ran on: each stamp's values.
        artifacts?: BTreeMap<Str<'a>, Vec<Str<'a>>>,
        reason?: Option<SkipReason>,
        /// Its path has another owner in another suite of the same report, which is another test.
        distinct?: bool,
        /// Its result is older than its feed's `max_age`.
        expired?: bool,
        /// It was skipped, and has the result of the case with this key, which another feed ran.
        yielded_to?: Option<Str<'a>>,
        /// Where a rig, a configuration, a measurement or the like was recorded: each result, worst first.
        results?: Vec<ResultRow<'a>>,
        /// The test cases through which it counts for its owners.
        tests?: Vec<Str<'a>>,
        /// It has a result from the results store.
        stored?: bool,
        /// From the test's properties, or else from its name.
        given?: Option<Str<'a>>,
        when?: Option<Str<'a>>,
        then?: Option<Str<'a>>,
        /// The label of its formal specification.
        test_spec?: Option<Str<'a>>,
        /// Its line in `file`.
        line?: u32,
    }

    pub struct ResultRow<'a> {
        status: Status,
        flaky?: bool,
        reason?: Option<SkipReason>,
        /// A failure's message, or the rationale of a waiver.
        message?: Option<Str<'a>>,
        configuration?: Option<Str<'a>>,
        /// The rig.
        environment?: Option<Str<'a>>,
        /// The device under test.
        unit?: Option<Str<'a>>,
        build?: BTreeMap<Str<'a>, Str<'a>>,
        measurements?: Cow<'a, [Measurement]>,
        provenance?: Option<Cow<'a, Provenance>>,
    }

    pub struct LevelRow<'a> {
        name: Str<'a>,
        rank: Option<u32>,
    }

    pub struct NoteRow<'a> {
        kind: NoteKind,
        text: Str<'a>,
    }

    pub struct SetRow {
        /// Every expected case is there and ran. A complete set may have failures.
        complete: bool,
        members: u32,
        passed: u32,
        failed: u32,
        error: u32,
        skipped: u32,
        missing: u32,
        not_run: u32,
        moved: u32,
        quarantined: u32,
    }

    pub struct MemberRow<'a> {
        /// Null for a pattern, a whole target or the claim of a test case that picked nothing.
        case: Option<Str<'a>>,
        target: Str<'a>,
        selector: Str<'a>,
        via: Via,
        state: State,
        owned: bool,
        level?: Option<Str<'a>>,
        stale?: bool,
        flaky?: bool,
        reason?: Option<Str<'a>>,
        lane_hint?: Option<Str<'a>>,
        /// The test case that holds the claim. The selector is then a function, a scenario or `*tagged*`.
        test?: Option<Str<'a>>,
        /// The rig on which it has no result, although it needs one.
        rig?: Option<Str<'a>>,
        /// It is stale because it was stored under another text of its test case or requirements.
        reworded?: bool,
        /// It is stale because it is tagged with this version, which is not the entity's.
        version?: Option<Str<'a>>,
        /// It has no result, and its claim says that none would provide more than `level`.
        level_is_claimed?: bool,
    }

    pub struct EvidenceRow<'a> {
        name: Str<'a>,
        status: State,
        level: Str<'a>,
        target: Str<'a>,
        stale?: bool,
        /// The first line of a failure's message.
        message?: Option<Str<'a>>,
    }

    pub struct GapRow<'a> {
        kind: Str<'a>,
        /// An id, a target or a case key.
        entity: Str<'a>,
        message: Str<'a>,
        route: Route,
        demanded_level?: Option<Str<'a>>,
        provided_level?: Option<Str<'a>>,
        lane_hint?: Option<Str<'a>>,
    }

    /// The rules that the verdicts were reached under.
    pub struct PolicySection<'a> {
        flaky: Flaky,
        set_consistency: Consistency,
        /// Null leaves it to each entity's format.
        sharing: Option<Sharing>,
        default_level: Str<'a>,
        default_provided_level: Str<'a>,
        autonomous_max_level: Str<'a>,
        pyramid_min_level: Str<'a>,
        pyramid_cheap_levels: Vec<Str<'a>>,
        severities: Vec<Str<'a>>,
        likelihoods: Vec<Str<'a>>,
        high_severities: Vec<Str<'a>>,
        acceptable_risk_score: Option<i64>,
        /// The severities that `config.rules` sets.
        rules: BTreeMap<Str<'a>, Str<'a>>,
        fingerprint_ignore: Vec<Str<'a>>,
        current_build: BTreeMap<Str<'a>, Str<'a>>,
        strict: bool,
    }

    /// What was read.
    pub struct Inputs<'a> {
        model_files: usize,
        evidence_files: usize,
        /// Files among the results that hold no tests.
        passed_over: usize,
        /// The lock has fingerprints, so a rewording would show.
        texts_locked: bool,
        /// Files that could not be read, and runs that broke off.
        losses: Vec<LossRow<'a>>,
        feeds?: Vec<FeedRow<'a>>,
        /// The day of the assessment; only if a feed has a `max_age` or a waiver `expires`.
        as_of?: Option<Str<'a>>,
        /// How many of the evidence files come from the results store.
        stored?: usize,
        /// With `--scan`: how many source files were looked through.
        source_files?: Option<usize>,
    }

    pub struct FeedRow<'a> {
        name: Str<'a>,
        lane: Option<Str<'a>>,
        files: usize,
        problems: Vec<Str<'a>>,
    }

    pub struct LossRow<'a> {
        target: Str<'a>,
        message: Str<'a>,
    }

    /// An entity of any kind. Each kind has the common fields, and then its own.
    #[derive(Default)]
    pub struct EntityRow<'a> {
        id: Str<'a>,
        title: Str<'a>,
        /// The verdict. A need is VALIDATED or UNVALIDATED and a risk MITIGATED or OPEN, where others are VERIFIED or UNVERIFIED.
        status: Str<'a>,
        description?: Option<Str<'a>>,
        /// The `status` in the model.
        lifecycle?: Option<Str<'a>>,
        owner?: Option<Str<'a>>,
        category?: Option<Str<'a>>,
        rationale?: Option<Str<'a>>,
        tags?: Vec<Str<'a>>,
        open_notes?: Vec<NoteRow<'a>>,
        basis: Option<Basis>,
        derived_from?: Vec<Str<'a>>,
        set?: Option<SetRow>,
        members?: Option<Vec<MemberRow<'a>>>,
        /// The owned members.
        evidence?: Vec<EvidenceRow<'a>>,
        requirements?: Option<Vec<Str<'a>>>,
        level?: Option<Str<'a>>,
        used_by?: Option<Vec<Str<'a>>>,
        demanded_level?: Option<Option<Str<'a>>>,
        provided_level?: Option<Option<Str<'a>>>,
        satisfies?: Option<Vec<Str<'a>>>,
        refines?: Option<Vec<Str<'a>>>,
        implements?: Option<Vec<Str<'a>>>,
        method?: Option<Str<'a>>,
        modules?: Vec<Str<'a>>,
        stale?: bool,
        pyramid_violation?: bool,
        r#type?: Option<Option<Str<'a>>>,
        mitigates?: Option<Vec<Str<'a>>>,
        implemented_by?: Option<Vec<Str<'a>>>,
        /// With `--scan`: the code that says that it implements this, and the tests that say that they verify it.
        implemented_in?: Option<Vec<crate::annotations::AnnotationRow<'a>>>,
        verified_in?: Option<Vec<crate::annotations::AnnotationRow<'a>>>,
        hazard?: Option<Str<'a>>,
        hazardous_situation?: Option<Str<'a>>,
        harm?: Option<Str<'a>>,
        residual?: Option<Str<'a>>,
        severity?: Option<Option<Str<'a>>>,
        likelihood?: Option<Option<Str<'a>>>,
        residual_severity?: Option<Option<Str<'a>>>,
        residual_likelihood?: Option<Option<Str<'a>>>,
        mitigations?: Option<Vec<Str<'a>>>,
        score?: Option<i64>,
        residual_score?: Option<i64>,
        /// Its text has changed since it was locked.
        suspect?: bool,
        /// Its cases may count for others too.
        shared?: bool,
        custom?: BTreeMap<Str<'a>, serde_json::Value>,
        qualified_name?: Option<Str<'a>>,
        version?: Option<Str<'a>>,
        /// Where it is defined, as `file:line`.
        location?: Option<Str<'a>>,
        /// What it is derived from, other than requirements.
        assumes?: Vec<Str<'a>>,
        /// A coverage lock lists its tests.
        coverage_locked?: bool,
        sil?: Option<Str<'a>>,
        asil?: Option<Str<'a>>,
        /// The goals that it is derived from.
        serves?: Vec<Str<'a>>,
        /// Unless it names a method, a pass at any level will do.
        any_level?: bool,
        /// Its verdict in each configuration that it is part of.
        verdicts?: IndexMap<Str<'a>, Verdict>,
        /// `members` are those of its worst configuration. These are the sets that differ from that.
        members_in?: IndexMap<Str<'a>, Vec<MemberRow<'a>>>,
    }
}

/// The gaps that can be worked on in this lane.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Queue<'a> {
    pub queue: Vec<GapRow<'a>>,
}
