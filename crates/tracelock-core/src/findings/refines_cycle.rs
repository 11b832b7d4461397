use super::Finding;
use crate::model::{Model, Relation};
use crate::text::listed;

rule! {
    /// ## What it does
    /// Reports requirements that refine one another in a circle.
    ///
    /// ## Why it matters
    /// Each would be verified by the others, and none by evidence.
    ///
    /// ## Example
    /// REQ-1 refines REQ-2, and REQ-2 refines REQ-1. Remove one of the links.
    "refines-cycle" ["E017"], References, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    // Where each entity is on the path being walked, while it is on it.
    let mut depth: Vec<Option<usize>> = vec![None; model.len()];
    let mut seen = vec![false; model.len()];
    let mut path = Vec::new();
    for (root, _) in model.entities() {
        let mut next = Some(root);
        loop {
            if let Some(id) = next.take().filter(|id| !std::mem::replace(&mut seen[id.index()], true)) {
                depth[id.index()] = Some(path.len());
                path.push((id, model[id].links(Relation::Refines)));
            }
            let Some((id, links)) = path.last_mut() else { break };
            let id = *id;
            let Some(link) = links.next() else {
                depth[id.index()] = None;
                path.pop();
                continue;
            };
            next = link.resolved;
            if let Some(start) = next.and_then(|parent| depth[parent.index()]) {
                let circle = listed(path[start..].iter().map(|(id, _)| &model[*id].id));
                let message = format!("these requirements refine one another in a circle: {circle}");
                found.push(
                    RULE.raise(message, "remove one of the links")
                        .on(model, &model[id], link.span)
                        .known_for(&model[id], "E017"),
                );
            }
        }
    }
}
