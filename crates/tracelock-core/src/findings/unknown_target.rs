use super::Finding;
use crate::lock::Lock;
use crate::model::Model;
use crate::order::natural;
use crate::{Text, suggest};

rule! {
    /// ## What it does
    /// With `validate --known-targets FILE`, reports a label in a claim, in `config.variants` or in the lock that the
    /// file does not list. `suite:` and `record:` targets are exempt.
    ///
    /// ## Why it matters
    /// A claim on a target that does not exist looks like a test that merely did not run.
    ///
    /// ## Example
    /// `//pump:flow_tst`, when `bazel query 'tests(//...)'` prints `//pump:flow_test`. Correct the label.
    "unknown-target", Claims, Fixed(Error)
}

/// `known` holds canonical labels in natural order.
pub fn check(model: &Model, lock: Option<&Lock>, known: &[Text]) -> Vec<Finding> {
    let raise = |label: &str| {
        let position = known.binary_search_by(|known| natural(known, label)).err()?;
        let near = known[suggest::neighbourhood(position, known.len())].iter().map(Text::as_str);
        let fix = suggest::closest(label, near)
            .map_or("correct the label".into(), |similar| format!("did you mean {similar}?"));
        let is_label = !crate::label::is_pseudo(label) && crate::label::canonical(label, "").is_ok();
        is_label.then(|| RULE.raise(format!("{label} is not among the known targets"), fix))
    };
    let written = model.written_targets();
    let mut found: Vec<_> =
        written.filter_map(|(id, label)| Some(raise(&label.value)?.at(model.place(label.span)).about(id))).collect();
    if let Some(Lock { source, content }) = lock {
        found.extend(
            content.targets.iter().filter_map(|target| Some(raise(&target.label)?.at(source.place(target.offset)))),
        );
    }
    found
}
