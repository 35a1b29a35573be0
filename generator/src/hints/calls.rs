//! Hints about calls: reads, routes and their inputs.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use tack_api::description::{Direction, Transform};

use super::hint;

/// A mapping, or in short, just its main member.
#[derive(Clone, Debug, Deserialize, JsonSchema, PartialEq)]
#[serde(untagged)]
#[schemars(rename = "Short{T}")]
pub enum Short<T> {
    Name(String),
    Full(T),
}

impl<T: Default> Default for Short<T> {
    fn default() -> Self {
        Self::Full(T::default())
    }
}

impl<T: Clone + From<String>> Short<T> {
    pub fn full(&self) -> T {
        match self {
            Self::Name(name) => name.clone().into(),
            Self::Full(full) => full.clone(),
        }
    }
}

/// Input members, and where their values come from. The identity's members are filled without being named.
pub type InputHints = BTreeMap<String, SourceHints>;

/// Where a value comes from.
#[derive(Clone, Debug, Deserialize, JsonSchema, PartialEq)]
#[serde(untagged)]
pub enum SourceHints {
    /// `id`, `id.<key>`, `region`, or a path that starts with `spec`, `observed`, `item`, `items` or `current`.
    Path(String),
    Boolean(bool),
    Integer(i64),
    Constant(ConstantHints),
    Transformed(TransformHints),
}

impl Default for SourceHints {
    fn default() -> Self {
        Self::Path(String::new())
    }
}

hint! {
    pub struct ConstantHints {
        required {
            pub value: Value,
        }
    }
}

/// A part of another value.
#[derive(Clone, Debug, Deserialize, JsonSchema, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct TransformHints {
    pub from: String,
    pub via: Transform,
}

/// Paths, and the values of which each must hold one. In text, `*` stands for any text; null stands for no value.
pub type PatternHints = BTreeMap<String, Allowed>;

#[derive(Clone, Debug, Deserialize, JsonSchema, PartialEq)]
#[serde(untagged)]
pub enum Allowed {
    Absent(()),
    Boolean(bool),
    Integer(i64),
    Text(String),
    AnyOf(Vec<Allowed>),
}

hint! {
    pub struct CallHints {
        required {
            pub operation: String,
        }
        pub input: InputHints,
    }
}

impl From<String> for CallHints {
    fn from(operation: String) -> Self {
        Self { operation, ..Self::default() }
    }
}

hint! {
    /// A reading call, and which items of its reply count.
    pub struct ReadHints {
        required {
            pub operation: String,
        }
        pub input: InputHints,
        /// Where the reply has the result, unless that is its only member. `.` is the whole reply.
        pub items: Option<String>,
        /// In the main read: the server's filter for the ID. With it, reads of many resources share a call.
        pub filter: Option<String>,
        /// What an item must hold.
        pub r#match: Vec<MatchHints>,
        /// Items that do not count.
        pub except: Vec<PatternHints>,
        /// The call is made for each value here, which is then `item`.
        pub each: Option<String>,
        /// Errors that mean an empty result.
        pub empty_on: Vec<String>,
        /// In `reads`: the call is made only for objects that manage a field that is read from it.
        pub when_used: bool,
        /// In `list` and `find`: where an item has the ID.
        pub key: Option<String>,
    }
}

hint! {
    pub struct MatchHints {
        required {
            pub path: String,
            pub is: SourceHints,
        }
        /// The server's filter that asks the same.
        pub filter: Option<String>,
    }
}

hint! {
    pub struct ListingHints {
        required {
            pub read: ReadHints,
        }
        /// Places in the record, and where an item has their values. Other members keep their names.
        pub provides: BTreeMap<String, String>,
    }
}

hint! {
    /// How the kind is tagged. It gives the spec a field `tags`.
    pub struct TagHints {
        required {
            pub add: Short<CallHints>,
        }
        /// Without it, `add` replaces all tags, and is sent those of others too.
        pub remove: Option<Short<CallHints>>,
        /// Where the record has them, if not in `tags`.
        pub read: Option<String>,
        /// The `resourceType` of the create call's `tagSpecifications`.
        pub resource_type: Option<String>,
        /// AWS may refuse a key with a slash, so Tack's own keys have a colon there.
        pub no_slash: bool,
        /// The create call may not keep them. After a lost reply, a new resource without tags then holds the object.
        pub may_be_dropped: bool,
        /// Their place in the create call, if not in `tags`.
        pub create: Option<String>,
    }
}

hint! {
    /// The way by which some fields are changed: `set`, or `add` and `remove`, or a `hook`.
    pub struct RouteHints {
        required {
            pub fields: Vec<String>,
        }
        /// The call that takes the fields that differ.
        pub set: Option<Short<CallHints>>,
        /// Input members of `set` for fields that have another name there.
        pub members: BTreeMap<String, Short<DeltaHints>>,
        /// `set` takes one field in a call: as an attribute, if it has `attributeName` and `attributeValue`.
        pub each: bool,
        /// Fields that are sent even when they do not differ, since leaving them out would reset them.
        pub carry: Vec<String>,
        /// Fields that `set` empties by leaving them out.
        pub omit_to_clear: Vec<String>,
        /// The call that empties the field, or makes it false.
        pub clear: Option<Short<CallHints>>,
        /// Adds `item`, or all `items`.
        pub add: Option<Short<CallHints>>,
        /// Changes a member in place.
        pub replace: Option<Short<CallHints>>,
        /// Exchanges `current` for `item` in one step.
        pub swap: Option<Short<CallHints>>,
        pub remove: Option<Short<CallHints>>,
        /// AWS holds one member at a time, so there is a gap.
        pub remove_first: bool,
        /// Errors of `add` after which the removals go first.
        pub make_room_on: Vec<String>,
        /// A hook that plans the route. It is handed the calls that the other hints plan.
        pub hook: Option<String>,
        /// Extra reads that only this route uses.
        pub needs: Vec<String>,
        /// The route is held back while these fields cannot be applied.
        pub after: Vec<String>,
        /// The route takes only changes in this direction.
        pub direction: Option<Direction>,
        /// Each call makes a version, so one that changes nothing is not repeated.
        pub versioned: bool,
    }
}

hint! {
    /// Input members that take a field's additions and removals.
    pub struct DeltaHints {
        required {
            pub add: String,
        }
        /// It gets the keys of a map, or of items that it cannot take whole.
        pub remove: Option<String>,
        /// The most items that one call takes.
        pub limit: Option<usize>,
    }
}

impl From<String> for DeltaHints {
    fn from(add: String) -> Self {
        Self { add, ..Self::default() }
    }
}

hint! {
    pub struct FollowHints {
        required {
            /// Where a write's reply has the ID to ask about.
            pub id: String,
            /// Takes that ID as `item`.
            pub operation: String,
            /// Where its reply has the status.
            pub status: String,
            pub done: Vec<String>,
            pub failed: Vec<String>,
        }
        pub input: InputHints,
        /// Where its reply says why.
        pub reason: Vec<String>,
    }
}
