//! Rewrites one file, and reads the result again.

use tracelock_core::Text;

use super::code::Code;
use super::guards::Change;
use super::intent::{Intent, Test};
use super::locate::Found;
use super::read::{Axis, Outline, Package, Packages};
use super::refusals::{hidden_ids, package_marker, undecided, unfaithful_rewrite, unwritable_text};
use super::write::Draft;
use super::{Owner, Request, Rewritten, Settled, steps, write};
use crate::python::{Refusal, Sources};

#[derive(Default)]
pub struct File {
    pub change: Change,
    pub rewritten: Option<Rewritten>,
    pub refusals: Vec<Refusal>,
    pub unchanged: Vec<usize>,
    pub untagged: Vec<usize>,
}

pub fn rewrite<'a>(
    request: &Request,
    sources: &'a Sources,
    index: usize,
    mut outline: Outline<'a>,
    found: &[Found],
    packages: &Packages<'a>,
) -> File {
    let source = &sources.files[index];
    let mut file = File { change: Change { file: index, ..Change::default() }, ..File::default() };
    file.change.decided = found.iter().filter(|it| it.case.owner != Owner::Open).map(qualified).collect();
    file.change.decided.dedup();

    let package = packages.around(&source.path);
    let mut intent = Intent::new(&mut outline, found);
    let before = outline.effective(&package.tags);
    let mut settled = Vec::new();
    for test in &mut intent.tests {
        let (nearest, sum) = &before[test.scope];
        (test.ids, test.is_exact) = match test.owner() {
            Some(Owner::Id(_)) if sum.ids.is_empty() => {
                file.untagged.extend(test.cases.iter().map(|found| found.index));
                continue;
            }
            Some(Owner::Id(id)) => (vec![id.clone()], true),
            Some(Owner::None) => (Vec::new(), true),
            _ => match undecided::check(&outline, test, nearest, sum) {
                Some(_) if request.drop_unassigned => (Vec::new(), true),
                refusal => {
                    file.refusals.extend(refusal);
                    (nearest.ids.clone(), false)
                }
            },
        };
        settled.extend(test.cases.iter().filter(|_| test.is_decided()).map(|found| Settled {
            case: found.index,
            file: source.path.clone(),
            test: qualified(found),
            parameters: found.parameters.map(Into::into),
        }));
    }
    settled.sort_by_key(|it| it.case);
    settled.dedup_by_key(|it| it.case);

    let steps = steps::plan(&outline, &intent.tests, &package.tags.0, &before);
    let is_changed = steps.iter().any(|steps| !steps.is_empty());
    if is_changed || !found.is_empty() {
        // An id that cannot be read makes every other finding a guess.
        let unreadable: Vec<_> = outline.scopes.iter().flat_map(|scope| scope.unreadable.clone()).collect();
        if !unreadable.is_empty() {
            file.refusals = unreadable;
        }
    }
    let is_touched = |test: &&Test| test.is_decided() || outline.indices(test.scope).any(|it| !steps[it].is_empty());
    let touched: Vec<_> = intent.tests.iter().filter(is_touched).collect();
    file.refusals.extend(hidden_ids::check(&outline, &touched));
    file.refusals.extend(package_marker::check(&outline, &touched, &package));
    file.refusals.append(&mut intent.refusals);
    if !file.refusals.is_empty() {
        file.untagged.clear();
    } else if !is_changed {
        file.unchanged = settled.iter().map(|it| it.case).collect();
    } else {
        let edited: Vec<_> = steps.iter().map(|steps| !steps.is_empty()).collect();
        let written = write::splices(&outline, &intent, &steps, request.line_length).and_then(|splices| {
            let draft = Draft::new(&outline).edited(&splices);
            let (text, changed) = read_again(&outline, draft, &intent, &edited, &package, sources)?;
            let bytes = source.encode(&text).map_err(|cause| unwritable_text::refusal(&outline, &cause))?;
            Ok((text, bytes, changed))
        });
        match written {
            Err(refusal) => file.refusals.push(refusal),
            Ok((after_text, after, changed)) => {
                let (path, before, before_text) = (source.path.clone(), source.bytes().into(), source.text.clone());
                file.rewritten = Some(Rewritten { path, before, after, before_text, after_text, settled });
                file.change.changed = changed;
            }
        }
    }
    file
}

fn qualified(found: &Found) -> Vec<Text> {
    found.test.iter().copied().map(Text::from).collect()
}

/// Checks the new text against the intent. Returns it without the imports it no longer uses, and what has changed.
fn read_again(
    old: &Outline,
    draft: Draft,
    intent: &Intent,
    edited: &[bool],
    package: &Package,
    sources: &Sources,
) -> Result<(String, Vec<Vec<Text>>), Refusal> {
    let tree = draft.parse(old)?;
    let mut new = Outline::read(Code { path: old.code.path, text: &draft.text }, &tree, &sources.names);
    if let Some(splice) = write::unused_import(old, &new) {
        return read_again(old, draft.edited(&[splice]), intent, edited, package, sources);
    }
    for &(function, axis) in &intent.expanded {
        let call = new.scopes.get(function).and_then(|scope| scope.axes.get(axis));
        if let Some(axis) = call.and_then(|call| Axis::read(new.code, *call)) {
            new.expand(function, &axis);
        }
    }
    let (before, after) = (old.effective(&package.tags), new.effective(&package.tags));
    unfaithful_rewrite::check(old, &new, &intent.tests, &before, &after)?;

    let is_changed = |scope: &usize| {
        let (before, after) = (&before[*scope], &after[*scope]);
        edited[*scope]
            || old.scopes[*scope].is_collected && (before.0.ids != after.0.ids || before.1.ids != after.1.ids)
    };
    let mut changed: Vec<_> = (0..old.scopes.len()).filter(is_changed).map(|scope| old.qualified(scope)).collect();
    changed.sort();
    changed.dedup();
    Ok((draft.text, changed))
}
