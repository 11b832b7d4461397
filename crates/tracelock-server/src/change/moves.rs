//! Giving a case to another entity: its claims and its line in the lock, together.

use std::collections::BTreeSet;

use tracelock_core::attribute::Quarantine;
use tracelock_core::model::{Claim, EntityId, Kind};
use tracelock_core::order::natural;
use tracelock_core::policy::Mode;
use tracelock_core::selector::{Matcher, escape};
use tracelock_core::text::counted;
use tracelock_core::{Text, key};
use tracelock_model::forms::Format;
use tracelock_project::claims::Written;

use super::{Drafted, Ground};
use crate::refusal::{Conflict, Refusal};

impl Ground<'_> {
    pub(super) fn move_case(
        &self,
        case_key: &str,
        from: &[Text],
        to: Option<&str>,
        expand: bool,
    ) -> Result<Drafted, Refusal> {
        let (loaded, attribution) = (self.snapshot.loaded(), &self.snapshot.assessment().attribution);
        let model = &loaded.model;
        let refuse = |why: String| Err(Refusal::conflict("refused", why));
        let (target, path) = key::split(case_key).unwrap_or_default();
        let stale =
            || Refusal::conflict("stale-form", format!("{case_key} has changed since it was shown; nothing was saved"));
        let decided = attribution.decided(loaded.evidence.find(target, path).ok_or_else(stale)?);
        if attribution.ids(decided.decision.owners()) != from {
            return Err(stale());
        }
        if decided.decision.quarantine == Some(Quarantine::MultiTag) {
            return refuse("the test names several ids, which no claim overrules; correct its tags".into());
        }
        let to = to.map(|id| self.snapshot.find(id)).transpose()?;
        if let Some(id) =
            to.filter(|&id| !model[id].kind.is_verifiable() || self.snapshot.format_of(id) != Format::Yaml)
        {
            return refuse(format!(
                "{} cannot claim a case; only a requirement, need or mitigation in YAML can",
                model[id].id
            ));
        }
        let by_tag = decided.case.tags().iter().filter_map(|tag| model.find_verifiable(tag)).find(|&id| Some(id) != to);
        let is_kept = |&id: &EntityId| to.is_none_or(|to| !model[id].is_exclusive() && !model[to].is_exclusive());
        if let Some(id) = by_tag.filter(is_kept).filter(|_| model.policy.attribution == Mode::Hybrid) {
            return refuse(format!("its tag would still give it to {}; change the tag in the test", model[id].id));
        }

        let mut claims = Vec::new();
        for name in BTreeSet::from([path, decided.case.name()]) {
            model.claim_index().on(target).matching(model, name, |claim| claims.push(claim));
        }
        let held_by_test = decided
            .decision
            .stakes
            .iter()
            .filter_map(|it| it.claim)
            .map(|it| &model[model.claim(it).entity])
            .find(|it| it.kind == Kind::Test);
        if let Some(test) = held_by_test {
            return refuse(format!("it counts through the test case {}; change what that verifies", test.id));
        }
        let is_claimed = claims.iter().any(|claim| Some(claim.entity) == to);
        claims.retain(|claim| Some(claim.entity) != to);
        let replacements: Vec<_> =
            claims.iter().map(|claim| (claim, self.others_picked(claim, target, path))).collect();
        let wide = replacements
            .iter()
            .filter(|(claim, _)| claim.matcher.named_case().is_none() && !decided.case.is_synthetic());
        let wide = wide.map(|(claim, others)| {
            let message = format!(
                "the claim of {} on {} becomes {}",
                model[claim.entity].id,
                claim.describe(),
                counted(others.len(), "literal selector")
            );
            Conflict { entities: vec![model[claim.entity].id.clone()], ..Conflict::new("needs-expansion", message) }
        });
        if let Some(wide) = Some(Vec::from_iter(wide)).filter(|wide| !wide.is_empty() && !expand) {
            return Err(
                Refusal::conflict("needs-expansion", "new tests would then no longer be picked up").because(wide)
            );
        }

        let holders = BTreeSet::from_iter(claims.iter().map(|claim| claim.entity).chain(to.filter(|_| !is_claimed)));
        self.check_writable(holders.iter().copied())?;
        let mut drafts = loaded.edit_entities(holders.into_iter(), |id, fields| {
            let mut written = Written::of(model, &model[id], fields);
            for (claim, others) in replacements.iter().filter(|(claim, _)| claim.entity == id) {
                written.replace(target, claim.matcher, others);
            }
            if Some(id) == to {
                // The level tells how the test is run, so it goes with the case.
                let level = claims.iter().find_map(Claim::level);
                written.add(
                    target,
                    &Vec::from_iter((!decided.case.is_synthetic()).then(|| escape(path).into_owned())),
                    level,
                );
            }
        })?;
        drafts.extend(self.edit_lock(|lock| lock.assign(target, path, to.map(|id| model[id].id.clone())))?);
        Ok(drafts.into())
    }

    /// Selectors for what else `claim` picks. The lock knows the cases that have no result, which must stay expected.
    fn others_picked(&self, claim: &Claim, target: &str, moved: &str) -> Vec<String> {
        let loaded = self.snapshot.loaded();
        let present = loaded
            .evidence
            .target(target)
            .into_iter()
            .flat_map(|it| loaded.evidence.cases_of(it))
            .map(|case| case.name());
        let locked = loaded
            .lock()
            .and_then(|lock| lock.content.target(target))
            .into_iter()
            .flat_map(|it| &it.entries)
            .map(|it| &*it.path);
        let is_picked = |path: &&str| {
            *path != moved
                && *path != key::WHOLE_TARGET
                && !matches!(claim.matcher, Matcher::Literal(_))
                && claim.matcher.matches(path)
        };
        let mut paths: Vec<_> = present.chain(locked).filter(is_picked).collect();
        paths.sort_by(|a, b| natural(a, b));
        paths.dedup();
        paths.into_iter().map(|path| escape(path).into_owned()).collect()
    }
}
