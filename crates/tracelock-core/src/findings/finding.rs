use crate::annotated::Annotated;
use crate::attribute::{Attribution, Decided};
use crate::evidence::Evidence;
use crate::lock::{Lock, LockCommand, LockEntry};
use crate::model::{Entity, Model};
use crate::source::{Place, Span};
use crate::{Assessment, Options, Text, key, named_enum};

named_enum! {
    pub enum Severity {
        Error = "error",
        Warning = "warning",
        Info = "info",
    }
}

named_enum! {
    /// The group of checks that a rule belongs to.
    pub enum Family {
        Shape = "shape",
        References = "references",
        Coverage = "coverage-rules",
        Claims = "claims",
        Lock = "lock",
        Evidence = "evidence",
        Results = "results",
        Sources = "sources",
        Waivers = "waivers",
    }
}

/// A rule's severity, and whether `config.rules` may change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Fixed(Severity),
    Default(Severity),
    OffByDefault,
}

type Found = Vec<Finding>;

/// What a check of the annotations in source code sees.
pub(crate) struct Scanned<'a> {
    pub model: &'a Model,
    pub evidence: &'a Evidence,
    pub options: &'a Options,
    pub annotated: &'a Annotated,
}

/// A rule's checks, by what they need to see.
#[derive(Debug)]
pub struct Checks {
    pub(crate) model: Option<fn(&Model, &mut Found)>,
    /// Tells what is weak in a model, where the gate goes by the verdicts. It is for `validate`.
    pub(crate) advice: Option<fn(&Model, &mut Found)>,
    pub(crate) lock: Option<fn(&Model, &Lock, &LockCommand, &mut Found)>,
    pub(crate) evidence: Option<fn(&Attribution, &mut Found)>,
    pub(crate) annotations: Option<fn(&Scanned, &mut Found)>,
    pub(crate) verdicts: Option<fn(&Assessment, &mut Found)>,
    /// Tells in `validate` what other commands show as verdicts.
    pub(crate) results: Option<fn(&Assessment, &mut Found)>,
}

impl Checks {
    pub(crate) const NONE: Self = Self {
        model: None,
        advice: None,
        lock: None,
        evidence: None,
        annotations: None,
        verdicts: None,
        results: None,
    };
}

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    /// The code that another tool has for the same finding.
    pub(crate) alias: Option<&'static str>,
    /// The codes that another tool has for some of its findings.
    pub(crate) partial_aliases: &'static [&'static str],
    pub family: Family,
    pub setting: Setting,
    pub(crate) doc: &'static str,
    pub(crate) checks: Checks,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Rule {
    pub fn aliases(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.alias.into_iter().chain(self.partial_aliases.iter().copied())
    }

    pub fn default_severity(&self) -> Option<Severity> {
        match self.setting {
            Setting::Fixed(severity) | Setting::Default(severity) => Some(severity),
            Setting::OffByDefault => None,
        }
    }

    pub fn is_configurable(&self) -> bool {
        !matches!(self.setting, Setting::Fixed(_))
    }

    /// What the rule reports, up to the first full stop or colon.
    pub fn summary(&self) -> String {
        let text = self.doc.lines().skip(1).take_while(|line| !line.is_empty()).collect::<String>() + " ";
        let end = [". ", ": "].iter().flat_map(|stop| text.match_indices(stop)).map(|(at, _)| at);
        let outside_code = end.filter(|&at| text[..at].matches('`').count().is_multiple_of(2)).min();
        format!("{}.", text[..outside_code.unwrap_or(text.len())].trim())
    }

    /// The rule's page, in Markdown.
    pub fn page(&self) -> String {
        let standing = match self.setting {
            Setting::Fixed(severity) => format!("Severity: {severity}. It cannot be changed."),
            Setting::Default(severity) => format!("Severity: {severity}, unless `config.rules` sets another."),
            Setting::OffByDefault => "Off, unless `config.rules` turns it on.".into(),
        };
        let body: Vec<_> = self.doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
        let aliases = Some(crate::text::listed(self.aliases())).filter(|aliases| !aliases.is_empty());
        let aliases = aliases.map(|aliases| format!(" Also known as {aliases}.")).unwrap_or_default();
        format!("# {}\n\n{standing}{aliases}\n\n{}\n", self.name, body.join("\n"))
    }

    pub fn raise(&'static self, message: impl Into<String>, fix: impl Into<String>) -> Finding {
        Finding {
            rule: self,
            alias: self.alias,
            severity: self.default_severity().unwrap_or(Severity::Warning),
            message: message.into(),
            fix: fix.into(),
            place: None,
            entities: Vec::new(),
            case: None,
            target: None,
            declared: Vec::new(),
        }
    }
}

/// One thing that is wrong: where, why, and how to mend it.
#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub alias: Option<&'static str>,
    pub severity: Severity,
    pub message: String,
    pub fix: String,
    pub place: Option<Place>,
    pub entities: Vec<Text>,
    pub case: Option<String>,
    pub target: Option<Text>,
    /// The ids in the evidence that it is about.
    pub declared: Vec<Text>,
}

impl Finding {
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether `code` is its name or its alias.
    pub fn is(&self, code: &str) -> bool {
        self.rule.name == code || self.alias == Some(code)
    }

    pub fn known_as(self, alias: impl Into<Option<&'static str>>) -> Self {
        let alias = alias.into();
        debug_assert!(alias.is_none_or(|alias| self.rule.aliases().any(|known| known == alias)), "{alias:?}");
        Self { alias: alias.or(self.alias), ..self }
    }

    /// As [`Self::known_as`], unless the native format's conventions bind `entity`: the other tool has no such entity.
    pub(crate) fn known_for(self, entity: &Entity, alias: impl Into<Option<&'static str>>) -> Self {
        self.known_as(alias.into().filter(|_| !entity.follows_conventions))
    }

    pub fn at(self, place: impl Into<Option<Place>>) -> Self {
        Self { place: place.into(), ..self }
    }

    pub fn about(mut self, id: &str) -> Self {
        self.entities.extend((!id.is_empty()).then(|| id.into()));
        self
    }

    pub fn on(self, model: &Model, entity: &Entity, span: Span) -> Self {
        self.at(model.place(span)).about(&entity.id)
    }

    /// About a case and the entities that hold it.
    pub(crate) fn on_case(self, attribution: &Attribution, decided: Decided) -> Self {
        let evidence = attribution.evidence;
        Self {
            place: Some(evidence.place(decided.case.worst())),
            entities: attribution.ids(decided.decision.holders()),
            case: Some(evidence.key(decided.case)),
            target: Some(evidence.label(decided.case).into()),
            ..self
        }
    }

    /// About a line of the lock and the entities that it names.
    pub(crate) fn on_entry(self, lock: &Lock, target: &str, entry: &LockEntry) -> Self {
        Self {
            place: Some(lock.source.place(entry.offset)),
            entities: entry.owners.to_vec(),
            case: Some(key::join(target, &entry.path)),
            target: Some(target.into()),
            ..self
        }
    }

    pub(crate) fn declaring(self, ids: &[Text]) -> Self {
        Self { declared: ids.to_vec(), ..self }
    }
}
