//! When a resource that reads do not show counts as gone.

use std::time::{Duration, SystemTime};

use tack_api::description::Kind;

/// EC2's reads can flap for seconds on end, and a resource that is taken for gone is made again.
const LONGEST_MISS: Duration = Duration::from_secs(30);
const FEWEST_READS: u32 = 3;

/// An unbroken run of reads that missed the resource.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Misses {
    first: SystemTime,
    last: SystemTime,
    /// Reads within a second of each other count once.
    reads: u32,
}

impl Misses {
    /// The run, with one more read at `now`.
    pub fn after(earlier: Option<Self>, now: SystemTime) -> Self {
        match earlier {
            None => Self { first: now, last: now, reads: 1 },
            Some(run) if now < run.last + Duration::from_secs(1) => run,
            Some(run) => Self { last: now, reads: run.reads + 1, ..run },
        }
    }

    /// `settle` is `--create-settle-seconds`.
    pub fn prove_absence(self, settle: Duration) -> bool {
        self.reads >= FEWEST_READS && self.last >= self.first + LONGEST_MISS.min(settle)
    }
}

/// For how long after it was sent a create in doubt may yet show. One that AWS has answered is no longer under way,
/// so only reads can lag.
pub(crate) fn doubt_lasts(is_answered: bool, settle: Duration) -> Duration {
    if is_answered { LONGEST_MISS.min(settle) } else { settle }
}

/// Whether no read can find a resource whose create lost its reply. Then time settles no doubt: only the client token
/// does.
pub(crate) fn rests_on_token(kind: &Kind) -> bool {
    let has_hook = kind.hooks.identify.is_some() || kind.hooks.lookalikes.is_some();
    kind.searches.is_empty() && !has_hook && !kind.is_named() && !kind.create.unique
}

/// Whether a delete may be sent though no read shows the resource. A name may be a stranger's by now, and a resource
/// that can hold data has to be looked into first. An ID that AWS assigned is never given out again.
pub(crate) fn may_delete_unread(kind: &Kind) -> bool {
    !kind.is_named() && kind.unique_id.is_none() && kind.delete.data.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn absence_takes_both_the_time_and_three_reads() {
        let cases: [(&[u64], u64, bool); 7] = [
            (&[0, 1, 2], 300, false),
            (&[0, 10, 29], 300, false),
            (&[0, 10, 30], 300, true),
            (&[0, 600], 300, false),
            (&[0, 1, 2], 2, true),
            (&[0, 0, 0], 0, false),
            (&[0, 1, 2], 5, false),
        ];
        for (seconds, settle, gone) in cases {
            let at = |second: &u64| SystemTime::UNIX_EPOCH + Duration::from_secs(*second);
            let run = seconds.iter().map(at).fold(None, |run, now| Some(Misses::after(run, now))).unwrap();
            assert_eq!(run.prove_absence(Duration::from_secs(settle)), gone, "{seconds:?} under {settle}");
        }
    }
}
