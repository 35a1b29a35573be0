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
    /// # A constant
    pub struct ConstantHints {
        required {
            /// The value to send. Text needs this form, since bare text is a path.
            pub value: Value,
        }
    }
}

/// # A part of a value
///
/// A part of another value.
#[derive(Clone, Debug, Deserialize, JsonSchema, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct TransformHints {
    /// The source of the whole value.
    pub from: String,
    /// Which part of it is taken.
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
    /// # A call
    ///
    /// An operation and its input. Where a call needs no `input`, the operation's name will do.
    pub struct CallHints {
        required {
            /// The operation, as AWS names it.
            pub operation: String,
        }
        /// Input members and their sources. Those that take an identity key are filled without being named.
        pub input: InputHints,
    }
}

impl From<String> for CallHints {
    fn from(operation: String) -> Self {
        Self { operation, ..Self::default() }
    }
}

hint! {
    /// # A read
    ///
    /// A reading call, and which items of its reply count. Paging comes from the model.
    pub struct ReadHints {
        required {
            /// The operation, as AWS names it.
            pub operation: String,
        }
        /// Input members beyond the identity, and their sources. If the page size is among them, only the first page is
        /// read.
        pub input: InputHints,
        /// Where the reply has the result, unless that is its only member. `.` is the whole reply.
        pub items: Option<String>,
        /// In the main read: the server's filter for the ID. With it, reads of many resources share a call.
        pub filter: Option<String>,
        /// What an item must hold. It is always checked in the reply, even where the server filters.
        pub r#match: Vec<MatchHints>,
        /// Items that do not count.
        pub except: Vec<PatternHints>,
        /// The call is made for each value here, which is then `item`.
        pub each: Option<String>,
        /// Errors that mean an empty result.
        pub empty_on: Vec<String>,
        /// In `reads`: the call is made only for objects that set a field that is read from it, or whose route `needs`
        /// it.
        pub when_used: bool,
        /// In `list`, `find` and `bulk`: where an item has the ID.
        pub key: Option<String>,
    }
}

hint! {
    /// # A match
    pub struct MatchHints {
        required {
            /// Where the item has the value.
            pub path: String,
            /// What that value must be.
            pub is: SourceHints,
        }
        /// The server's filter that asks the same.
        pub filter: Option<String>,
    }
}

hint! {
    /// # A bulk listing
    pub struct ListingHints {
        required {
            /// The read that lists every resource.
            pub read: ReadHints,
        }
        /// Places in the record, and where an item has their values. Other members keep their names.
        pub provides: BTreeMap<String, String>,
    }
}

hint! {
    /// # The tags
    ///
    /// How the kind is tagged. It gives the spec a field `tags`, unless the `add` call nests them: S3's takes
    /// `tagging.tagSet`, so a bucket's spec has that. Where the model lets a call take fewer than 50 tags, they are
    /// sent in several.
    pub struct TagHints {
        required {
            /// The call that adds or changes tags.
            pub add: Short<CallHints>,
        }
        /// The call that removes tags. Without it, `add` is a `Put...` call that replaces all tags, and is sent those
        /// of others too.
        pub remove: Option<Short<CallHints>>,
        /// Where the record has them, if not in `tags`.
        pub read: Option<String>,
        /// The `resourceType` of the create call's `tagSpecifications`.
        pub resource_type: Option<String>,
        /// AWS may refuse a key with a slash, so Tack's own keys have a colon there.
        pub no_slash: bool,
        /// The create call may not keep the tags. If its reply is lost and a resource without any tag has appeared
        /// since, the object is neither created again nor let go. Its condition asks you to tag that resource as the
        /// object's, or with anything else. With `findByOwnerTag`, each create costs a second listing.
        pub may_be_dropped: bool,
        /// Their place in the create call, if not in `tags`. If the call takes none, they are set after it.
        pub create: Option<String>,
    }
}

hint! {
    /// # A route
    ///
    /// The way by which some fields are changed: `set`, or `add` and `remove`, or a `hook`.
    pub struct RouteHints {
        required {
            /// The fields whose edits this route applies.
            pub fields: Vec<String>,
        }
        /// The call that takes the fields that differ.
        pub set: Option<Short<CallHints>>,
        /// Input members of `set`, for fields that have another name there, or whose additions and removals go apart.
        pub members: BTreeMap<String, Short<DeltaHints>>,
        /// `set` takes one field in a call: as an attribute, if it has `attributeName` and `attributeValue`.
        pub each: bool,
        /// Fields that are sent even when they do not differ, since leaving them out would reset them.
        pub carry: Vec<String>,
        /// Fields that `set` empties by leaving them out.
        pub omit_to_clear: Vec<String>,
        /// The call that empties the field, or makes it false.
        pub clear: Option<Short<CallHints>>,
        /// The call that adds `item`, or all `items`. An item's members fill the input members of their names.
        pub add: Option<Short<CallHints>>,
        /// The call that changes a member in place.
        pub replace: Option<Short<CallHints>>,
        /// The call that exchanges `current` for `item` in one step.
        pub swap: Option<Short<CallHints>>,
        /// The call that removes `item`, or all `items`.
        pub remove: Option<Short<CallHints>>,
        /// AWS holds one member at a time, so removals go first, which leaves a gap.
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
    /// # A pair of input members
    ///
    /// Input members that take a field's additions and removals.
    pub struct DeltaHints {
        required {
            /// The member that takes the additions.
            pub add: String,
        }
        /// The member that takes the removals. It gets the keys of a map, or of items that it cannot take whole.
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
    /// # An asynchronous write
    ///
    /// How the outcome of a write is learned. A create whose reply has the `id` is followed too. Meanwhile the
    /// structure that holds `status` replaces the record's member of that name, if it has one, so that the object's
    /// status can show the write.
    pub struct FollowHints {
        required {
            /// Where a write's reply has the ID to ask about.
            pub id: String,
            /// The operation that tells how the write went. It takes that ID as `item`.
            pub operation: String,
            /// Where its reply has the status.
            pub status: String,
            /// The statuses of a write that has succeeded.
            pub done: Vec<String>,
            /// The statuses of a write that has failed.
            pub failed: Vec<String>,
        }
        /// The operation's input members, and their sources.
        pub input: InputHints,
        /// Where its reply says why a write failed.
        pub reason: Vec<String>,
    }
}
