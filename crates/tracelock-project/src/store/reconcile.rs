//! Which counts, where a report lies on the disk and a run of its feed is stored.

use foldhash::{HashMap, HashSet};
use tracelock_core::Text;
use tracelock_core::evidence::Report;

use super::ingest::{is_older, unanswered_failure};
use super::{Entry, prepare};
use crate::{Project, Request};

impl Project {
    /// A fresh report hides the stored run that an ingest would replace with it, and takes over its failures on the same
    /// build. Returns the stored reports that count, and the paths of the fresh ones that only repeat those.
    pub(crate) fn reconcile(
        &self,
        stored: Vec<Entry>,
        fresh: &mut [Report],
        request: &Request,
    ) -> (Vec<Report>, HashSet<String>) {
        let mut successors: HashMap<_, Vec<usize>> = HashMap::default();
        for (position, report) in fresh.iter().enumerate().filter(|_| !stored.is_empty()) {
            let feeds = [Some(self.feed_for_path(&report.file.path)), report.file.feed.as_deref().map(Into::into)];
            for setting in report.settings() {
                feeds
                    .iter()
                    .flatten()
                    .for_each(|feed| successors.entry((feed.clone(), setting.clone())).or_default().push(position));
            }
        }
        let (mut counting, mut repeats) = (Vec::new(), HashMap::<usize, usize>::default());
        for Entry { run, .. } in stored {
            let key = &run.header.key;
            let setting = [&key.configuration, &key.environment].map(|name| name.as_ref().map(Text::from));
            let own = successors.get(&(key.feed.clone(), setting)).map_or(&[][..], Vec::as_slice);
            // The same bytes are no new run, unless Bazel's events vouch for them.
            let is_repeat = |report: &Report| {
                let digest = prepare::digest(&self.workspace.root.join(&report.file.path), "");
                request.build_events.is_empty()
                    && digest.is_ok_and(|digest| run.seen().any(|seen| seen.digest == digest))
            };
            let is_later = |Report { file, .. }: &Report| {
                file.stated_date
                    .or(file.date)
                    .is_none_or(|time| !is_older(time, file.stated_date.is_some(), &run.header))
            };
            if own.iter().all(|&position| is_repeat(&fresh[position])) {
                own.iter().for_each(|&position| *repeats.entry(position).or_default() += 1);
            } else if own.iter().any(|&position| is_later(&fresh[position]))
                && unanswered_failure(&run, own.iter().map(|&position| &fresh[position])).is_none()
            {
                own.iter().for_each(|&position| run.mark_flaky_in(&mut fresh[position]));
                continue;
            }
            counting.extend(run.into_reports());
        }
        let repeats = repeats.into_iter().filter(|&(position, entries)| entries >= fresh[position].settings().len());
        (counting, repeats.map(|(position, _)| fresh[position].file.path.clone()).collect())
    }
}
