//! Reads a worksheet, and reports every decision that cannot stand.

use std::path::Path;

use foldhash::HashSet;
use tracelock_core::findings::{Finding, dangling_reference, shape};
use tracelock_core::model::Model;
use tracelock_core::source::SourceFile;
use tracelock_core::text::{listed, nfc};
use tracelock_core::{label, suggest};
use tracelock_input::files::as_argument;
use tracelock_input::tree::{self, Entries, Node, Tree};
use tracelock_model::Reader;
use tracelock_project::{Error, Loaded, Need, Project, Request};

use super::{Case, Entry, Group, Inputs, NOBODY, OPEN, RunResult, SCHEMA, Target, Worksheet};

const GROUP: &[&str] =
    &["target", "group", "counts_toward", "tags", "target_claims", "proposed", "reason", "owner", "cases"];
const CASE: &[&str] =
    &["path", "status", "counts_toward", "ignored_tags", "file", "proposed", "reason", "proposed_by", "owner"];
const TARGET: &[&str] = &["target", "claimed_by", "shared", "cases", "per_case_output", "uncontested"];

/// A worksheet and its file.
pub struct Opened {
    pub worksheet: Worksheet,
    pub source: SourceFile,
    /// Each id that is named as an owner, and where.
    owners: Vec<(String, u32)>,
}

impl Opened {
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(tracelock_project::read_text(path, &as_argument(path))?)
    }

    pub fn parse(source: SourceFile) -> Result<Self, Error> {
        let (tree, problems) = Tree::from_yaml(&source.text);
        let mut sheet = Sheet { reader: Reader::new(&source, 0), owners: Vec::new(), seen: HashSet::default() };
        sheet.reader.report(problems);
        let worksheet = match tree.documents().collect::<Vec<_>>()[..] {
            _ if !sheet.reader.findings.is_empty() => None,
            [document] => Some(sheet.read(document)),
            _ => {
                sheet.reader.fail(
                    0,
                    "a worksheet is one YAML or JSON document",
                    "write one with `tracelock migrate plan`",
                );
                None
            }
        };
        let Sheet { reader: Reader { findings, .. }, owners, .. } = sheet;
        drop(tree);
        match worksheet.filter(|_| findings.is_empty()) {
            Some(worksheet) => Ok(Self { worksheet, source, owners }),
            None => Err(Error::Invalid("worksheet", findings)),
        }
    }

    /// `request`, with the paths that the worksheet was planned from for the model, if it names none.
    pub(crate) fn with_model(&self, request: &Request) -> Request {
        let model = if request.model.is_empty() { self.worksheet.model_paths() } else { request.model.clone() };
        Request { model, ..request.clone() }
    }

    /// The model that `request` or the worksheet names, if any, once it is known to have every owner.
    pub(crate) fn model(&self, project: &Project, request: &Request) -> Result<Option<Loaded>, Error> {
        let request = self.with_model(request);
        let loaded =
            (!request.model.is_empty()).then(|| crate::load_despite_sharing(project, &request, Need::NoEvidence));
        loaded.transpose()?.map(|loaded| self.check_owners(&loaded.model).map(|()| loaded)).transpose()
    }

    pub(crate) fn check_owners(&self, model: &Model) -> Result<(), Error> {
        let refuse = |(id, offset): &(String, u32)| {
            let message = format!("the owner {id} is not a requirement, need or mitigation of the model");
            dangling_reference::RULE.raise(message, "plan again with --merge").at(self.source.place(*offset))
        };
        let found: Vec<Finding> =
            self.owners.iter().filter(|(id, _)| model.find_verifiable(id).is_none()).map(refuse).collect();
        if found.is_empty() { Ok(()) } else { Err(Error::Invalid("worksheet", found)) }
    }
}

struct Sheet<'s> {
    reader: Reader<'s>,
    owners: Vec<(String, u32)>,
    seen: HashSet<String>,
}

