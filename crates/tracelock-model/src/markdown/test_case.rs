//! What a test case expects: its functions, and the scenarios in its body.

use tracelock_core::findings::{bad_gherkin, no_gherkin, outline_without_examples, unknown_scenario};
use tracelock_core::model::{Entity, Field};
use tracelock_core::selector::{Matcher, Scenario};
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
    let is_fenced =
        |offset: u32| outline.gherkin_blocks.iter().any(|it| it.contains(&((offset - body.span.offset) as usize)));
    let titles = || test.items(Field::Scenario).filter(|it| is_fenced(it.span.offset)).map(|it| it.value.as_str());
    let functions = items.into_iter().flatten().filter_map(|item| function(reader, test, titles(), item)).collect();
    test.expect(functions, scenarios);
}

fn scenarios(
    reader: &mut Reader,
    test: &mut Entity,
    outline: &Outline,
    body: &Located<&str>,
) -> Vec<Located<Scenario>> {
    if outline.gherkin_blocks.is_empty() {
        let fix = "add a fenced `gherkin` block with a `Feature:` and a `Scenario:`";
        reader.raise(&no_gherkin::RULE, test.span.offset, format!("{} has no `gherkin` block", test.id), fix);
    }
    let (mut all, mut language) = (Vec::new(), gherkin::Language::default());
    for (position, range) in outline.gherkin_blocks.iter().enumerate() {
        let start = body.span.offset + range.start as u32;
        match gherkin::parse(&body.value[range.clone()], &mut language) {
            Ok(block) => {
                if position == 0 && !block.has_feature {
                    let message = format!("the first `gherkin` block of {} has no `Feature:`", test.id);
                    reader.raise(&bad_gherkin::RULE, start, message, "open it with `Feature:` and a title");
                }
                all.extend(block.scenarios.into_iter().map(|parsed| (start + parsed.offset as u32, parsed)));
            }
            Err((offset, why)) => {
                let fix = "check the keywords, and that each doc string is closed";
                reader.raise(
                    &bad_gherkin::RULE,
                    start + offset as u32,
                    format!("this is not valid Gherkin: {why}"),
                    fix,
                );
            }
        }
    }
    for range in outline.prose(body.value.len()) {
        let strays = gherkin::strays(&body.value[range.clone()]).into_iter();
        all.extend(strays.map(|parsed| (body.span.offset + (range.start + parsed.offset) as u32, parsed)));
    }
    all.sort_by_key(|(offset, _)| *offset);
    let mut scenarios = Vec::new();
    for (offset, parsed) in all {
        let span = reader.span_at(offset);
        if parsed.lacks_examples {
            let message = format!("the outline \"{}\" has no `Examples:`", parsed.title);
            reader.raise(&outline_without_examples::RULE, offset, message, "add them, or make it a `Scenario:`");
        }
        scenarios.extend(parsed.scenarios().map(|value| Located { value, span }));
        test.fields.push((Field::Scenario, Located { value: parsed.title, span }));
    }
    scenarios
}

/// A name by itself, or under `function` with the `scenario` that it checks.
fn function<'t>(
    reader: &mut Reader,
    test: &Entity,
    titles: impl Iterator<Item = &'t str> + Clone,
    item: Node,
) -> Option<Located<Matcher>> {
    let Some(entries) = item.entries() else { return reader.function(item, "testFunctions") };
    if let Some(title) = tree::get(&entries, "scenario").and_then(|title| reader.located(title, "scenario"))
        && titles.clone().all(|known| known != title.value)
    {
        let similar = closest(&title.value, titles);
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
