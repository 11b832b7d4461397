//! The ids that pytest gives to parameter sets, and which set a case's name stands for.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};
use tree_sitter::Node;

use super::literal::{self, Literal};
use super::{Axis, Meaning, Outline};
use crate::rewrite::code::{Arguments, bare, is_sequence, items};

/// Stands in an id for a value that is no literal, which pytest may print as anything.
const GAP: char = '\u{fdd0}';

/// The elements that each id may stand for.
enum Ids {
    Whole(HashMap<String, Vec<usize>>),
    /// For a list in which some id has a gap. Repeats cannot be told there, so they are not numbered.
    WithGaps(Vec<(String, usize)>),
}

impl Ids {
    fn elements(&self, id: &str) -> Vec<usize> {
        match self {
            Self::Whole(ids) => ids.get(id).cloned().unwrap_or_default(),
            Self::WithGaps(ids) => {
                let digits = id.trim_end_matches(|last: char| last.is_ascii_digit()).len();
                let separator = (digits < id.len() && id[..digits].ends_with('_')).then(|| digits - 1);
                let unnumbered = || (digits..=id.len()).chain(separator).map(|end| &id[..end]);
                ids.iter().filter(|(known, _)| unnumbered().any(|id| fills(known, id))).map(|it| it.1).collect()
            }
        }
    }
}

/// Whether `id` is `known` with some text in each gap.
fn fills(known: &str, id: &str) -> bool {
    let Some((start, rest)) = known.split_once(GAP) else { return known == id };
    let (middle, end) = rest.rsplit_once(GAP).unwrap_or(("", rest));
    let inner = id.strip_prefix(start).and_then(|id| id.strip_suffix(end));
    inner.and_then(|inner| middle.split(GAP).try_fold(inner, |left, part| Some(left.split_once(part)?.1))).is_some()
}

/// What differs between pytest's versions and settings. An id is accepted in any of its forms.
#[derive(Clone, Copy)]
struct Dialect {
    /// Off under `disable_test_id_escaping_and_forfeit_all_rights_to_community_support`.
    escapes: bool,
    /// Recent versions name a value of over 100 characters by its position.
    shortens: bool,
    /// Since version 8, a repeated `a1` becomes `a1_0`, and not `a10`.
    separates: bool,
}

/// For each of a function's axes, the element of each case, if that is certain for all cases.
pub fn assign(outline: &Outline, axes: &[Option<Axis>], cases: &[&str]) -> Vec<Option<Vec<usize>>> {
    let ids: Vec<_> = axes.iter().map(|axis| all_ids(outline, axis.as_ref()?)).collect();
    let attempt = |is_open| cases.iter().map(|case| elements(&ids, case, is_open)).collect::<Option<Vec<_>>>();
    // Fixtures, classes and hooks may add parts of their own to a name, and a gap could swallow those.
    let found = ids
        .iter()
        .all(|ids| matches!(ids, Some(Ids::Whole(_))))
        .then(|| attempt(false))
        .flatten()
        .or_else(|| attempt(true));
    (0..axes.len()).map(|axis| found.as_ref()?.iter().map(|of_case| of_case[axis]).collect()).collect()
}

/// Cuts a name at dashes into one part for each axis. `None` if it cannot be, and for an axis with several readings.
fn elements(axes: &[Option<Ids>], name: &str, is_open: bool) -> Option<Vec<Option<usize>>> {
    let dashes = name.match_indices('-').map(|(at, _)| at + 1);
    let cuts: Vec<_> = [0].into_iter().chain(dashes).chain([name.len() + 1]).collect();
    let last = cuts.len() - 1;
    let part = |from: usize, to: usize| &name[cuts[from]..cuts[to] - 1];
    let spans = || (0..last).flat_map(|from| (from + 1..=last).map(move |to| (from, to)));
    let fits =
        |axis: &Option<Ids>, (from, to)| axis.as_ref().is_none_or(|ids| !ids.elements(part(from, to)).is_empty());

    let mut starts = vec![(0..=last).map(|cut| is_open || cut == 0).collect::<Vec<_>>()];
    for axis in axes {
        let mut next = vec![false; last + 1];
        spans().filter(|span| starts[starts.len() - 1][span.0] && fits(axis, *span)).for_each(|it| next[it.1] = true);
        starts.push(next);
    }
    let mut ends: Vec<_> = (0..=last).map(|cut| is_open || cut == last).collect();
    let mut found = vec![None; axes.len()];
    for (index, axis) in axes.iter().enumerate().rev() {
        let taken: Vec<_> = spans().filter(|it| starts[index][it.0] && ends[it.1] && fits(axis, *it)).collect();
        taken.first()?;
        let mut readings = axis.iter().flat_map(|ids| taken.iter().flat_map(|it| ids.elements(part(it.0, it.1))));
        found[index] = readings.next().filter(|first| readings.all(|other| other == *first));
        ends.fill(false);
        taken.iter().for_each(|span| ends[span.0] = true);
    }
    Some(found)
}

