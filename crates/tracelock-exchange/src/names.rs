//! What columns, attributes and sheets are usually called.

use tracelock_core::Text;
use tracelock_core::model::Kind;
use tracelock_input::sheet::squashed;

/// The column and the attribute in which an export says what each field held.
pub const BASE: &str = "tracelock.Base";
pub const VERDICT_ATTRIBUTE: &str = "tracelock.Verdict";

/// For each field its names, the surest first. The names in one string are equally good. A column goes to the first
/// field here that it is the best for.
pub const FIELDS: &[(&str, &[&str])] = &[
    (
        "id",
        &[
            "id reqifforeignid",
            "reqid requirementid requirementsid reqno requirementno requirementnumber identifier objectid \
             objectidentifier itemid uid riskid needid userneedid mitigationid kennung anforderungsid",
            "key issuekey absolutenumber hazardid",
            "no nr number # ref reference",
        ],
    ),
    ("kind", &["kind"]),
    (
        "description",
        &[
            "description reqiftext",
            "text requirementtext requirementdescription objecttext primarytext statement requirementstatement \
             riskdescription beschreibung",
            "requirement anforderung reqifdescription",
            "desc",
        ],
    ),
    (
        "title",
        &[
            "title reqifchaptername",
            "name reqifname summary heading objectheading requirementtitle requirementname titel",
            "shorttext objectshorttext requirement",
            "longname",
        ],
    ),
    ("rationale", &["rationale", "justification begründung"]),
    ("status", &["status", "state"]),
    ("owner", &["owner", "responsible assignee assignedto"]),
    ("category", &["category reqifcategory"]),
    ("method", &["method", "verificationmethod"]),
    ("asil", &["asil"]),
    ("sil", &["sil"]),
    ("domain", &["domain"]),
    ("modules", &["modules"]),
    ("tags", &["tags tag labels keywords"]),
    ("satisfies", &["satisfies satisfy satisfaction userneed userneeds"]),
    (
        "refines",
        &["refines refine refinement parent parents parentid parentids parentrequirement hasparent childof \
           derivedfrom isderivedfrom derivesfrom tracesto traceto"],
    ),
    ("mitigates", &["mitigates"]),
    ("mitigated_by", &["mitigatedby"]),
    ("implemented_by", &["implementedby"]),
    ("hazard", &["hazard"]),
    ("hazardous_situation", &["hazardoussituation"]),
    ("harm", &["harm"]),
    ("severity", &["severity", "initialseverity"]),
    ("likelihood", &["likelihood", "probability initiallikelihood initialprobability"]),
    ("residual", &["residual"]),
    ("residual_severity", &["residualseverity"]),
    ("residual_likelihood", &["residuallikelihood", "residualprobability"]),
    ("type", &["type"]),
    ("level", &["level"]),
    ("procedure", &["procedure"]),
];

/// An id under such a heading may as well be the number of a row in a list of changes.
pub const WEAK_ID_RANK: usize = 3;

/// The columns of an export that are worked out, and not read back.
pub const COMPUTED: [&str; 3] = ["Verdict", "Score", "Residual score"];

/// The fields that `heading` may stand for, each with how sure that is, where 0 is surest.
pub fn meanings(heading: &str) -> impl Iterator<Item = (&'static str, usize)> + use<> {
    let name = squashed(heading.strip_prefix("tracelock.").unwrap_or(heading));
    FIELDS.iter().filter_map(move |(field, ranks)| {
        Some((*field, ranks.iter().position(|names| names.split_whitespace().any(|known| known == name))?))
    })
}

/// The kind that a sheet or a type of this name holds.
pub fn kind(name: &str) -> Option<Kind> {
    match squashed(name).trim_end_matches('s') {
        "userneed" | "need" | "stakeholderneed" => Some(Kind::Need),
        "requirement" => Some(Kind::Requirement),
        "risk" | "riskanalysi" | "riskregister" | "hazard" | "hazardanalysi" => Some(Kind::Risk),
        "mitigation" | "riskcontrol" => Some(Kind::Mitigation),
        "testmethod" => Some(Kind::TestMethod),
        _ => None,
    }
}

/// Whether a sheet of this name is about something other than requirements.
pub fn is_of_other_matter(sheet: &str) -> bool {
    const NAMES: &str = "test testcase verification history revision revisionhistory changehistory changelog";
    NAMES.split(' ').any(|name| name == squashed(sheet).trim_end_matches('s'))
}

/// How deep a row stands in an outline, if `heading` is that of a column which tells.
pub fn depth_in(heading: &str) -> Option<fn(&str) -> Option<usize>> {
    match squashed(heading).as_str() {
        "objectlevel" | "outlinelevel" => Some(|cell| cell.parse().ok()),
        // DOORS numbers the texts under the heading 1.2 as 1.2.0-1 and so on.
        "objectnumber" | "outlinenumber" => {
            Some(|cell| (!cell.is_empty()).then(|| cell.replace(".0-", "-").split(['.', '-']).count()))
        }
        _ => None,
    }
}

/// `Created By` and `ReqIF.ForeignCreatedBy` give `created_by` and `foreign_created_by`.
pub fn custom_name(heading: &str) -> Text {
    let standard = heading.strip_prefix("ReqIF.");
    let (mut name, mut last) = (Text::default(), ' ');
    for c in standard.unwrap_or(heading).chars() {
        if c.is_alphanumeric() {
            let starts_word =
                !last.is_alphanumeric() || (standard.is_some() && last.is_lowercase() && c.is_uppercase());
            name.extend((starts_word && !name.is_empty()).then_some('_').into_iter().chain(c.to_lowercase()));
        }
        last = c;
    }
    if name.is_empty() { heading.into() } else { name }
}

/// `hazardous_situation` gives `Hazardous situation`.
pub fn heading(name: &str) -> String {
    if matches!(name, "id" | "asil" | "sil") {
        return name.to_uppercase();
    }
    let mut letters = name.chars().map(|c| if c == '_' { ' ' } else { c });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Whether a custom field is about the keeping of a requirement, and no part of what it demands.
/// Whole names only: an `expiry_date` may well be a demand.
pub fn is_bookkeeping(name: &str) -> bool {
    const NAMES: &str = "date datum author autor editor bearbeiter ersteller reviewer approver assignee owner status \
                         verdict revision rev timestamp reqifspecification foreignid foreignrevision foreignstate \
                         foreigndeleted objectnumber objectlevel outlinenumber outlinelevel";
    const EVENTS: &str = "created creation modified modification changed change updated update edited reviewed review \
                          approved approval erstellt geändert";
    let is_in = |names: &str, name: &str| names.split_whitespace().any(|known| known == name);
    let name = squashed(name);
    let event = ["foreign", "date", "last"].iter().fold(&*name, |name, start| name.strip_prefix(start).unwrap_or(name));
    let mut stems =
        ["by", "on", "at", "date", "time", "thru", "am", "von"].iter().filter_map(|end| event.strip_suffix(end));
    is_in(NAMES, &name) || is_in(EVENTS, event) || stems.any(|stem| is_in(EVENTS, stem))
}
