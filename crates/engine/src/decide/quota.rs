//! Making room under a quota, and giving it back if that was in vain.

use serde_json::Value;

use crate::state::{Quota, Room};

/// Reads may lag for this many seconds behind the removals that made room.
const READ_LAG: u64 = 30;

/// An add that AWS has refused.
pub(crate) struct FailedAdd<'a> {
    /// A digest of the field's wanted value.
    pub spec: String,
    /// What the field held when its calls were planned.
    pub before: &'a Value,
    pub cause: String,
    pub is_over_quota: bool,
    /// A removal is planned that could go first.
    pub can_make_room: bool,
    /// An earlier add of the same plan succeeded.
    pub follows_an_add: bool,
    /// Seconds since 1970.
    pub now: u64,
}

/// With the record to save first.
#[derive(Debug, PartialEq)]
pub(crate) enum Response {
    MakeRoom(Quota),
    GoBack(Quota),
    Fail,
}

pub(crate) fn respond(record: Option<&Quota>, failed: FailedAdd<'_>) -> Response {
    let FailedAdd { spec, before, cause, follows_an_add, now, .. } = failed;
    let until = now + READ_LAG;
    let could_fit = failed.is_over_quota && failed.can_make_room;
    let quota = |room| Quota { spec, room };
    match record.map(|record| record.room.clone()) {
        None if could_fit => Response::MakeRoom(quota(Room::Making { before: before.clone(), retry: !follows_an_add })),
        // On the way back, what is removed is what the edit added.
        Some(room @ (Room::Making { .. } | Room::Returning { .. })) if could_fit => Response::MakeRoom(quota(room)),
        Some(Room::Making { before, retry }) => {
            Response::GoBack(quota(Room::Returning { before, retry, cause, until }))
        }
        Some(Room::Returned { .. }) if follows_an_add => {
            Response::GoBack(quota(Room::Returning { before: before.clone(), retry: false, cause, until }))
        }
        _ => Response::Fail,
    }
}

/// The record once the field's wanted value has the digest `spec`.
pub(crate) fn after_edit(record: Quota, spec: &str) -> Option<Quota> {
    match record.room {
        _ if record.spec == spec => Some(record),
        // The new edit starts from a field that is half changed, so it keeps the way back.
        Room::Making { before, .. } | Room::Returning { before, .. } => {
            Some(Quota { spec: spec.into(), room: Room::Making { before, retry: false } })
        }
        Room::Returned { .. } => None,
    }
}

/// The record once AWS has accepted all of the field's calls. They may have been planned from a read that lagged, so
/// only the next read can end the way back.
pub(crate) fn after_calls(record: Quota) -> Option<Quota> {
    let Room::Returning { before, retry, cause, .. } = record.room else { return None };
    Some(Quota { room: Room::Returning { before, retry, cause, until: 0 }, ..record })
}

/// The record once a read shows nothing left to do for the field.
pub(crate) fn after_read(record: Quota, now: u64) -> Option<Quota> {
    match record.room {
        Room::Returning { until, .. } if now < until => Some(record),
        Room::Returning { retry, cause, .. } => Some(Quota { room: Room::Returned { retry, cause }, ..record }),
        Room::Making { .. } | Room::Returned { .. } => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn quota(room: Room) -> Quota {
        Quota { spec: "edit".into(), room }
    }

    #[test]
    fn room_is_made_once_and_given_back_if_the_add_still_fails() {
        let (old, half) = (json!(["a", "b"]), json!(["b"]));
        let making = |before: &Value, retry| quota(Room::Making { before: before.clone(), retry });
        let returning = |before: &Value, retry| {
            quota(Room::Returning { before: before.clone(), retry, cause: "no".into(), until: 37 })
        };
        let returned = quota(Room::Returned { retry: true, cause: "no".into() });
        // The record, whether over the quota, with a removal left and after an add; then the response.
        let cases = [
            (None, [true, true, false], Response::MakeRoom(making(&half, true))),
            (None, [true, true, true], Response::MakeRoom(making(&half, false))),
            (None, [true, false, false], Response::Fail),
            (None, [false, true, false], Response::Fail),
            (Some(making(&old, true)), [true, true, true], Response::MakeRoom(making(&old, true))),
            (Some(making(&old, true)), [true, false, false], Response::GoBack(returning(&old, true))),
            (Some(making(&old, true)), [false, true, false], Response::GoBack(returning(&old, true))),
            (Some(returning(&old, true)), [true, true, false], Response::MakeRoom(returning(&old, true))),
            (Some(returning(&old, true)), [true, false, false], Response::Fail),
            (Some(returned.clone()), [true, true, false], Response::Fail),
            (Some(returned), [true, true, true], Response::GoBack(returning(&half, false))),
        ];
        for (record, [is_over_quota, can_make_room, follows_an_add], expected) in cases {
            let (spec, cause) = ("edit".into(), "no".into());
            let failed = FailedAdd { spec, before: &half, cause, is_over_quota, can_make_room, follows_an_add, now: 7 };
            assert_eq!(respond(record.as_ref(), failed), expected, "{record:?}");
        }
    }

    #[test]
    fn a_read_from_before_the_removal_does_not_end_the_way_back() {
        let returning = quota(Room::Returning { before: json!(["a"]), retry: true, cause: "no".into(), until: 130 });
        assert_eq!(after_read(returning.clone(), 105), Some(returning.clone()));
        assert_eq!(after_read(returning, 130), Some(quota(Room::Returned { retry: true, cause: "no".into() })));
    }

    #[test]
    fn an_edit_allows_room_again_and_keeps_an_unfinished_way_back() {
        assert_eq!(after_edit(quota(Room::Returned { retry: true, cause: "no".into() }), "next"), None);
        let next = after_edit(quota(Room::Making { before: json!(["a"]), retry: true }), "next").unwrap();
        assert_eq!((&*next.spec, next.room), ("next", Room::Making { before: json!(["a"]), retry: false }));
    }
}
