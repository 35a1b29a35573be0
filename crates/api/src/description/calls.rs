//! Calls to AWS, and how their inputs are filled.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Path, described};

described! {
    /// An operation and its input.
    pub struct Call {
        pub operation: String,
        pub input: Vec<(Target, Source)>,
    }
}

described! {
    /// A member of an operation's input.
    pub struct Target {
        pub member: Path,
        pub form: Form,
    }
}

/// How a value is fitted to a member of another type.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Form {
    #[default]
    AsIs,
    /// A list's first item.
    First,
    /// A number or boolean as text.
    Text,
}

/// Where a value comes from.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Source {
    Value(Value),
    /// A key of the resource's identity.
    Id(String),
    /// The spec, with references resolved.
    Spec(Path),
    /// The record.
    Observed(Path),
    /// The item at hand: of an earlier read, or of a collection.
    Item(Path),
    /// Every item that a call adds or removes.
    Items(Path),
    /// What AWS listed for the member that is being replaced or removed.
    Current(Path),
    Region,
    /// The owner tag's value.
    Owner,
    Via(Transform, Box<Source>),
}

impl Default for Source {
    fn default() -> Self {
        Self::Value(Value::Null)
    }
}

/// A named way to cut a part out of a string.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Transform {
    /// What follows the last `/` or `:`, as an ID does in an ARN.
    LastSegment,
    /// A URL without `https://`.
    WithoutScheme,
    /// Whether there is a value.
    IsSet,
}

described! {
    /// A reading call, and which items of its reply count.
    pub struct Read {
        /// Where the record keeps the result. Empty for the main read.
        pub name: String,
        pub call: Call,
        /// Where the reply has the result.
        pub items: Path,
        /// The result is a list.
        pub many: bool,
        /// The input member that takes a list of `{name, values}`.
        pub filter_member: Option<Path>,
        pub matches: Vec<Match>,
        /// Items that do not count.
        pub except: Vec<Pattern>,
        /// The call is made once for each value here.
        pub each: Option<Source>,
        /// Errors that mean an empty result.
        pub empty_on: Vec<ErrorPattern>,
        /// Read only for a route or a delete that needs it.
        pub on_demand: bool,
        /// An on-demand read that is made whenever a field that is read from it is managed, or a spec is written from
        /// AWS.
        pub when_used: bool,
    }
}

impl Read {
    /// The match whose filter can carry the values of many objects in one call.
    pub fn batch_key(&self) -> Option<&Match> {
        self.matches.iter().find(|test| test.filter.is_some() && !matches!(test.is, Source::Value(_)))
    }
}

described! {
    /// What an item must hold. It is always checked in the reply, since a server may ignore a filter.
    pub struct Match {
        pub path: Path,
        /// Compare the value of this tag in the list or map at `path`.
        pub tag: Option<String>,
        pub is: Source,
        /// The server-side filter that asks the same.
        pub filter: Option<String>,
    }
}

/// An item fits a pattern if each path holds one of the values. In a constant, `*` stands for any text.
pub type Pattern = BTreeMap<Path, Vec<Source>>;

described! {
    /// An AWS error, by code and perhaps by a fragment of its message. In the code, `*` stands for any text.
    pub struct ErrorPattern {
        pub code: String,
        pub message: Option<String>,
    }
}

impl From<&str> for ErrorPattern {
    /// Reads `Code` or `Code: part of the message`.
    fn from(text: &str) -> Self {
        match text.split_once(": ") {
            Some((code, message)) => Self { code: code.into(), message: Some(message.into()) },
            None => Self { code: text.into(), message: None },
        }
    }
}

described! {
    /// A listing that yields identities.
    pub struct Search {
        pub read: Read,
        /// Each identity key, and where it comes from.
        pub keys: Vec<(String, Source)>,
        /// The items are what the main read gives, so it need not be repeated.
        pub gives_record: bool,
        /// Only resources that turn out to carry the object's owner tag count.
        pub owned_only: bool,
    }
}

described! {
    /// One of the listings that a drift check joins into records.
    pub struct Listing {
        pub read: Read,
        /// Where an item has the last identity key.
        pub key: Path,
        /// Places in the record, and where an item has their values. Other members keep their names.
        pub provides: Vec<(Path, Path)>,
    }
}
