//! The rules for cases, targets and quarantines.

use foldhash::HashMap;
use tracelock_core::attribute::Quarantine;
use tracelock_core::key::{self, WHOLE_TARGET};
use tracelock_core::label;
use tracelock_core::members::Via;
use tracelock_core::order::natural;
use tracelock_core::policy::Mode;

use super::{Audit, owners, require};
use crate::json::wire::{CaseRow, TargetRow};

impl<'r> Audit<'r> {
    pub(super) fn check_cases(&mut self) {
        let mut targets: HashMap<&str, TargetRow> = HashMap::default();
        let mut by_path: HashMap<&str, Vec<&CaseRow>> = HashMap::default();
        for row in &self.report.cases {
            self.check_case(row);
            let target = targets.entry(&row.target).or_default();
            target.synthetic = row.synthetic && target.cases == 0;
            target.cases += 1;
            target.owned += usize::from(owners(row).next().is_some());
            target.quarantined += usize::from(row.quarantine.is_some());
            target.owners.extend(owners(row).map(Into::into));
            if owners(row).next().is_some() && !row.distinct {
                by_path.entry(&row.path).or_default().push(row);
            }
        }
        self.check_targets(targets);
        let mut same_path: Vec<_> = by_path.into_values().filter(|rows| rows.len() > 1).collect();
        same_path.sort_by_key(|rows| &rows[0].case);
        same_path.iter().for_each(|rows| self.check_same_code(rows));
    }

    fn check_case(&mut self, row: &CaseRow) {
        let (case, attribution) = (&row.case, &self.report.attribution);
        let is_canonical =
            key::split(case) == Some((&row.target, &row.path)) && key::flaw(&row.path, &row.path).is_none();
        require!(self, is_canonical, "{case} is not the canonical key of its target and path");
        require!(self, attribution.targets.contains_key(&row.target), "the target of {case} is not listed");
        require!(self, row.synthetic == (row.path == WHOLE_TARGET), "{case} is wrong about being synthetic");

        let worst = row.results.iter().map(|result| result.status).max();
        require!(self, worst.is_none_or(|worst| worst == row.status), "{case} differs from its worst result");

        let is_owned = owners(row).next().is_some();
        let may_share = is_owned && owners(row).all(|owner| self.is_shared(owner));
        for owner in owners(row) {
            require!(
                self,
                self.is_verifiable(owner),
                "{case} is owned by {owner}, which is no requirement, need or mitigation"
            );
        }
        require!(self, row.owners.is_empty() || (row.owner.is_none() && may_share), "{case} has several owners");
        require!(self, row.via.is_some() == is_owned, "{case} has a `via` that does not go with its owner");
        require!(self, row.quarantine.is_none() || !is_owned, "{case} is quarantined, but owned");
        let all_share = || row.declared.iter().all(|id| !self.is_verifiable(id) || self.is_shared(id));
        let is_tolerated =
            all_share() && (may_share || (!is_owned && self.entities.keys().any(|id| self.is_shared(id))));
        let is_multi_tag = row.quarantine == Some(Quarantine::MultiTag);
        require!(
            self,
            row.declared.iter().filter(|id| !row.tests.contains(id)).count() < 2 || is_multi_tag || is_tolerated,
            "{case} declares several ids, but is not `multi-tag`"
        );
        require!(
            self,
            row.declared.len() > 1 || !is_multi_tag,
            "{case} is `multi-tag`, but does not declare several ids"
        );
        if row.via == Some(Via::Tag) {
            require!(
                self,
                attribution.mode == Mode::Hybrid,
                "{case} is owned through a tag, which `attribution: model` forbids"
            );
            let is_declared = owners(row).all(|owner| row.declared.iter().any(|id| id == owner));
            require!(self, is_declared, "{case} is owned through a tag that it does not have");
        }
    }

    fn check_targets(&mut self, mut counted: HashMap<&str, TargetRow<'r>>) {
        let attribution = &self.report.attribution;
        for (name, stated) in &attribution.targets {
            let is_canonical =
                label::canonical(name, &attribution.main_repo).is_ok_and(|canonical| canonical == **name);
            require!(self, is_canonical, "{name} is not a canonical target");
            let mut derived = counted.remove(&**name).unwrap_or_default();
            derived.owners.sort_by(|a, b| natural(a, b));
            derived.owners.dedup();
            let ran = stated.ran || derived.cases > 0 || stated.tainted.is_some();
            let derived = TargetRow { ran, tainted: stated.tainted.clone(), in_lane: stated.in_lane, ..derived };
            self.compare(|| format!("the target {name}"), stated, &derived);
        }
        for loss in self.report.inputs.iter().flat_map(|inputs| &inputs.losses) {
            require!(self, self.is_tainted(&loss.target), "{} lost results, but is not tainted", loss.target);
        }
    }

    /// `rows` are owned and have one path.
    fn check_same_code(&mut self, rows: &[&CaseRow]) {
        let variants = &self.report.attribution.variants;
        let mut groups: HashMap<(Option<&str>, Option<usize>), Vec<&CaseRow>> = HashMap::default();
        let is_vague = !rows[0].synthetic
            && rows.iter().any(|row| label::is_pseudo(&row.target))
            && rows.iter().any(|row| row.file.is_none());
        for &row in rows {
            let by_file = row.file.as_deref().map(|file| (Some(file), None));
            let by_variant =
                variants.iter().position(|group| group.contains(&row.target)).map(|group| (None, Some(group)));
            for key in [by_file, by_variant, is_vague.then_some((None, None))].into_iter().flatten() {
                groups.entry(key).or_default().push(row);
            }
        }
        let clashes = groups.values().any(|group| {
            group.iter().any(|row| owners(row).next() != owners(group[0]).next())
                && group.iter().flat_map(|row| owners(row)).any(|owner| !self.is_shared(owner))
        });
        require!(
            self,
            !clashes,
            "the test {} is the same code in several targets, but has different owners",
            rows[0].path
        );
    }
}