impl Sheet<'_> {
    fn read(&mut self, document: Node) -> Worksheet {
        let is_ours = document.entries().and_then(|it| tree::get(&it, "schema")?.text()) == Some(SCHEMA);
        if !is_ours {
            let message = format!("this is no worksheet: its `schema` is not {SCHEMA}");
            self.reader.fail(document.offset(), message, "write one with `tracelock migrate plan`");
            return Worksheet::default();
        }
        let keys = ["schema", "inputs", "summary", "targets", "groups", "target_scope"];
        let entries = self.reader.closed(document, "a worksheet", &keys);
        if entries.iter().all(|entry| entry.key != "groups") {
            self.reader.fail(document.offset(), "`groups` is missing", "plan again; the file may have been cut off");
        }
        let inputs = tree::get(&entries, "inputs").map(|it| self.reader.closed(it, "`inputs`", &["model", "evidence"]));
        let summary = tree::get(&entries, "summary").and_then(|it| serde_json::from_value(it.to_json()).ok());
        let mut worksheet = Worksheet {
            schema: SCHEMA.into(),
            inputs: inputs.map_or_else(Inputs::default, |it| Inputs {
                model: self.texts(&it, "model"),
                evidence: self.texts(&it, "evidence"),
            }),
            summary: summary.unwrap_or_default(),
            targets: self.each(&entries, "targets", Self::target),
            groups: self.each(&entries, "groups", Self::group),
            target_scope: self.each(&entries, "target_scope", Self::run_result),
        };
        worksheet.count_decisions();
        worksheet
    }

    fn each<T>(&mut self, entries: &Entries, key: &str, mut read: impl FnMut(&mut Self, Node) -> T) -> Vec<T> {
        let items = tree::get(entries, key).map(|list| self.reader.list(list, key));
        items.into_iter().flatten().map(|item| read(self, item)).collect()
    }

    fn text(&mut self, entries: &Entries, key: &str) -> Option<String> {
        Some(nfc(self.reader.text(tree::get(entries, key)?, key)?).into())
    }

    fn texts(&mut self, entries: &Entries, key: &str) -> Vec<String> {
        let items = tree::get(entries, key).into_iter().flat_map(Node::one_or_many);
        items.filter_map(|item| Some(nfc(self.reader.text(item, key)?).into())).collect()
    }

    fn count(&mut self, node: Node, key: &str) -> usize {
        node.text().and_then(|text| text.parse().ok()).unwrap_or_else(|| {
            self.reader.fail(node.offset(), format!("`{key}` must be a count"), "plan again with --merge");
            0
        })
    }

    fn label(&mut self, node: Node, entries: &Entries) -> String {
        let written = self.reader.required(node, entries, "target").value;
        label::canonical(&written, "").unwrap_or(written).into()
    }

    fn target(&mut self, node: Node) -> Target {
        let entries = self.reader.closed(node, "a target", TARGET);
        let is_set = |key| tree::get(&entries, key).and_then(Node::boolean) == Some(true);
        let uncontested = tree::get(&entries, "uncontested").and_then(|it| self.reader.mapping(it, "`uncontested`"));
        Target {
            target: self.label(node, &entries),
            claimed_by: self.texts(&entries, "claimed_by"),
            shared: is_set("shared"),
            cases: tree::get(&entries, "cases").map_or(0, |it| self.count(it, "cases")),
            per_case_output: is_set("per_case_output"),
            uncontested: uncontested.iter().flatten().map(|it| (it.key.into(), self.count(it.value, it.key))).collect(),
        }
    }

    fn run_result(&mut self, node: Node) -> RunResult {
        let entries = self.reader.closed(node, "a result of a whole run", &["case", "status", "counts_toward"]);
        RunResult {
            case: self.reader.required(node, &entries, "case").value.into(),
            status: self.text(&entries, "status"),
            counts_toward: self.texts(&entries, "counts_toward"),
        }
    }

    /// The owner as written, and where.
    fn owner(&mut self, entries: &Entries) -> Option<(String, u32)> {
        let entry = entries.iter().find(|entry| entry.key == "owner")?;
        let owner = match entry.value.text().map(str::trim).filter(|text| !text.is_empty()) {
            Some(text) if text.eq_ignore_ascii_case(NOBODY) => NOBODY.into(),
            Some(text) => nfc(text).into_owned(),
            None => {
                self.reader.fail(entry.key_offset, "`owner` holds no decision", "write an id, none, or '?' in quotes");
                OPEN.into()
            }
        };
        if ![OPEN, NOBODY].contains(&owner.as_str()) {
            self.owners.push((owner.clone(), entry.value.offset()));
        }
        Some((owner, entry.value.offset()))
    }

    fn group(&mut self, node: Node) -> Group {
        let entries = self.reader.closed(node, "a group", GROUP);
        let (owner, owner_offset) = self.owner(&entries).unwrap_or_else(|| {
            self.reader.fail(node.offset(), "the group has no `owner`", "add one; '?' leaves it open");
            (OPEN.into(), 0)
        });
        let mut group = Group {
            target: self.label(node, &entries),
            group: self.text(&entries, "group").unwrap_or_default(),
            counts_toward: self.texts(&entries, "counts_toward"),
            tags: self.texts(&entries, "tags"),
            target_claims: self.texts(&entries, "target_claims"),
            proposed: self.text(&entries, "proposed"),
            reason: self.text(&entries, "reason"),
            owner,
            cases: Vec::new(),
        };
        group.cases = self.each(&entries, "cases", |sheet, node| sheet.case(node, &group, owner_offset));
        if group.cases.is_empty() {
            self.reader.fail(node.offset(), "the group has no `cases`", "remove it, or plan again with --merge");
        }
        group
    }

    fn case(&mut self, node: Node, group: &Group, of_group: u32) -> Case {
        let entries = self.reader.closed(node, "a case", CASE);
        let (owner, offset) = self.owner(&entries).unzip();
        let case = Case {
            path: self.reader.required(node, &entries, "path").value.into(),
            status: self.text(&entries, "status"),
            counts_toward: self.texts(&entries, "counts_toward"),
            ignored_tags: self.texts(&entries, "ignored_tags"),
            file: self.text(&entries, "file"),
            proposed: self.text(&entries, "proposed"),
            reason: self.text(&entries, "reason"),
            proposed_by: self.text(&entries, "proposed_by"),
            owner,
        };
        let entry = Entry { group, case: &case };
        if !self.seen.insert(entry.key()) {
            self.reader.fail(node.offset(), format!("{} is listed twice", entry.key()), "keep one");
        }
        let (owner, choices) = (entry.owner(), entry.counts_toward());
        // Without a list, as in a worksheet that was written by hand, only the model can object.
        if ![OPEN, NOBODY].contains(&owner) && !choices.is_empty() && choices.iter().all(|id| id != owner) {
            let message = format!("{} is given to {owner}, but counts only toward {}", entry.key(), listed(choices));
            let fix = match offset {
                Some(_) => suggest::one_of(owner, choices.iter().map(String::as_str).chain([NOBODY])),
                None => "give the case an `owner` of its own, or correct the group's".into(),
            };
            let place = self.reader.place(offset.unwrap_or(of_group));
            self.reader.findings.push(shape::RULE.raise(message, fix).at(place));
        }
        case
    }
}
