//! Which timer starts the next reconcile.

use crate::desired::references::Remedy;
use crate::report::{Problem, Report};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Timer {
    /// Something failed for a reason that may pass at any moment.
    BackOff,
    /// AWS rejected a call or ignored it, which seldom passes at once.
    SlowBackOff,
    /// AWS is at work.
    Poll,
    /// The role map is not known yet.
    Role,
    /// The change that a deleting object waits for may be one that no watch reports.
    Deleting,
}

/// Whether a problem is retried with back-off.
pub(crate) fn is_retried(problem: &Problem) -> bool {
    matches!(problem, Problem::Failed(_) | Problem::Rejected(_) | Problem::Stuck(_))
}

/// Whether a variable's source is asked for again with back-off.
pub(crate) fn asks_again(report: &Report) -> bool {
    report.blocked.iter().any(|blocked| blocked.remedy == Remedy::Retry)
}

/// Nothing is returned if only a change, a wake or a drift check can help.
pub(crate) fn timer(report: &Report, is_deleting: bool) -> Option<Timer> {
    let is_busy = report.has(|problem| matches!(problem, Problem::Busy(_)));
    if report.has(|problem| matches!(problem, Problem::Failed(_))) {
        Some(Timer::BackOff)
    } else if report.has(is_retried) && (report.write_failed || !is_busy) {
        // A poll would repeat the failed call too, so the back-off counts even while AWS is busy.
        Some(Timer::SlowBackOff)
    } else if is_busy {
        Some(Timer::Poll)
    } else if report.has(|problem| matches!(problem, Problem::RoleUnavailable(_))) {
        Some(Timer::Role)
    } else if asks_again(report) {
        Some(Timer::BackOff)
    } else {
        is_deleting.then_some(Timer::Deleting)
    }
}

#[cfg(test)]
mod tests {
    use super::Problem::*;
    use super::*;

    #[test]
    fn nothing_that_can_heal_by_itself_is_left_without_a_timer() {
        type Make = fn(String) -> Problem;
        let cases: [(&[Make], bool, bool, _); 9] = [
            (&[], false, false, None),
            (&[Refused, Held], false, false, None),
            (&[Held], false, true, Some(Timer::Deleting)),
            (&[RoleUnavailable], false, false, Some(Timer::Role)),
            (&[Busy], false, false, Some(Timer::Poll)),
            (&[Busy, Stuck], false, false, Some(Timer::Poll)),
            (&[Busy, Rejected], true, false, Some(Timer::SlowBackOff)),
            (&[Stuck], false, false, Some(Timer::SlowBackOff)),
            (&[Busy, Failed], false, false, Some(Timer::BackOff)),
        ];
        for (problems, write_failed, is_deleting, expected) in cases {
            let problems = problems.iter().map(|make| make(String::new())).collect();
            let report = Report { problems, write_failed, ..Report::default() };
            assert_eq!(timer(&report, is_deleting), expected, "{report:?}");
        }
    }
}
