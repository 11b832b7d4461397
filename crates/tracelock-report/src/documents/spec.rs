//! What `spec` prints.

use std::io::{self, Write};

use foldhash::HashMap;
use serde_json::{Value, json};
use tracelock_core::evidence::Status;
use tracelock_core::model::{Field, Model, Relation};
use tracelock_core::views::spec::{Item, Ran, Standing, Test};

use crate::markdown::escaped_grid;
use crate::terminal::safe;

pub struct Spec<'s> {
    pub model: &'s Model,
    pub items: &'s [Item<'s>],
    /// `None` if no test was to be run.
    pub results: Option<&'s HashMap<Test<'s>, Ran>>,
}

impl Spec<'_> {
    /// `None` unless its tests were run.
    fn results_of<'i>(&'i self, item: &'i Item) -> Option<impl Iterator<Item = (&'i Test<'i>, &'i Ran)> + Clone> {
        let results = self.results.filter(|_| item.is_testable())?;
        Some(item.tests.iter().filter_map(|(test, _)| Some((test, results.get(test)?))))
    }

    fn passed(&self, item: &Item) -> Option<usize> {
        Some(self.results_of(item)?.filter(|(_, ran)| ran.status == Status::Passed).count())
    }

    fn message(&self, item: &Item) -> String {
        let failures = self.results_of(item).into_iter().flatten().filter(|(_, ran)| ran.status != Status::Passed);
        let failures = failures
            .map(|(test, ran)| format!("{} {}: {}: {}", test.runner, test.target, ran.status, ran.message.trim_end()));
        match item.standing(self.results) {
            Standing::Unsupported => self.model[item.id].text(Field::Rationale).unwrap_or_default().into(),
            Standing::Unverified => "it has no test".into(),
            Standing::Deferred => "a manual test was left out; --all runs it".into(),
            _ => failures.collect::<Vec<_>>().join("\n"),
        }
    }

    fn record(&self, item: &Item) -> Value {
        let (entity, field) = (&self.model[item.id], |name| item.field(self.model, name));
        let written = |key, otherwise| {
            entity
                .origin
                .as_ref()
                .and_then(|it| it.written.as_ref()?.get(key))
                .cloned()
                .filter(|it| !it.is_null())
                .unwrap_or(otherwise)
        };
        let links = |relation| entity.links(relation).map(|link| link.to.as_str()).collect::<Vec<_>>();
        let reference = |(test, is_manual): &(Test, bool)| json!({"runner": test.runner, "target": test.target, "run": if *is_manual { "manual" } else { "auto" }});
        let ran = self.results_of(item);
        json!({
            "id": entity.id, "kind": field("kind"), "statement": entity.statement(), "support": field("status"),
            "source": field("source"), "origin": field("origin"), "reason": entity.text(Field::Rationale),
            "labels": entity.tags, "category": field("category"),
            "requirements": links(Relation::Refines), "related": links(Relation::Related),
            "design": written("design", json!([])), "metadata": written("metadata", json!({})),
            "test_references": item.tests.iter().map(reference).collect::<Vec<_>>(),
            "status": item.standing(self.results),
            "tests": ran.clone().into_iter().flatten().map(|(_, ran)| ran.tests).sum::<usize>(),
            "passed_targets": self.passed(item), "total_targets": item.tests.len(), "message": self.message(item),
            "deferred_targets": ran.map_or(0, |ran| item.tests.len() - ran.count()),
        })
    }

    /// By id.
    pub fn records(&self) -> Value {
        self.items.iter().map(|item| (self.model[item.id].id.to_string(), self.record(item))).collect()
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let rows = self.items.iter().map(|item| {
            let (entity, passed) =
                (&self.model[item.id], self.passed(item).map_or("-".into(), |count| count.to_string()));
            [
                entity.id.as_str().into(),
                entity.statement().into(),
                item.standing(self.results).name().into(),
                format!("{passed}/{}", item.tests.len()).into(),
            ]
        });
        escaped_grid(out, ["ID", "Statement", "Result", "Tests"], rows)?;
        for item in self.items.iter().filter(|item| item.standing(self.results) == Standing::Failed) {
            // A block of code in Markdown, in which no line can pass for a command to a CI runner.
            writeln!(out, "\n    {}:", safe(&self.model[item.id].id))?;
            self.message(item).lines().try_for_each(|line| writeln!(out, "    | {}", safe(line)))?;
        }
        writeln!(out)
    }
}
