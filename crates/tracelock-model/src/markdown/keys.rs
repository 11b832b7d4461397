//! The types and keys that are read. Models hold many others, which are none of our business.

use tracelock_core::model::{Field, Kind, Relation};
use tracelock_core::suggest;

pub(crate) const TYPES: &[(&str, Kind)] = &[
    ("Requirement", Kind::Requirement),
    ("TestCase", Kind::Test),
    ("TestPlan", Kind::Plan),
    ("SafetyGoal", Kind::Goal),
    ("CybersecurityGoal", Kind::Goal),
    ("Argument", Kind::Argument),
    ("AssumptionOfUse", Kind::Assumption),
    ("PartDef", Kind::Component),
    ("InterfaceDef", Kind::Component),
    ("ActionDef", Kind::Component),
    ("StateDef", Kind::Component),
    ("FeatureDef", Kind::Feature),
    ("Configuration", Kind::Configuration),
    ("TestEnvironment", Kind::Environment),
    ("Package", Kind::Other),
    ("TARASheet", Kind::Other),
    ("FeatureModel", Kind::Other),
];

/// Types and keys of other tools' concerns that are spelt almost like ours.
const LOOK_ALIKES: &[&str] = &["PortDef", "states", "state", "silLevel", "asilLevel", "plLevel", "calLevel", "scopes"];

#[derive(Clone, Copy)]
pub(crate) enum Key {
    Text(Field),
    Number(Field),
    /// One value or a list.
    Texts(Field),
    List(Field),
    /// One reference or a list.
    Links(Relation),
    LinkList(Relation),
    /// It has a reader of its own.
    Special,
}

use Key::{LinkList, Links, List, Number, Special, Text, Texts};

type Keys = &'static [(&'static str, Key)];

const COMMON: Keys = &[
    ("type", Special),
    ("id", Special),
    ("name", Text(Field::Title)),
    ("status", Text(Field::Status)),
    ("tags", Special),
    ("extRef", Texts(Field::ExtRef)),
    ("appliesWhen", Texts(Field::AppliesWhen)),
    ("custom_fields", Special),
];
const INTEGRITY: Keys = &[("silLevel", Number(Field::Sil)), ("asilLevel", Text(Field::Asil))];
const RIGS: Keys = &[("runsOn", Links(Relation::RunsOn)), ("requiresCapabilities", List(Field::NeededCapability))];
const ARCHITECTURE: Keys = &[
    ("satisfies", LinkList(Relation::Realises)),
    ("supertype", Links(Relation::Structure)),
    ("typedBy", Links(Relation::Structure)),
    ("subsets", Links(Relation::Structure)),
    ("redefines", Links(Relation::Structure)),
    ("allocatedFrom", Links(Relation::Structure)),
    ("allocatedTo", Links(Relation::Structure)),
];
pub(super) const SELECTION: Keys = &[
    ("testLevels", List(Field::SelectLevel)),
    ("tags", List(Field::SelectTag)),
    ("domains", List(Field::SelectDomain)),
];

pub(crate) fn of(kind: Kind) -> impl Iterator<Item = &'static (&'static str, Key)> + Clone {
    let (own, shared): (Keys, Keys) = match kind {
        Kind::Requirement => (
            &[
                ("reqDomain", Text(Field::Domain)),
                ("derivedFrom", Links(Relation::Refines)),
                ("breakdownAdr", Links(Relation::DecidedIn)),
                ("derivedFromSafetyGoal", Links(Relation::Serves)),
                ("derivedFromCybersecurityGoal", Links(Relation::Serves)),
                ("derivedFromSecurityGoal", Links(Relation::Serves)),
                ("verificationMethod", Text(Field::VerificationMethod)),
                ("wcet", Text(Field::Wcet)),
                ("displayOrder", Number(Field::Order)),
            ],
            INTEGRITY,
        ),
        Kind::Test => (
            &[
                ("testLevel", Text(Field::Level)),
                ("verifies", LinkList(Relation::Verifies)),
                ("testFunctions", Special),
                ("verifiesElement", Links(Relation::Exercises)),
                ("sourceFile", Text(Field::SourceFile)),
                ("securityTestMethod", Text(Field::SecurityMethod)),
            ],
            RIGS,
        ),
        Kind::Plan => (
            &[
                ("scope", Text(Field::Scope)),
                ("configurations", Links(Relation::BoundTo)),
                ("demonstrates", Links(Relation::Demonstrates)),
                ("testCases", Links(Relation::Includes)),
                ("selection", Special),
            ],
            RIGS,
        ),
        Kind::Goal => (&[("plLevel", Text(Field::Pl)), ("calLevel", Text(Field::Cal))], INTEGRITY),
        Kind::Argument => (
            &[
                ("argumentType", Text(Field::Type)),
                ("supports", Links(Relation::Supports)),
                ("evidence", Links(Relation::Cites)),
            ],
            &[],
        ),
        Kind::Assumption => (&[("appliesTo", Links(Relation::AppliesTo))], &[]),
        Kind::Component => (&[("isAbstract", Special), ("testExempt", Text(Field::Exemption))], ARCHITECTURE),
        Kind::Configuration => (
            &[
                ("featureModel", Text(Field::FeatureModel)),
                ("features", Special),
                ("derivedFrom", Links(Relation::Extends)),
            ],
            &[],
        ),
        Kind::Environment => (
            &[
                ("environmentKind", Text(Field::Type)),
                ("capabilities", List(Field::Capability)),
                ("calibrationStatus", Text(Field::Calibration)),
                ("calibrationDue", Text(Field::CalibrationDue)),
            ],
            &[],
        ),
        Kind::Other => (&[], ARCHITECTURE),
        _ => (&[], &[]),
    };
    COMMON.iter().chain(own).chain(shared)
}

pub(super) fn kind_of(type_name: &str) -> Option<Kind> {
    TYPES.iter().find(|(name, _)| *name == type_name).map(|(_, kind)| *kind)
}

pub(super) fn type_meant_by(typed: &str) -> Option<&'static str> {
    slip(typed, TYPES.iter().map(|(name, _)| *name))
}

pub(super) fn key_meant_by(typed: &str, kind: Kind) -> Option<&'static str> {
    slip(typed, of(kind).map(|(name, _)| *name))
}

pub(super) fn slip(typed: &str, known: impl Iterator<Item = &'static str> + Clone) -> Option<&'static str> {
    let two_edits = || suggest::within(typed, known.clone().filter(|name| name.len() > 10), 2);
    let plural = || known.clone().find(|name| name.strip_suffix('s') == Some(typed));
    suggest::slip_for(typed, known.clone()).or_else(two_edits).or_else(plural).filter(|_| !LOOK_ALIKES.contains(&typed))
}
