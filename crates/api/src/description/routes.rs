//! How differences are applied.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, ErrorPattern, Path, Target, described};

described! {
    /// The way by which some fields are changed. Routes are planned in order.
    pub struct Route {
        pub fields: Vec<Path>,
        pub action: Option<Action>,
        /// The hook that plans it. It can ask what the action would do.
        pub hook: Option<String>,
        /// The route is held back while these fields cannot be applied.
        pub after: Vec<Path>,
        /// On-demand reads that planning it takes.
        pub needs: Vec<String>,
        pub direction: Option<Direction>,
        /// Each call makes a version, so one that changes nothing is not repeated.
        pub versioned: bool,
    }
}

/// Lets one field take two routes, so that it rises before other changes and falls after them.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Direction {
    /// To a larger number, a longer list, or true.
    Up,
    /// Any other change.
    Down,
}

/// What a route does.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Set(Box<Setter>),
    Members(Box<Members>),
}

impl Action {
    /// Every call that it may make.
    pub fn calls(&self) -> Vec<&Call> {
        let calls = match self {
            Self::Set(it) => vec![Some(&it.call), it.clear.as_ref()],
            Self::Members(it) => vec![Some(&it.add), it.replace.as_ref(), it.swap.as_ref(), Some(&it.remove)],
        };
        calls.into_iter().flatten().collect()
    }
}

described! {
    /// One call that carries the fields that differ.
    pub struct Setter {
        pub call: Call,
        pub assignments: Vec<Assignment>,
        /// The call that empties the route's only field.
        pub clear: Option<Call>,
    }
}

described! {
    /// A field's place in a setter's input.
    pub struct Assignment {
        pub field: Path,
        /// Takes the whole value or, beside `remove`, the members to add or change.
        pub target: Target,
        pub remove: Option<Removal>,
        /// The most members that one call takes.
        pub limit: Option<usize>,
        /// Sent even when it does not differ, since leaving it out would reset it.
        pub carry: bool,
    }
}

described! {
    /// The input member that takes the members to remove.
    pub struct Removal {
        pub target: Target,
        /// Only this part of each is sent.
        pub part: Path,
        /// That part is sent as this member of a structure.
        pub wrap: Path,
    }
}

described! {
    /// Calls that add and remove the members of one field.
    pub struct Members {
        pub add: Call,
        /// Changes a member in place. Without it, `add` overwrites.
        pub replace: Option<Call>,
        /// Exchanges one member for another in one step.
        pub swap: Option<Call>,
        pub remove: Call,
        /// AWS holds one member at a time, so there is a gap.
        pub remove_first: bool,
        /// Errors of `add` after which the removals go first.
        pub make_room_on: Vec<ErrorPattern>,
    }
}

described! {
    /// How a kind is tagged.
    pub struct Tags {
        /// The spec field.
        pub field: Path,
        /// The names of an item's key and value. Without them, tags are a map.
        pub pair: Option<(String, String)>,
        pub read: Path,
        /// Their place in the create call.
        pub create: Option<Path>,
        /// Takes the tags as `items`.
        pub add: Call,
        /// Takes the keys as `items`. Without it, `add` replaces all tags.
        pub remove: Option<Call>,
        /// `remove` takes tags without values, not keys.
        pub remove_pairs: bool,
        /// The most tags that a call takes, where that is fewer than a resource can have.
        pub limit: Option<usize>,
        /// AWS may refuse a key with a slash, so Tack's own keys have a colon there.
        pub no_slash: bool,
        /// The create call may take them and not keep them.
        pub may_be_dropped: bool,
    }
}

described! {
    /// How the outcome of an asynchronous write is learned.
    pub struct Follow {
        /// Where a write's reply has the ID to ask about.
        pub id: Path,
        /// Takes that ID as `item`.
        pub call: Call,
        pub status: Path,
        pub done: Vec<String>,
        pub failed: Vec<String>,
        pub reason: Vec<Path>,
    }
}
