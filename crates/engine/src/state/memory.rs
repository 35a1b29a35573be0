//! What reconciles over one object remember between them. Losing it costs time, never safety.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use tack_api::description::{Kind, Path};

use crate::Identity;
use crate::decide::absence::Misses;
use crate::decide::loops::{Mismatch, Rounds};

const SHORTEST_POLL: Duration = Duration::from_millis(500);
const LONGEST_POLL: Duration = Duration::from_secs(15);
/// The first delay after a call that AWS rejected as invalid, where any other failure has [`SHORTEST_POLL`].
const AFTER_REJECTION: Duration = Duration::from_secs(2);
const LONGEST_BACKOFF: Duration = Duration::from_secs(300);
/// Long enough for the watch to bring the object's new version.
pub(crate) const AFTER_CONFLICT: Duration = Duration::from_millis(200);
const LONGEST_CONFLICT_BACKOFF: Duration = Duration::from_secs(30);
/// How long reads may lag behind a write. IAM's tags take about 20 seconds.
const READ_LAG: Duration = Duration::from_secs(30);
/// How long a write whose reply was lost is looked for before it is sent again.
const DOUBT: Duration = Duration::from_secs(5);

/// Kept for each object, from one reconcile to the next.
#[derive(Debug, Default)]
pub struct Memory {
    failures: u32,
    /// Reconciles in a row that found the object changed under them.
    conflicts: u32,
    waiting_since: Option<SystemTime>,
    missed: Option<Misses>,
    /// Differences that a write should have removed.
    written: BTreeMap<String, Written>,
    /// The same differences, for as long as the object has not been Ready.
    rounds: BTreeMap<String, Rounds>,
    /// For each collection that one call adds to and removes from, what the last such call was to mend.
    pub(crate) mended: BTreeMap<Path, Mismatch>,
    /// The token of an intent whose create was never sent.
    pub(crate) unsent: Option<String>,
    /// A resource that we made, until its identity is in the state.
    pub(crate) created: Option<Identity>,
    /// The error by which AWS said that the write at hand had nothing to do.
    pub(crate) answer: Option<String>,
    /// The last write that failed may have taken effect.
    pub(crate) in_doubt: bool,
    /// A write to the object may have taken effect, so the cached object may be from before it.
    pub(crate) object_in_doubt: bool,
    /// The state that a reconcile last saved, until the status has a copy. A replace would lose it meanwhile.
    pub(crate) uncopied_state: Option<String>,
    /// The recent exports to a Secret. Each leaves the object Ready, so they are counted apart from other rounds.
    pub(crate) exports: Option<Rounds>,
    /// AWS accepted our delete.
    pub(crate) deleted: bool,
    /// Digests of a status that we wrote, and of what the CRD kept of it.
    pub(crate) pruned_status: Option<(String, String)>,
}

#[derive(Clone, Debug)]
struct Written {
    at: SystemTime,
    certain: bool,
    /// What AWS answered, if that was that there is nothing to do.
    answer: Option<String>,
}

/// What became of an earlier write against a difference that is still there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Earlier {
    None,
    /// It may just not show yet.
    Lagging,
    /// It had time to show, and did not.
    Futile,
}

fn since(then: SystemTime, now: SystemTime) -> Duration {
    now.duration_since(then).unwrap_or_default()
}

fn seconds_or(seconds: Option<u32>, usual: Duration) -> Duration {
    seconds.map_or(usual, |seconds| Duration::from_secs(seconds.into()))
}

fn jittered(delay: Duration) -> Duration {
    delay.mul_f64(0.8 + 0.2 * fastrand::f64())
}

impl Memory {
    /// Whether it can be dropped.
    pub fn is_empty(&self) -> bool {
        self.failures == 0
            && self.conflicts == 0
            && self.waiting_since.is_none()
            && self.missed.is_none()
            && self.written.is_empty()
            && self.rounds.is_empty()
            && self.mended.is_empty()
            && self.unsent.is_none()
            && self.created.is_none()
            && !self.object_in_doubt
            && self.uncopied_state.is_none()
            && self.exports.is_none()
            && !self.deleted
            && self.pruned_status.is_none()
    }

    /// The delay after a reconcile whose object changed under it. If that repeats, the watch may have stalled.
    pub(crate) fn after_conflict(&mut self) -> Duration {
        let delay = AFTER_CONFLICT.saturating_mul(1 << self.conflicts.min(16)).min(LONGEST_CONFLICT_BACKOFF);
        self.object_in_doubt |= self.conflicts > 0;
        self.conflicts += 1;
        jittered(delay)
    }

