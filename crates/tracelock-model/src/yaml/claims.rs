//! `verified_by` and `validated_by`.

use tracelock_core::findings::{bad_selector, bare_target_reference, whole_target_reference};
use tracelock_core::model::ClaimGroup;
use tracelock_core::selector::Matcher;
use tracelock_core::source::Located;
use tracelock_input::tree::{self, Entries, Node};

use super::unknown_field;
use crate::Reader;

const KEYS: &[&str] = &["target", "cases", "whole", "reason", "level"];

pub(super) fn read(reader: &mut Reader, node: Node) -> Vec<ClaimGroup> {
    let mut groups = Vec::with_capacity(node.one_or_many().count());
    groups.extend(node.one_or_many().filter_map(|item| read_item(reader, item)));
    groups
}

fn read_item(reader: &mut Reader, item: Node) -> Option<ClaimGroup> {
    let entries = if item.text().is_some() { Entries::new() } else { reader.mapping(item, "a claim")? };
    for entry in entries.iter().filter(|entry| !KEYS.contains(&entry.key)) {
        unknown_field(reader, entry, "a claim", KEYS);
    }
    let target = if item.text().is_some() { Some(item) } else { tree::get(&entries, "target") };
    let Some(target) = target.and_then(|target| reader.located(target, "target")) else {
        reader.fail(
            item.offset(),
            "a claim has no `target`",
            "name the target that `tracelock cases` shows before the `#`",
        );
        return None;
    };
    let level = tree::get(&entries, "level").and_then(|level| reader.located(level, "level"));
    let level = level.map(|level| Located { value: level.value.to_lowercase(), ..level });
    let whole = || vec![Located { value: Matcher::Whole, span: target.span }];
    let matchers = selectors(reader, &entries, &target.value, target.span.offset).unwrap_or_else(whole);
    Some(ClaimGroup { target: Some(target), matchers, level })
}

/// The selectors of a claim; `None` if it takes the whole target, or is so malformed that it might.
fn selectors(reader: &mut Reader, entries: &Entries, target: &str, offset: u32) -> Option<Vec<Located<Matcher>>> {
    let find = |key: &str| entries.iter().find(|entry| entry.key == key);
    let reason = tree::get(entries, "reason").and_then(|reason| reader.text(reason, "reason"));
    let choose = "list the `cases`, or write `whole: true` with a `reason`";
    let (rule, offset, problem, fix) = match (find("cases"), find("whole")) {
        (Some(_), Some(whole)) => (&bad_selector::RULE, whole.key_offset, "has both `cases` and `whole`", "keep one"),
        (Some(cases), None) => {
            let items: Vec<Node> = cases.value.items().into_iter().flatten().collect();
            if !items.is_empty() && items.iter().all(|item| item.text().is_some()) {
                let mut matchers = Vec::with_capacity(items.len());
                matchers.extend(items.into_iter().filter_map(|item| selector(reader, item)));
                return Some(matchers);
            }
            let fix = "write `cases: [\"Suite::name\"]`, with each selector in quotes";
            (&bad_selector::RULE, cases.key_offset, "has `cases` that are not a list of selectors", fix)
        }
        (None, Some(whole)) if whole.value.boolean() != Some(true) => {
            (&bad_selector::RULE, whole.key_offset, "has a `whole` that is not `true`", choose)
        }
        (None, Some(_)) if reason.is_some() => return None,
        (None, Some(_)) => {
            (&whole_target_reference::RULE, offset, "takes the whole target without a `reason`", "say why in `reason:`")
        }
        (None, None) if find("reason").is_some() => {
            (&bad_selector::RULE, offset, "has a `reason` but no `whole`", choose)
        }
        (None, None) => (&bare_target_reference::RULE, offset, "names no cases, so it takes them all", choose),
    };
    reader.raise(rule, offset, format!("the claim of {} on {target} {problem}", reader.entity), fix);
    None
}

fn selector(reader: &mut Reader, item: Node) -> Option<Located<Matcher>> {
    let written = item.text()?;
    let matcher = Matcher::parse(written).map_err(|why| {
        let fix = r"copy the path from `tracelock cases`, writing \* for a star and \\ for a backslash";
        reader.raise(&bad_selector::RULE, item.offset(), format!("\"{written}\" is not a selector: {why}"), fix);
    });
    Some(Located { value: matcher.ok()?, span: reader.span(item) })
}
