//! The worksheet as a page for review.

use std::borrow::Cow;
use std::io::{self, Write};

use tracelock_report::markdown::{escape, table};

use super::OPEN;
use crate::plan::Plan;

pub fn write(out: &mut dyn Write, plan: &Plan) -> io::Result<()> {
    let worksheet = &plan.worksheet;
    let ids = |ids: &[String]| Cow::from(ids.join(", "));
    writeln!(out, "# Attribution worksheet\n\n{}.", plan.summary_line())?;
    let rows = worksheet.targets.iter().filter(|it| it.cases > 0).map(|it| {
        let uncontested: Vec<_> = it.uncontested.iter().map(|(id, count)| format!("{id}: {count}")).collect();
        let cases = if it.per_case_output { it.cases.to_string().into() } else { "one for the whole target".into() };
        [
            it.target.as_str().into(),
            ids(&it.claimed_by),
            if it.shared { "yes" } else { "no" }.into(),
            cases,
            ids(&uncontested),
        ]
    });
    table(out, "Targets", ["Target", "Claimed by", "Shared", "Cases", "Uncontested"], rows)?;
    let rows = plan.without_evidence.iter().map(|(target, claimants)| [target.into(), ids(claimants)]);
    table(out, "Targets without evidence", ["Target", "Claimed by"], rows)?;
    for group in &worksheet.groups {
        let rows = group.cases.iter().map(|case| {
            let entry = super::Entry { group, case };
            let proposal = case.proposed.as_ref().map(|id| (id, &case.reason));
            let proposal = proposal.or(group.proposed.as_ref().map(|id| (id, &group.reason)));
            let proposal = proposal.map(|(id, why)| why.as_ref().map_or(id.clone(), |why| format!("{id}: {why}")));
            let owner = if entry.owner() == OPEN { "open" } else { entry.owner() };
            let status = case.status.as_deref().unwrap_or_default();
            [
                case.path.as_str().into(),
                status.into(),
                ids(entry.counts_toward()),
                proposal.unwrap_or_default().into(),
                owner.into(),
            ]
        });
        let heading = escape(format!("{} {}", group.target, group.group).trim_end()).into_owned();
        table(out, &heading, ["Case", "Status", "Counts toward", "Proposed", "Owner"], rows)?;
    }
    let rows = worksheet.target_scope.iter().map(|it| [it.case.as_str().into(), ids(&it.counts_toward)]);
    table(out, "Results of whole runs", ["Result", "Counts toward"], rows)
}