    pub(crate) fn stop_conflicting(&mut self) {
        self.conflicts = 0;
    }

    /// The delay after a reconcile that failed.
    pub(crate) fn back_off(&mut self, only_rejected: bool) -> Duration {
        let first = if only_rejected { AFTER_REJECTION } else { SHORTEST_POLL };
        let delay = first.saturating_mul(1 << self.failures.min(16)).min(LONGEST_BACKOFF);
        self.failures += 1;
        jittered(delay)
    }

    /// The delay while AWS is at work: a quarter of the wait so far, so that the end is never missed by much.
    pub(crate) fn poll(&mut self, kind: &Kind, now: SystemTime) -> Duration {
        let longest = seconds_or(kind.poll_seconds, LONGEST_POLL).max(SHORTEST_POLL);
        (since(*self.waiting_since.get_or_insert(now), now) / 4).clamp(SHORTEST_POLL, longest)
    }

    pub(crate) fn stop_failing(&mut self) {
        (self.failures, self.in_doubt) = (0, false);
    }

    /// After an edit, or once the object is Ready, nothing is held against it.
    pub(crate) fn start_afresh(&mut self) {
        self.failures = 0;
        self.rounds.clear();
        self.mended.clear();
    }

    /// What was written to a resource says nothing of the next.
    pub(crate) fn forget_resource(&mut self) {
        self.created = None;
        self.forget_writes();
    }

    pub(crate) fn forget_writes(&mut self) {
        self.written.clear();
        self.rounds.clear();
        self.mended.clear();
    }

    pub(crate) fn rounds(&self, difference: &str) -> Option<&Rounds> {
        self.rounds.get(difference)
    }

    /// Counts a write against `difference` that AWS accepted.
    pub(crate) fn count_round(&mut self, difference: &str, now: SystemTime) {
        let count = self.rounds(difference).map_or(0, |rounds| rounds.count) + 1;
        self.rounds.insert(difference.into(), Rounds { count, last: now, failure: None });
    }

    /// Notes that AWS has failed a write that it had accepted.
    pub(crate) fn fail_round(&mut self, difference: &str, now: SystemTime, reason: String) {
        let count = self.rounds(difference).map_or(1, |rounds| rounds.count);
        self.rounds.insert(difference.into(), Rounds { count, last: now, failure: Some(reason) });
        self.written.remove(difference);
    }

    pub(crate) fn stop_waiting(&mut self) {
        self.waiting_since = None;
    }

    /// Counts a read that missed the resource.
    pub(crate) fn miss(&mut self, now: SystemTime) -> Misses {
        *self.missed.insert(Misses::after(self.missed, now))
    }

    pub(crate) fn forget_absence(&mut self) {
        self.missed = None;
    }

    /// Notes a write against `difference`. It is not `certain` if its reply was lost.
    pub(crate) fn wrote(&mut self, difference: &str, at: SystemTime, certain: bool) {
        self.written.insert(difference.to_owned(), Written { at, certain, answer: self.answer.take() });
        self.waiting_since = None;
    }

    pub(crate) fn answer_to(&self, difference: &str) -> Option<&str> {
        self.written.get(difference)?.answer.as_deref()
    }

    pub(crate) fn earlier(&self, kind: &Kind, difference: &str, now: SystemTime) -> Earlier {
        let lag = seconds_or(kind.lag_seconds, READ_LAG);
        match self.written.get(difference) {
            Some(Written { at, certain: true, .. }) if since(*at, now) >= lag => Earlier::Futile,
            Some(Written { at, certain, .. }) if *certain || since(*at, now) < DOUBT => Earlier::Lagging,
            _ => Earlier::None,
        }
    }

    pub(crate) fn keep_writes(&mut self, keep: impl Fn(&str) -> bool) {
        self.written.retain(|difference, _| keep(difference));
    }

    pub(crate) fn keep_recent_writes(&mut self, now: SystemTime, keep: impl Fn(&str) -> bool) {
        self.written.retain(|difference, written| keep(difference) || since(written.at, now) < READ_LAG);
    }

    /// Counts the time for which reads may lag from now.
    pub(crate) fn prolong_writes(&mut self, now: SystemTime) {
        self.written.values_mut().for_each(|written| written.at = now);
    }

    /// Lets writes that proved futile be tried once more.
    pub(crate) fn retry_futile_writes(&mut self, now: SystemTime) {
        self.keep_recent_writes(now, |_| false);
    }
}
