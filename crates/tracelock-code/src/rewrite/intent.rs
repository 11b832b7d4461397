//! What each test of a file is to declare.

use foldhash::HashMap;
use tracelock_core::Text;

use super::Owner;
use super::locate::Found;
use super::read::{self, Axis, Kind, Outline};
use super::refusals::{conflicting_decisions, unsplittable_parameters};
use crate::python::Refusal;

/// A function, or one of its parameter sets: the smallest thing that can have a declaration of its own.
pub struct Test<'a> {
    pub scope: usize,
    /// They all have the same owner. None if it is not on the worksheet.
    pub cases: Vec<&'a Found<'a>>,
    pub ids: Vec<Text>,
    /// Whether no scope around it may name another id, so that it has `ids` even where those of all scopes add up.
    pub is_exact: bool,
}

impl Test<'_> {
    pub fn owner(&self) -> Option<&Owner> {
        self.cases.first().map(|found| &found.case.owner)
    }

    pub fn is_decided(&self) -> bool {
        self.owner().is_some_and(|owner| *owner != Owner::Open)
    }
}

/// The tests of a file, as yet without ids.
#[derive(Default)]
pub struct Intent<'a> {
    pub tests: Vec<Test<'a>>,
    /// The functions whose parameter sets were given scopes, each with its axis.
    pub expanded: Vec<(usize, usize)>,
    pub refusals: Vec<Refusal>,
}

impl<'a> Intent<'a> {
    pub fn new(outline: &mut Outline, found: &'a [Found]) -> Self {
        let mut cases: HashMap<usize, Vec<&Found>> = HashMap::default();
        for found in found {
            found.functions.iter().for_each(|function| cases.entry(*function).or_default().push(found));
        }
        let mut intent = Self::default();
        for index in 0..outline.scopes.len() {
            let (scope, cases) = (&outline.scopes[index], cases.remove(&index).unwrap_or_default());
            if scope.kind == Kind::Function && (scope.is_collected || !cases.is_empty()) {
                let refusal = intent.add(outline, index, cases).err();
                intent.refusals.extend(refusal);
            }
        }
        intent
    }

    fn add(&mut self, outline: &mut Outline, function: usize, cases: Vec<&'a Found>) -> Result<(), Refusal> {
        conflicting_decisions::check(outline, function, &cases)?;
        let test = |scope, cases| Test { scope, cases, ids: Vec::new(), is_exact: false };
        let scope = &outline.scopes[function];
        let marked = scope.marked_axis;
        if marked.is_none() && cases.iter().all(|found| found.parameters.is_none()) {
            self.tests.push(test(function, cases));
            return Ok(());
        }
        let axes: Vec<_> = scope.axes.iter().map(|call| Axis::read(outline.code, *call)).collect();
        let names: Option<Vec<_>> = cases.iter().map(|found| found.parameters).collect();
        let assigned = names.map(|names| read::assign(outline, &axes, &names)).unwrap_or_default();
        let mut choices = axes.iter().enumerate().filter(|(index, _)| marked.is_none_or(|marked| marked == *index));
        let is_whole = marked.is_none() && agree(&cases);
        let chosen = choices.find_map(|(index, axis)| {
            let axis = axis.as_ref()?;
            let mut sets = vec![Vec::new(); axis.elements.len()];
            if !cases.is_empty() {
                cases.iter().zip(assigned.get(index)?.as_ref()?).for_each(|(found, set)| sets[*set].push(*found));
            }
            // Where all cases agree, only a parameter set that is not on the worksheet calls for a split.
            let suits = if is_whole { sets.iter().any(Vec::is_empty) } else { sets.iter().all(|set| agree(set)) };
            suits.then_some((index, axis, sets))
        });
        match chosen {
            Some((index, axis, sets)) => {
                let first = outline.expand(function, axis);
                self.expanded.push((function, index));
                self.tests.extend((first..).zip(sets).map(|(scope, cases)| test(scope, cases)));
            }
            None if is_whole || cases.is_empty() => self.tests.push(test(function, cases)),
            None => {
                let is_known = !assigned.is_empty() && assigned.iter().all(Option::is_some);
                return Err(unsplittable_parameters::unmatched(outline, function, is_known));
            }
        }
        Ok(())
    }
}

fn agree(cases: &[&Found]) -> bool {
    cases.iter().all(|found| found.case.owner == cases[0].case.owner)
}
