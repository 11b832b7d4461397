//! Which declarations are narrowed, removed and added.

use tracelock_core::Text;

use super::intent::Test;
use super::read::{Declaration, Outline, Tags};

pub enum Step<'o, 'a> {
    Replace(&'o Declaration<'a>, Tags<'a>),
    Remove(&'o Declaration<'a>),
    /// Spelt like this declaration.
    Add(&'o Declaration<'a>, Tags<'a>),
}

enum Fate<'t> {
    Keep,
    Narrow(&'t Text),
    Remove,
}

/// The steps for each scope, from the outside in. `before` is [`Outline::effective`].
pub fn plan<'o, 'a>(
    outline: &'o Outline<'a>,
    tests: &[Test],
    package: &Tags<'a>,
    before: &[(Tags<'a>, Tags<'a>)],
) -> Vec<Vec<Step<'o, 'a>>> {
    let mut below = vec![Vec::new(); outline.scopes.len()];
    for test in tests {
        outline.indices(test.scope).for_each(|scope| below[scope].push(test));
    }
    // Some hooks do not see a package's ids, so a test that had ids in its file keeps them there.
    let package = Tags { ids: Vec::new(), ..package.clone() };
    // What each scope will record, and whether unittest will see an id there.
    let mut after: Vec<(Tags, bool)> = Vec::new();
    let mut all = Vec::new();
    for (index, scope) in outline.scopes.iter().enumerate() {
        let (outer, is_seen) = scope.parent.map_or((&package, false), |parent| (&after[parent].0, after[parent].1));
        let (naming, others): (Vec<_>, Vec<_>) = scope.declarations.iter().partition(|it| it.has_ids());
        let without = others.iter().fold(Tags::default(), |tags, it| tags.beside(&it.tags)).within(outer);
        let lacking = |tags: &Tags<'a>| before[index].0.missing_in(tags);
        let (mut steps, mut tags) = (Vec::new(), without.clone());
        let mut kept = Vec::new();

        match fate(outline, index, &below[index], &without, lacking(&without).has_settings()) {
            Fate::Remove => steps.extend(naming.iter().map(|it| Step::Remove(it))),
            Fate::Keep if naming.is_empty() => {}
            Fate::Keep => {
                tags = scope.tags().within(outer);
                let carried = lacking(&tags);
                if carried.has_settings() && below[index].iter().any(|test| !test.ids.is_empty()) {
                    steps.push(Step::Replace(naming[0], naming[0].tags.clone().within(&carried)));
                    tags = carried.within(&tags);
                }
                kept = naming;
            }
            Fate::Narrow(id) => {
                kept.extend(naming.iter().max_by_key(|it| (!it.is_marker, it.tags.ids.contains(id))));
                let own = Tags { ids: vec![id.clone()], ..kept[0].tags.clone() };
                let own = own.clone().within(&lacking(&own.within(&without)));
                tags = own.clone().within(&without);
                steps.extend(naming.iter().filter(|it| it.node != kept[0].node).map(|it| Step::Remove(it)));
                if own.ids != kept[0].tags.ids || !own.has_settings_of(&kept[0].tags) {
                    steps.push(Step::Replace(kept[0], own));
                }
            }
        }
        let is_seen = is_seen || kept.iter().any(|it| !it.is_marker);

        if let Some(test) = below[index].first().filter(|test| test.scope == index && !test.ids.is_empty()) {
            let mut earlier = outline.chain(index).flat_map(|it| &it.declarations).filter(|it| it.has_ids());
            // unittest's own runner reads `rr.verifies`, but no marker.
            let is_unittest = scope.parent.is_some_and(|parent| outline.scopes[parent].has_bases);
            let lost = earlier
                .clone()
                .find(|it| is_unittest && !is_seen && !it.is_marker && it.tags.ids.contains(&test.ids[0]));
            let is_short = kept.is_empty() && (tags.ids != test.ids || lacking(&tags).has_settings());
            if let Some(like) = lost.or_else(|| earlier.next().filter(|_| is_short)) {
                steps.push(Step::Add(like, Tags { ids: test.ids.clone(), ..lacking(&tags) }));
            }
        }
        after.push((tags, is_seen));
        all.push(steps);
    }
    all
}

/// What becomes of the ids that a scope names. `without` is what it would record without them.
fn fate<'t>(outline: &Outline, scope: usize, tests: &[&'t Test], without: &Tags, lacks_settings: bool) -> Fate<'t> {
    let own = outline.scopes[scope].tags().ids;
    let mut exact = tests.iter().filter(|test| test.is_exact);
    let Some(first) = exact.next().filter(|_| !own.is_empty()) else { return Fate::Keep };
    let ([id], true) = (&first.ids[..], exact.all(|test| test.ids == first.ids)) else { return Fate::Remove };
    if own == first.ids {
        return Fate::Keep;
    }
    let names_nearer = |test: &Test, is_wanted: &dyn Fn(&Text) -> bool| {
        let nearer = outline.indices(test.scope).take_while(|it| *it != scope);
        nearer.flat_map(|it| &outline.scopes[it].declarations).any(|it| it.tags.ids.iter().any(is_wanted))
    };
    let suits = if own.contains(id) {
        tests.iter().all(|test| test.ids == first.ids || names_nearer(test, &|_| true))
    } else {
        let is_given = without.ids == first.ids && !lacks_settings;
        !is_given
            && tests.iter().all(|test| test.is_exact)
            && !tests.iter().all(|test| names_nearer(test, &|other| other == id))
    };
    if suits { Fate::Narrow(id) } else { Fate::Remove }
}
