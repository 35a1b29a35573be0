//! Whether a planned write may go now, or be repeated.

use std::time::Duration;

use tack_api::description::Path;
use tack_api::names::annotation::PAUSED;

use crate::observe::observation::Phase;
use crate::report::Problem;
use crate::state::Pending;
use crate::state::memory::Earlier;

/// The calls of one route, and all that bears on whether they may go.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Write<'a> {
    /// The fields and the operations, as messages name them.
    pub fields: &'a str,
    pub operations: &'a str,
    /// Tags can be written in almost any state, and beside another write.
    pub is_of_tags: bool,
    pub needs_ready: bool,
    pub is_paused: bool,
    pub is_deleting: bool,
    /// The field went back after running into a quota.
    pub is_given_up: bool,
    pub pending: Option<&'a Pending>,
    pub phase: Phase,
    /// The resource's name, and its state as AWS names it.
    pub name: &'a str,
    pub state: &'a str,
    /// A field that has to be applied first, and cannot be.
    pub waits_for: Option<&'a Path>,
}

/// What became of earlier writes against the same difference.
#[derive(Clone, Copy, Debug)]
pub(crate) struct History<'a> {
    pub earlier: Earlier,
    /// What AWS answered, if that was that there is nothing to do.
    pub answer: Option<&'a str>,
    /// How long the next has to wait, if they keep being undone or failing.
    pub pause: Option<Duration>,
    /// AWS's reason, if it accepted the last one and then failed it.
    pub failure: Option<&'a str>,
}

/// What keeps a write from going now, whatever was written before.
pub(crate) fn obstacle(write: &Write<'_>) -> Option<Problem> {
    let Write { fields, name, state, .. } = write;
    let busy = || Problem::Busy(format!("{name} is {state}"));
    if write.is_paused {
        return Some(Problem::Held(format!("paused by annotation {PAUSED}, so {fields} is not applied")));
    }
    if write.is_of_tags {
        return (write.phase == Phase::Deleting).then(busy);
    }
    if write.is_given_up && !write.is_deleting {
        return Some(Problem::Held(format!("{fields} waits for an edit")));
    }
    if let Some(pending) = write.pending {
        return Some(in_progress(pending));
    }
    match write.phase {
        Phase::Ready => {}
        Phase::Impaired if !write.needs_ready => {}
        Phase::Failed if write.is_deleting => {}
        Phase::Failed => return Some(Problem::Held(format!("{fields} cannot be applied in this state"))),
        _ => return Some(busy()),
    }
    write.waits_for.map(|first| Problem::Held(format!("{fields} waits for spec.{first}")))
}

pub(crate) fn in_progress(pending: &Pending) -> Problem {
    Problem::Busy(format!("{pending} is in progress"))
}

/// Keeps a write from being repeated against the very difference that it should have removed.
pub(crate) fn obstacle_to_repeating(write: &Write<'_>, history: History<'_>) -> Option<Problem> {
    let Write { fields, operations, state, .. } = write;
    Some(match (history.earlier, history.answer) {
        (Earlier::None, _) => {
            let undone = || format!("{fields} keeps differing again after {operations}, so that is tried less often");
            Problem::Looping(history.failure.map_or_else(undone, str::to_owned), history.pause?)
        }
        (Earlier::Lagging, None) => {
            Problem::Busy(format!("waiting for AWS to show the effect of {operations} on {fields}"))
        }
        (Earlier::Lagging, Some(answer)) => Problem::Busy(format!("{fields} differs, though AWS answered {answer}")),
        (Earlier::Futile, Some(answer)) => Problem::Stuck(format!("{fields} still differs, and AWS answered {answer}")),
        (Earlier::Futile, None) => {
            let remark = if state.is_empty() { String::new() } else { format!(" (the resource is {state})") };
            Problem::Stuck(format!("AWS accepted {operations}, yet {fields} still differs{remark}"))
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::PendingWrite;

    const PLAIN: Write<'_> = Write {
        fields: "spec.size",
        operations: "Resize",
        is_of_tags: false,
        needs_ready: false,
        is_paused: false,
        is_deleting: false,
        is_given_up: false,
        pending: None,
        phase: Phase::Ready,
        name: "db",
        state: "odd",
        waits_for: None,
    };

    #[track_caller]
    fn assert_says(found: Option<Problem>, expected: Option<&str>) {
        assert_eq!(found.is_some(), expected.is_some(), "{found:?}");
        assert!(found.as_ref().zip(expected).is_none_or(|(found, part)| found.message().contains(part)), "{found:?}");
    }

    #[test]
    fn a_write_waits_for_the_resource_and_for_what_comes_before_it() {
        let pending = Pending { id: "1".into(), operation: "Upgrade".into(), write: PendingWrite::Delete };
        let first = Path::new("zone");
        let cases = [
            (PLAIN, None),
            (Write { is_paused: true, is_of_tags: true, ..PLAIN }, Some("paused")),
            (Write { phase: Phase::Busy, ..PLAIN }, Some("db is odd")),
            (Write { phase: Phase::Busy, pending: Some(&pending), is_of_tags: true, ..PLAIN }, None),
            (Write { phase: Phase::Deleting, is_of_tags: true, ..PLAIN }, Some("db is odd")),
            (Write { phase: Phase::Impaired, ..PLAIN }, None),
            (Write { phase: Phase::Impaired, needs_ready: true, ..PLAIN }, Some("db is odd")),
            (Write { phase: Phase::Failed, ..PLAIN }, Some("in this state")),
            (Write { phase: Phase::Failed, is_given_up: true, is_deleting: true, ..PLAIN }, None),
            (Write { is_given_up: true, ..PLAIN }, Some("waits for an edit")),
            (Write { pending: Some(&pending), ..PLAIN }, Some("Upgrade 1 is in progress")),
            (Write { waits_for: Some(&first), ..PLAIN }, Some("waits for spec.zone")),
        ];
        for (write, expected) in cases {
            assert_says(obstacle(&write), expected);
        }
    }

    #[test]
    fn a_write_is_not_repeated_while_its_difference_stands() {
        let none = History { earlier: Earlier::None, answer: None, pause: None, failure: None };
        let pause = Some(Duration::from_secs(5));
        let cases = [
            (none, None),
            (History { pause, ..none }, Some("tried less often")),
            (History { pause, failure: Some("no capacity"), ..none }, Some("no capacity")),
            (History { earlier: Earlier::Lagging, ..none }, Some("waiting for AWS")),
            (History { earlier: Earlier::Futile, ..none }, Some("still differs (the resource is odd)")),
            (History { earlier: Earlier::Futile, answer: Some("Duplicate"), ..none }, Some("answered Duplicate")),
        ];
        for (history, expected) in cases {
            assert_says(obstacle_to_repeating(&PLAIN, history), expected);
        }
    }
}
