//! Completes the report that a command wrote itself.

use std::collections::BTreeMap;
use std::path::Path;

use tracelock_core::evidence::UNREADABLE;
use tracelock_evidence::rust::Traces;
use tracelock_junit::{Document, Flaw, Node, Property};

use super::ending::Run;

/// What is added to a report.
pub(super) struct Additions<'a> {
    pub run: &'a Run,
    pub traces: &'a Traces,
    /// For cases that are in no named suite.
    pub suite: &'a str,
    pub level: Option<Property>,
    pub stamps: &'a [Property],
}

impl Additions<'_> {
    /// The report at `path` with these added, or why there is none.
    pub fn complete(&self, path: &Path) -> Result<Vec<u8>, String> {
        // Opening a named pipe would wait for ever.
        if !path.is_file() {
            return Err("the command did not write it".into());
        }
        let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
        let text = Document::decode(&bytes);
        let mut document = match Document::parse(&text) {
            Ok(document) => document,
            Err(Flaw::Foreign) if text.trim().is_empty() => return Err("it is empty".into()),
            Err(flaw @ Flaw::Foreign) => return Err(flaw.to_string()),
            // Whoever reads it will refuse it, and say where it is broken.
            Err(Flaw::Malformed { .. }) => return Ok(bytes),
        };
        let read = crate::report::read(path, "junit")?;
        let scoped = || read.batches.iter().flat_map(|batch| &batch.scoped);
        if scoped().any(|case| *case.path == *UNREADABLE) {
            return Ok(bytes);
        }
        self.add_properties(&mut document);
        self.add_ending(&mut document, read.cases().chain(scoped()).any(|case| case.status().is_failure()));
        Ok(document.to_string().into())
    }

    fn add_properties(&self, document: &mut Document) {
        let mut names = Names::default();
        for suite in document.suites_with_cases().into_iter().filter(|_| self.level.is_some()) {
            if !names.has(document, suite, "level") {
                document.add_properties(suite, self.level.as_slice());
            }
        }
        let nextest_run = document.attribute(Document::ROOT, "uuid").map(String::from);
        for case in document.all("testcase").collect::<Vec<_>>() {
            let name_of = |node: Option<Node>| node.and_then(|it| document.attribute(it, "name")).unwrap_or_default();
            let (binary, test) = (name_of(document.suite_of(case)), name_of(Some(case)));
            let mut properties = self.traces.of_nextest(nextest_run.as_deref(), &binary, &test);
            for stamp @ (name, _) in self.stamps {
                // Old googletest writes properties as attributes.
                let is_attribute = document.lineage(case).any(|node| document.attribute(node, name).is_some());
                if !is_attribute && !names.has(document, case, name) && properties.iter().all(|(own, _)| own != name) {
                    properties.push(stamp.clone());
                }
            }
            document.add_properties(case, &properties);
        }
    }

    fn add_ending(&self, document: &mut Document, shows_failure: bool) {
        let suites = document.suites_with_cases();
        if suites.is_empty() {
            document.append(self.suite, self.run.without_tests(self.suite).with_defaults(self.stamps));
        }
        for suite in suites.into_iter().filter(|_| self.run.is_unexplained(shows_failure)) {
            let case = self.run.exit_status(document.attribute(suite, "name").as_deref().unwrap_or(self.suite));
            document.add_case(suite, &case.with_defaults(self.stamps));
        }
    }
}

/// The names of each element's properties. A suite is searched once, and not for each of its cases.
#[derive(Default)]
struct Names(BTreeMap<Node, Vec<String>>);

impl Names {
    /// Whether `node` has or inherits the property.
    fn has(&mut self, document: &Document, node: Node, name: &str) -> bool {
        document
            .lineage(node)
            .any(|node| self.0.entry(node).or_insert_with(|| document.property_names(node)).iter().any(|it| it == name))
    }
}