fn all_ids(outline: &Outline, axis: &Axis) -> Option<Ids> {
    let (mut all, mut with_gaps) = (HashMap::<_, Vec<_>>::default(), Vec::new());
    for bits in 0..8 {
        let dialect = Dialect { escapes: bits & 1 == 0, shortens: bits & 2 != 0, separates: bits & 4 == 0 };
        let mut ids = plain_ids(outline, axis, dialect)?;
        if ids.iter().any(|id| id.contains(GAP)) {
            with_gaps.extend(ids.into_iter().zip(0..));
            continue;
        }
        let is_simple =
            !number_repeats(&mut ids, dialect) && ids.iter().all(|id| id.len() <= 100 && !id.contains('\\'));
        ids.into_iter().enumerate().for_each(|(element, id)| all.entry(id).or_default().push(element));
        if bits == 0 && is_simple {
            break;
        }
    }
    with_gaps.sort_unstable();
    with_gaps.dedup();
    Some(if with_gaps.is_empty() { Ids::Whole(all) } else { Ids::WithGaps(with_gaps) })
}

fn plain_ids(outline: &Outline, axis: &Axis, dialect: Dialect) -> Option<Vec<String>> {
    let code = outline.code;
    if axis.is_open || axis.names.is_empty() || axis.ids.is_some_and(|ids| !is_sequence(ids)) {
        return None;
    }
    let given = axis.ids.map(items).unwrap_or_default();
    let id = |(index, element): (usize, &Node)| {
        let element = bare(*element);
        let (values, own) = if outline.imports.meaning(code, element) == Meaning::Param {
            let arguments = Some(Arguments::of(code, element)).filter(|it| it.unpacked.is_none())?;
            (arguments.positional.clone(), arguments.keyword("id"))
        } else if axis.is_single {
            Axis::is_value(code, element).then(|| (vec![element], None))?
        } else {
            is_sequence(element).then(|| (items(element), None))?
        };
        if values.len() != axis.names.len() || values.iter().any(|value| value.kind() == "list_splat") {
            return None;
        }
        if let Some(id) = own.iter().chain(given.get(index)).find(|id| id.kind() != "none") {
            return Some(printed(literal::read(code, *id)?, dialect));
        }
        let part = |(value, name): (&Node, &String)| match literal::read(code, *value) {
            Some(Literal::Text(text) | Literal::Bytes(text)) if dialect.shortens && text.chars().count() > 100 => {
                format!("{name}{index}")
            }
            Some(literal) => printed(literal, dialect),
            None if literal::is_collection(bare(*value)) => format!("{name}{index}"),
            None => GAP.into(),
        };
        Some(values.iter().zip(&axis.names).map(part).collect::<Vec<_>>().join("-"))
    };
    axis.elements.iter().enumerate().map(id).collect()
}

fn printed(literal: Literal, dialect: Dialect) -> String {
    let (text, is_bytes) = match literal {
        Literal::None => return "None".into(),
        Literal::Printed(text) => return text,
        Literal::Text(text) if !dialect.escapes && !text.contains(GAP) => return text,
        Literal::Text(text) => (text, false),
        Literal::Bytes(text) => (text, true),
    };
    let mut id = String::new();
    for letter in text.chars() {
        let _ = match letter {
            '\\' if !is_bytes => write!(id, "\\\\"),
            '\t' | '\n' | '\r' => write!(id, "{}", letter.escape_default()),
            ' '..='~' => write!(id, "{letter}"),
            ..='\u{ff}' => write!(id, "\\x{:02x}", u32::from(letter)),
            ..='\u{ffff}' => write!(id, "\\u{:04x}", u32::from(letter)),
            _ => write!(id, "\\U{:08x}", u32::from(letter)),
        };
    }
    id
}

/// Makes repeated ids unique, and says whether there were any.
fn number_repeats(ids: &mut [String], dialect: Dialect) -> bool {
    let mut taken = HashSet::default();
    let repeated = ids.iter().filter(|id| !taken.insert((*id).clone()));
    let mut next: HashMap<String, usize> = repeated.map(|id| (id.clone(), 0)).collect();
    for id in ids {
        let Some(number) = next.get_mut(id) else { continue };
        let separator = if dialect.separates && id.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
        *id = loop {
            let numbered = format!("{id}{separator}{number}");
            *number += 1;
            if taken.insert(numbered.clone()) || !dialect.separates {
                break numbered;
            }
        };
    }
    !next.is_empty()
}
