use super::{Finding, Scanned};
use crate::annotated::without_version;
use crate::annotation::{Annotation, TaggedTest};
use crate::evidence::Case;
use crate::key;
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
    let mut namesakes: HashMap<Box<str>, (Vec<Tagged>, Vec<&Case>)> = HashMap::default();
    let name_of = |test: &TaggedTest| key::path("", &test.name, |_| {});
    tagged().for_each(|it| namesakes.entry(name_of(it.1)).or_default().0.push(it));
    for (_, case) in evidence.cases() {
        let title = case.name().split_once("::").map_or(case.name(), |(_, title)| title);
        let name = if namesakes.contains_key(title) { title } else { bare_name(case.name()) };
        namesakes.get_mut(name).into_iter().for_each(|(_, cases)| cases.push(case));
    }
    for (annotation, test) in tagged() {
        let (rivals, all) = &namesakes[&name_of(test)];
        let best_fit = |case: &Case| rivals.iter().filter_map(|&rival| fit(case, rival)).max();
        let cases =
            || all.iter().filter(|case| fit(case, (annotation, test)).is_some_and(|own| Some(own) == best_fit(case)));
        let carries_it =
            |case: &&Case| annotation.ids.iter().any(|id| case.tags().iter().any(|tag| tag == without_version(id)));
        // A method runs under the name of each class that inherits it.
        let mut inherited = all.iter().filter(|case| !test.scopes.is_empty() && best_fit(case).is_none());
        if cases().any(carries_it) || (cases().next().is_none() && inherited.any(carries_it)) {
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

type Tagged<'a> = (&'a Annotation, &'a TaggedTest);

/// How many scopes tie `case` to a test of its name; `None` if it is of another.
fn fit(case: &Case, (annotation, test): Tagged) -> Option<usize> {
    fn file_name(path: &str) -> Option<&str> {
        path.rsplit('/').next()
    }
    let words = || case.path.split(|c: char| !c.is_alphanumeric() && c != '_');
    let fits = case.file().is_none_or(|file| file_name(file) == file_name(&annotation.path))
        && test.scopes.iter().all(|scope| words().any(|word| word == scope));
    fits.then_some(test.scopes.len())
}
