use super::Finding;
use crate::model::{Entity, Field, Fingerprint, Kind, Model, Relation};
use crate::waiver::{day, stamp};

rule! {
    /// ## What it does
    /// Reports a waiver that lacks its one `requirement`, a `rationale`, an `approver`, the `fingerprint` of the
    /// requirement's text, or an end: a day in `expires`, or a stamp in `build`. Also one whose `status` is not `approved`.
    ///
    /// ## Why it matters
    /// A waiver lets an unproven requirement ship. An auditor asks who allowed that, why, for which text and for how long.
    ///
    /// ## Example
    /// `expires: next release`. Write a day such as `2027-03-31`, or `build: firmware=1.4.0`.
    "bad-waiver", Waivers, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (_, waiver) in model.entities().filter(|(_, entity)| entity.kind == Kind::Waiver) {
        for (field, problem, fix) in flaws(model, waiver) {
            let span = field.and_then(|field| waiver.field(field)).map_or(waiver.span, |it| it.span);
            found.push(RULE.raise(format!("{} {problem}", waiver.id), fix).on(model, waiver, span));
        }
    }
}

fn flaws(model: &Model, waiver: &Entity) -> impl Iterator<Item = (Option<Field>, &'static str, String)> {
    let (terms, lacks) = (waiver.terms(), |field| waiver.text(field).is_none());
    let is_for_one = waiver.links(Relation::Waives).count() == 1;
    let unapproved = waiver.text(Field::Fingerprint).and_then(Fingerprint::parse).is_none();
    let present = waiver.linked(Relation::Waives).next().filter(|_| is_for_one && unapproved).map(|id| {
        let fingerprint = model.fingerprint(&model[id]);
        format!("if it is approved for the present text of {}, write `fingerprint: {fingerprint}`", model[id].id)
    });
    let flaws = [
        (!is_for_one, None, "must name one `requirement`", "write a waiver for each"),
        (lacks(Field::Rationale), None, "has no `rationale`", "say why the requirement may go unproven"),
        (lacks(Field::Approver), None, "has no `approver`", "name who has approved it"),
        (
            waiver.text(Field::Status).is_some_and(|status| status != "approved"),
            Some(Field::Status),
            "has a `status` that is not `approved`",
            "delete the waiver, or the status; every waiver in the model counts",
        ),
        (
            lacks(Field::Expires) && lacks(Field::Build),
            None,
            "never ends",
            "give it a last day in `expires`, or its one `build` as KEY=VALUE",
        ),
        (
            terms.expires.is_some_and(|text| day(text).is_none()),
            Some(Field::Expires),
            "has an `expires` that is no day",
            "write it like 2027-03-31",
        ),
        (
            terms.build.is_some_and(|text| stamp(text).is_none()),
            Some(Field::Build),
            "has a `build` that is no stamp",
            "write KEY=VALUE, such as firmware=1.4.0",
        ),
    ];
    let flaws = flaws.into_iter().filter(|flaw| flaw.0).map(|(_, field, problem, fix)| (field, problem, fix.into()));
    flaws.chain(present.map(|fix| (Some(Field::Fingerprint), "has no `fingerprint` of its requirement", fix)))
}
