use super::{Finding, Scanned};
use crate::annotated::without_version;
use crate::annotation::{Annotation, TaggedTest};
use crate::evidence::Case;
use crate::text::listed;
use foldhash::HashMap;

rule! {
    /// ## What it does
    /// Reports a test that is tagged in its source code, but has no result that carries the tag. It takes `--scan`, or
    /// `scan --evidence`. In a lane, a test with no result at all is not reported.
    ///
    /// ## Why it matters
    /// `rr::verifies!` and `RR_VERIFIES` record their id when they run. If the test is ignored or disabled, or dies
    /// before that line, its requirement does not hear of it, and other tests may verify it alone.
    ///
    /// ## Example
    /// A test with `rr::verifies!("REQ-1")` has `#[ignore]`. Run it, or claim it in the model so that its skip counts.
    "unrecorded-tag", Evidence, Default(Warning), annotations: check
}

fn check(scanned: &Scanned, found: &mut Vec<Finding>) {
    let Scanned { evidence, annotated, options, .. } = scanned;
    let tagged =
        || annotated.all.iter().filter_map(|it| Some((it, it.test.as_ref()?))).filter(|_| evidence.case_count() > 0);
    let mut namesakes: HashMap<&str, Vec<&Case>> =
        tagged().map(|(_, test)| (bare_name(&test.name), Vec::new())).collect();
    for (_, case) in evidence.cases() {
        namesakes.get_mut(bare_name(case.name())).into_iter().for_each(|cases| cases.push(case));
    }
    for (annotation, test) in tagged() {
        let cases = || namesakes[bare_name(&test.name)].iter().filter(|case| is_of(case, annotation, test));
        let carries_it =
            |case: &&Case| annotation.ids.iter().any(|id| case.tags().iter().any(|tag| tag == without_version(id)));
        if cases().any(carries_it) {
            continue;
        }
        let said = format!("{} is tagged {}", test.name, listed(&annotation.ids));
        // A case with another tag has it from a nearer scope.
        let finding = match cases().find(|case| case.tags().is_empty()) {
            Some(case) => Finding {
                case: Some(evidence.key(case)),
                ..RULE.raise(
                    format!("{said}, but its result {} ({}) carries no tag", evidence.key(case), case.status()),
                    "let it run as far as its tag, with the hook in place; or claim it in the model",
                )
            },
            None if cases().next().is_some() || options.lane.is_set() => continue,
            None => RULE.raise(
                format!("{said}, but it has no result"),
                "run it and name its results; or leave its file out with --exclude",
            ),
        };
        found.push(Finding { entities: annotation.ids.clone(), ..finding.at(annotated.place(annotation)) });
    }
}

/// A test's own name, less its scopes and its parameters: `[fast]`, `/0` or ` (n=1)`.
fn bare_name(path: &str) -> &str {
    let path = path.split('[').next().unwrap_or(path);
    let name = path.rsplit("::").next().unwrap_or(path);
    name.split(['/', ' ']).next().unwrap_or(name)
}

fn is_of(case: &Case, annotation: &Annotation, test: &TaggedTest) -> bool {
    fn file_name(path: &str) -> Option<&str> {
        path.rsplit('/').next()
    }
    case.file().is_none_or(|file| file_name(file) == file_name(&annotation.path))
        && test.scopes.iter().all(|scope| case.path.contains(scope.as_str()))
}
