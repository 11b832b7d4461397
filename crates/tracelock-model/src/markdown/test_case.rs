//! What a test case expects: its functions, and the scenarios in its body.

use tracelock_core::findings::{bad_gherkin, no_gherkin, outline_without_examples, unknown_scenario};
use tracelock_core::model::{Entity, Field};
use tracelock_core::selector::Matcher;
use tracelock_core::source::Located;
use tracelock_core::suggest::closest;
use tracelock_input::tree::{self, Entry, Node};

use super::body::Outline;
use super::gherkin;
use crate::Reader;

pub(super) fn read(reader: &mut Reader, test: &mut Entity, entries: &[Entry], body: &Located<&str>) {
    let outline = Outline::of(body.value);
    outline.describe(test, body);
    let scenarios = scenarios(reader, test, &outline, body);
    let items = tree::get(entries, "testFunctions").map(|list| reader.list(list, "testFunctions"));
    let functions = items.into_iter().flatten().filter_map(|item| function(reader, test, item)).collect();
    test.expect(functions, scenarios);
}

fn scenarios(reader: &mut Reader, test: &mut Entity, outline: &Outline, body: &Located<&str>) -> Vec<Located<Matcher>> {
    if outline.gherkin_blocks.is_empty() {
        let fix = "add a fenced `gherkin` block with a `Feature:` and a `Scenario:`";
        reader.raise(&no_gherkin::RULE, test.span.offset, format!("{} has no `gherkin` block", test.id), fix);
    }
    let mut matchers = Vec::new();
    for (position, range) in outline.gherkin_blocks.iter().enumerate() {
        let start = body.span.offset + range.start as u32;
        let block = match gherkin::parse(&body.value[range.clone()]) {
            Ok(block) => block,
            Err(why) => {
                reader.raise(
                    &bad_gherkin::RULE,
                    start,
                    format!("this is not valid Gherkin: {why}"),
                    "check its keywords",
                );
                continue;
            }
        };
        if position == 0 && !block.has_feature {
            let message = format!("the first `gherkin` block of {} has no `Feature:`", test.id);
            reader.raise(&bad_gherkin::RULE, start, message, "open it with `Feature:` and a title");
        }
        for gherkin::Parsed { offset, scenario, lacks_examples } in block.scenarios {
            let span = reader.span_at(start + offset as u32);
            if lacks_examples {
                let message = format!("the outline \"{}\" has no `Examples:`", scenario.title);
                reader.raise(
                    &outline_without_examples::RULE,
                    span.offset,
                    message,
                    "add them, or make it a `Scenario:`",
                );
            }
            test.fields.push((Field::Scenario, Located { value: (&*scenario.title).into(), span }));
            matchers.push(Located { value: Matcher::Scenario(Box::new(scenario)), span });
        }
    }
    matchers
}

/// A name by itself, or under `function` with the `scenario` that it checks.
fn function(reader: &mut Reader, test: &Entity, item: Node) -> Option<Located<Matcher>> {
    let Some(entries) = item.entries() else { return reader.function(item, "testFunctions") };
    if let Some(title) = tree::get(&entries, "scenario").and_then(|title| reader.located(title, "scenario"))
        && test.texts(Field::Scenario).all(|known| known != title.value)
    {
        let similar = closest(&title.value, test.texts(Field::Scenario));
        let fix = similar.map_or("copy the title of one".into(), |similar| format!("did you mean \"{similar}\"?"));
        reader.raise(
            &unknown_scenario::RULE,
            title.span.offset,
            format!("{} has no scenario \"{}\"", test.id, title.value),
            fix,
        );
    }
    let name = tree::get(&entries, "function");
    if name.is_none() {
        reader.fail(
            item.offset(),
            "an item of `testFunctions` has no `function`",
            "name the function, or remove the item",
        );
    }
    reader.function(name?, "function")
}
