//! What became of a quote that no longer holds: it has moved, or its text has changed.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::{HashMap, HashSet};
use similar::{ChangeTag, TextDiff};
use tracelock_core::documents::Quote;

use crate::formats::{Unit, normalise};
use crate::scope::{Miss, Scope, fits};

/// For how many units in all a search through the whole scope is made. A wrong document breaks every quote.
const SEARCH_BUDGET: usize = 2_000_000;
/// How many unchanged words stay on each side of a change.
const CONTEXT: usize = 6;

pub(crate) struct Mender<'s> {
    scope: &'s Scope<'s>,
    /// By their text, the units that the document has in scope or not.
    everything: OnceLock<HashMap<String, Vec<String>>>,
    searched: AtomicUsize,
    /// The positions of the units that some quote holds for.
    held: HashSet<usize>,
}

pub(crate) struct Advice {
    pub cause: String,
    pub fix: String,
    /// What leads to its text now.
    pub selector: Option<String>,
}

impl<'s> Mender<'s> {
    pub fn new(scope: &'s Scope<'s>, held: HashSet<usize>) -> Self {
        Self { scope, held, everything: OnceLock::new(), searched: AtomicUsize::new(0) }
    }

    pub fn advise(&self, quote: &Quote, Miss { why, hit }: Miss) -> Advice {
        let (quoted, advice) =
            (normalise(&quote.text), |cause, fix: &str| Advice { cause, fix: fix.into(), selector: None });
        if hit.as_ref().is_some_and(|hit| fits(quote, &quoted, &hit.text)) {
            return advice(why, "widen the selector of the source, or quote a unit in its scope");
        }
        if hit.as_ref().is_some_and(|hit| hit.text.contains(&*quoted)) && self.scope.with_text(&quoted).is_empty() {
            let cause = format!(
                "it is only a part of its unit: {}",
                word_diff(&quoted, hit.as_ref().map_or("", |hit| &hit.text))
            );
            return advice(cause, "quote all of the unit or, to leave it uncovered, add `partial: true`");
        }
        let mut locations = self.locations(quote, &quoted);
        // Standards repeat sentences. If one of two was reworded, its quote has not moved to the other.
        let is_reworded = hit.as_ref().is_some_and(|hit| likeness(&quoted)(hit) >= 60);
        locations.retain(|it| !(is_reworded && self.scope.position_of(it).is_some_and(|it| self.held.contains(&it))));
        match locations[..] {
            [location] if self.scope.position_of(location).is_none() => advice(
                format!("{why}; the text has moved to {location}, which is outside the scope"),
                "widen the selector of the source, and run `tracelock check --fix`",
            ),
            [location] => {
                let leads_there = |selector: &String| {
                    let moved = Quote {
                        selector: tracelock_core::source::Located { value: selector.into(), ..quote.selector },
                        ..quote.clone()
                    };
                    self.scope.find(&moved).is_ok()
                };
                let selector = self.scope.document.selector_for(location).filter(leads_there);
                let fix = selector.as_ref().map_or("correct the selector".into(), |it| {
                    format!("run `tracelock check --fix`, which writes `{it}`")
                });
                Advice { cause: format!("{why}; the text has moved to {location}"), fix, selector }
            }
            [] => match self.nearest(&quoted, hit.as_ref()) {
                Some(unit) => advice(
                    format!("the text has changed; {} has: {}", unit.location, word_diff(&quoted, &unit.text)),
                    "check that the requirement still fits, and then quote the new text",
                ),
                None => advice(
                    format!("{why}, and the text is nowhere else"),
                    "quote what took its place, or remove the requirement",
                ),
            },
            ref several => advice(
                format!("{why}; the text stands at {}", tracelock_core::text::listed(several)),
                "select the one that is meant",
            ),
        }
    }

    /// Where the document has the text. What only encloses a unit of the scope, or lies in one, is that unit.
    fn locations(&self, quote: &Quote, quoted: &str) -> Vec<&str> {
        let units = &self.scope.units;
        let mut found: Vec<&str> = match quote.is_partial {
            true => {
                self.searchable().iter().filter(|unit| unit.text.contains(quoted)).map(|unit| &*unit.location).collect()
            }
            false => self.scope.with_text(quoted).iter().map(|&position| &*units[position].location).collect(),
        };
        let lies_in = |inner: &str, outer: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        for other in self.everything.get_or_init(|| self.index_everything()).get(quoted).into_iter().flatten().take(100)
        {
            if !found.iter().any(|known| lies_in(known, other) || lies_in(other, known)) {
                found.push(other);
            }
        }
        found
    }

    fn index_everything(&self) -> HashMap<String, Vec<String>> {
        let mut index = HashMap::<_, Vec<_>>::default();
        self.scope
            .document
            .everything()
            .into_iter()
            .for_each(|unit| index.entry(unit.text).or_default().push(unit.location));
        index
    }

    /// Nothing, once the budget is spent.
    fn searchable(&self) -> &'s [Unit] {
        let units = &self.scope.units;
        if self.searched.fetch_add(units.len(), Ordering::Relaxed) < SEARCH_BUDGET { units } else { &[] }
    }

    /// The unit that shares most words with the quote, if that is a fair share.
    fn nearest<'u>(&'u self, quoted: &str, hit: Option<&'u Unit>) -> Option<&'u Unit> {
        let likeness = likeness(quoted);
        let candidates = if hit.is_some_and(|hit| likeness(hit) >= 80) { &[] } else { self.searchable() };
        let best = candidates
            .iter()
            .filter(|unit| unit.text != quoted)
            .rev()
            .chain(hit)
            .map(|unit| (likeness(unit), unit))
            .max_by_key(|(likeness, _)| *likeness);
        best.filter(|(likeness, _)| *likeness >= 40).map(|(_, unit)| unit).or(hit)
    }
}

/// The percentage of words that a unit shares with `quoted`.
fn likeness(quoted: &str) -> impl Fn(&Unit) -> usize {
    let (words, count): (HashSet<_>, _) = (quoted.split(' ').collect(), quoted.split(' ').count());
    move |unit| {
        let (shared, all) = unit
            .text
            .split(' ')
            .fold((0, 0), |(shared, all), word| (shared + usize::from(words.contains(word)), all + 1));
        100 * shared / count.max(all)
    }
}

/// As `git diff --word-diff` has it: `[-old-]` and `{+new+}`.
fn word_diff(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.split(' ').collect::<Vec<_>>());
    let diff = TextDiff::from_slices(&old, &new);
    let changes: Vec<_> = diff.iter_all_changes().collect();
    let runs = changes.chunk_by(|a, b| a.tag() == b.tag()).map(|run| {
        let words =
            |run: &[similar::Change<&str>]| run.iter().map(|change| change.value()).collect::<Vec<_>>().join(" ");
        match run[0].tag() {
            ChangeTag::Delete => format!("[-{}-]", words(run)),
            ChangeTag::Insert => format!("{{+{}+}}", words(run)),
            ChangeTag::Equal if run.len() > 3 * CONTEXT => {
                format!("{} … {}", words(&run[..CONTEXT]), words(&run[run.len() - CONTEXT..]))
            }
            ChangeTag::Equal => words(run),
        }
    });
    runs.collect::<Vec<_>>().join(" ")
}
