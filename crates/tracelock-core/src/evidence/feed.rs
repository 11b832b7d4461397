//! Feeds: named origins of results, such as a CI job or a rig.

use std::sync::Arc;

use foldhash::HashMap;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::case::add_new;
use super::{CaseId, Evidence, ReportFile, Status, Target};
use crate::gaps::GapKind;
use crate::text::counted;
use crate::{Text, label};

#[derive(Clone, Debug, Default)]
pub struct Feed {
    pub name: Text,
    pub lane: Option<Text>,
    /// The id of the configuration that all its results are of.
    pub configuration: Option<Text>,
    pub max_age: Option<SignedDuration>,
    /// What it skips is run by another feed, whose result then counts in place of the skip.
    pub skips_run_elsewhere: bool,
    /// Some of its files were read.
    pub is_read: bool,
    pub problems: Vec<FeedProblem>,
}

#[derive(Clone, Debug)]
pub enum FeedProblem {
    /// This path holds no results.
    Missing(String),
    Shards {
        found: usize,
        declared: usize,
    },
    /// This is its oldest file.
    Expired {
        file: String,
        date: Timestamp,
    },
}

impl FeedProblem {
    pub fn kind(&self) -> GapKind {
        match self {
            Self::Missing(_) => GapKind::MissingFeed,
            Self::Shards { .. } => GapKind::MissingShard,
            Self::Expired { .. } => GapKind::ExpiredFeed,
        }
    }

    pub fn describe(&self, feed: &Feed) -> String {
        let problem = match self {
            Self::Missing(path) => format!("has no results in {path}"),
            Self::Shards { found, declared } => format!("has {}, and declares {declared}", counted(*found, "shard")),
            Self::Expired { file, date } => {
                format!("is past its `max_age`: {file} dates from {}", date.strftime("%Y-%m-%d %H:%M UTC"))
            }
        };
        format!("the feed {} {problem}", feed.name)
    }

    pub fn next_step(&self) -> &'static str {
        match self {
            Self::Missing(_) => "fetch its results; if another lane runs it, give it a `lane` and pass --lane",
            Self::Shards { found, declared } if found < declared => "fetch the results of every shard",
            Self::Shards { .. } => "clear old results, or correct `shards`",
            Self::Expired { .. } => "run its tests again",
        }
    }
}

impl Feed {
    /// None of its files is missing.
    pub fn is_whole(&self) -> bool {
        self.is_read && self.problems.iter().all(|problem| matches!(problem, FeedProblem::Expired { .. }))
    }

    /// An age in whole days goes by the calendar, so that the outcome does not change in the course of a day.
    fn has_outlived(&self, date: Timestamp, as_of: Timestamp) -> bool {
        let day = |time: Timestamp| TimeZone::UTC.to_datetime(time).date();
        self.max_age.is_some_and(|max_age| match max_age.as_secs() % 86_400 {
            0 => day(as_of).duration_since(day(date)) > max_age,
            _ => as_of.duration_since(date) > max_age,
        })
    }
}

/// The feed and the suite in `suite:<feed>/<suite>`.
fn split(target: &str) -> Option<(&str, &str)> {
    target.strip_prefix(label::SUITE)?.split_once('/')
}

impl Evidence {
    pub fn feed(&self, name: &str) -> Option<&Feed> {
        self.feeds.iter().find(|feed| feed.name == name)
    }

    pub fn files_of(&self, feed: &Feed) -> impl Iterator<Item = &ReportFile> {
        self.files.iter().filter(|file| file.feed.as_ref() == Some(&feed.name))
    }

    pub fn feed_of_target(&self, target: &str) -> Option<&Feed> {
        self.feed(split(target)?.0)
    }

    /// Whether all of the target's shards and runs are there, as far as is known.
    pub fn is_whole(&self, target: &Target) -> bool {
        target.lacks.is_none() && self.feed_of_target(&target.label).is_none_or(Feed::is_whole)
    }

    /// Takes in the feeds that the files belong to: marks what has expired `as_of`, and lets skips yield.
    pub fn with_feeds(mut self, mut feeds: Vec<Feed>, as_of: Timestamp) -> Self {
        for feed in &mut feeds {
            let mut oldest = None;
            for file in self.files.iter_mut().filter(|file| file.feed.as_ref() == Some(&feed.name) && !file.superseded)
            {
                let expired = file.date.filter(|&date| feed.has_outlived(date, as_of));
                file.expired = expired.is_some();
                oldest = oldest.into_iter().chain(expired.map(|date| (date, file.path.clone()))).min();
            }
            feed.problems.extend(oldest.map(|(date, file)| FeedProblem::Expired { file, date }));
        }
        self.as_of = feeds.iter().any(|feed| feed.max_age.is_some()).then_some(as_of);
        self.feeds = feeds;
        if self.feeds.iter().any(|feed| feed.skips_run_elsewhere) {
            self.yield_skips();
        }
        self
    }

    /// A skip yields to the worst result that another feed has for the same suite and path.
    fn yield_skips(&mut self) {
        let mut skips: HashMap<(&str, &str), Vec<CaseId>> = HashMap::default();
        let in_feeds = || {
            let targets = self
                .targets
                .iter()
                .filter_map(|target| Some((target, self.feed_of_target(&target.label)?, split(&target.label)?.1)));
            targets.flat_map(|(target, feed, suite)| target.case_ids().map(move |id| (id, feed, suite)))
        };
        for (id, feed, suite) in in_feeds() {
            // Blocked or waived is more than a skip, and says nothing of another feed.
            if feed.skips_run_elsewhere
                && matches!(self[id].results(), [only] if only.status == Status::Skipped && only.reason().is_none())
            {
                skips.entry((suite, &self[id].path)).or_default().push(id);
            }
        }
        let mut stand_ins: HashMap<CaseId, CaseId> = HashMap::default();
        for (other, _, suite) in
            in_feeds().filter(|(id, ..)| self[*id].status() != Status::Skipped && !self[self[*id].target].is_tainted())
        {
            for &skipped in skips.get(&(suite, &*self[other].path)).into_iter().flatten() {
                let chosen = stand_ins.entry(skipped).or_insert(other);
                *chosen = if self[other].worst().badness() > self[*chosen].worst().badness() { other } else { *chosen };
            }
        }
        for (skipped, other) in stand_ins {
            let mut result = self[other].worst().clone();
            result.detail.get_or_insert_default().yielded_to = Some(self.key(&self[other]));
            // The tags stay those of the skipped case, so that its owner does not depend on the other feed.
            let tags = &mut Arc::make_mut(&mut result.facts).tags;
            tags.clear();
            add_new(tags, self[skipped].tags());
            self.cases[skipped.index()].results_mut()[0] = result;
        }
    }
}
