//! How long to wait before something that keeps going wrong is done again.

use std::collections::BTreeSet;
use std::time::{Duration, SystemTime};

use crate::state::Deaths;

const SHORTEST_PAUSE: u64 = 5;
/// Each round may launch a machine or roll a configuration, so these pauses grow well beyond those of a retry.
const LONGEST_PAUSE: u64 = 3600;
/// A resource that goes within this many seconds died young. Its death may show only at the next drift check.
const YOUNG: u64 = 1200;
/// Two writes that undo each other are stopped before the sixth round.
const FREE_WRITES: u32 = 3;

/// Seconds to wait after something has gone wrong `times` in a row.
fn pause(times: u32) -> u64 {
    (SHORTEST_PAUSE << times.saturating_sub(1).min(16)).min(LONGEST_PAUSE)
}

/// The writes against one difference, since the object was last edited or Ready.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rounds {
    pub count: u32,
    pub last: SystemTime,
    /// AWS's reason, if it accepted the last one and then failed it.
    pub failure: Option<String>,
}

impl Rounds {
    /// How long the next write has to wait.
    pub fn wait(&self, now: SystemTime) -> Option<Duration> {
        let times = if self.failure.is_some() { self.count } else { (self.count + 1).saturating_sub(FREE_WRITES) };
        let due = self.last + Duration::from_secs(pause(times));
        due.duration_since(now).ok().filter(|wait| times > 0 && !wait.is_zero())
    }
}

/// The members that a collection lacks, and those that it has too many, by their digests.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mismatch {
    pub missing: BTreeSet<String>,
    pub unwanted: BTreeSet<String>,
}

impl Mismatch {
    /// Whether a member that AWS accepted for `earlier` is still missing, and an unwanted one has come instead. That
    /// one is likely to be the same member in AWS's spelling.
    pub fn is_echo_of(&self, earlier: &Self) -> bool {
        !self.missing.is_disjoint(&earlier.missing) && !self.unwanted.is_subset(&earlier.unwanted)
    }
}

/// The record once a resource is found to have gone. `spec` is a digest of the spec, and times are in seconds.
pub(crate) fn after_death(deaths: &Deaths, created_at: Option<u64>, spec: &str, now: u64) -> Deaths {
    let count = match &deaths.wait {
        Some((_, counted)) if counted == spec => return deaths.clone(),
        None if created_at.is_some_and(|at| now < at + YOUNG) => deaths.count.saturating_add(1),
        // An edit may have mended the cause.
        _ => 1,
    };
    Deaths { count, wait: Some((if count < 2 { now } else { now + pause(count) }, spec.into())) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_waits_from_its_fourth_round_and_a_failed_one_from_its_second() {
        let cases =
            [(2, false, None), (3, false, Some(5)), (5, false, Some(20)), (1, true, Some(5)), (40, true, Some(3600))];
        for (count, has_failed, seconds) in cases {
            let rounds = Rounds { count, last: SystemTime::UNIX_EPOCH, failure: has_failed.then(String::new) };
            assert_eq!(rounds.wait(SystemTime::UNIX_EPOCH), seconds.map(Duration::from_secs), "{rounds:?}");
            assert_eq!(rounds.wait(SystemTime::UNIX_EPOCH + Duration::from_secs(3600)), None);
        }
    }

    #[test]
    fn only_a_new_unwanted_member_beside_a_missing_add_is_an_echo() {
        let ids = |text: &str| text.split_whitespace().map(String::from).collect();
        let mismatch = |missing, unwanted| Mismatch { missing: ids(missing), unwanted: ids(unwanted) };
        for (missing, unwanted, is_echo) in [("A", "a", true), ("A", "old", false), ("", "a", false), ("B", "a", false)]
        {
            assert_eq!(mismatch(missing, unwanted).is_echo_of(&mismatch("A", "old")), is_echo, "{missing} {unwanted}");
        }
    }

    #[test]
    fn only_young_deaths_in_a_row_make_the_next_create_wait() {
        let deaths =
            |count, wait: Option<(u64, &str)>| Deaths { count, wait: wait.map(|(at, spec)| (at, spec.into())) };
        let cases = [
            (deaths(0, None), 4990, deaths(1, Some((5000, "a")))),
            (deaths(1, None), 4990, deaths(2, Some((5010, "a")))),
            (deaths(4, None), 4990, deaths(5, Some((5080, "a")))),
            (deaths(4, None), 10, deaths(1, Some((5000, "a")))),
            (deaths(9, Some((6000, "a"))), 10, deaths(9, Some((6000, "a")))),
            (deaths(9, Some((6000, "before an edit"))), 4990, deaths(1, Some((5000, "a")))),
        ];
        for (before, created_at, expected) in cases {
            assert_eq!(after_death(&before, Some(created_at), "a", 5000), expected);
        }
    }
}
