//! Which of a report's waivers hold, by its own date and builds.

use foldhash::HashMap;
use tracelock_core::verdict::Cover;
use tracelock_core::waiver::{self, Occasion, Terms, WaiverState};

use super::{Audit, require};

impl<'r> Audit<'r> {
    /// By requirement. Whether its text is the approved one cannot be told from a report.
    pub(super) fn covers(&mut self) -> HashMap<&'r str, Cover<'r>> {
        let report = self.report;
        let artifacts = report.cases.iter().filter(|_| !report.waivers.is_empty()).flat_map(|case| &case.artifacts);
        let occasion = Occasion {
            day: report.inputs.as_ref().and_then(|inputs| waiver::day(inputs.as_of.as_ref()?)),
            current_build: report.policy.iter().flat_map(|it| &it.current_build).map(|it| (&**it.0, &**it.1)).collect(),
            stamps: artifacts.flat_map(|(key, values)| values.iter().map(|value| (&**key, &**value))).collect(),
        };
        let mut covers: HashMap<_, Cover> = HashMap::default();
        for row in &report.waivers {
            let terms = Terms { expires: row.expires.as_deref(), build: row.build.as_deref() };
            let lapse = row.reworded.then_some(WaiverState::Reworded).or_else(|| terms.lapse(&occasion));
            let fits = match row.state {
                WaiverState::Unneeded => true,
                WaiverState::InForce | WaiverState::Outgrown => lapse.is_none(),
                state => lapse == Some(state),
            };
            require!(self, fits, "{} is called {}, which its terms do not bear out", row.id, row.state);
            if lapse.is_none() {
                let cases: Vec<_> = row.cases.iter().map(|case| &**case).collect();
                covers.entry(&*row.requirement).or_default().add(&cases);
            }
        }
        covers
    }
}
