//! The spec: its schema, its fields and their references.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Path, Pattern, Target, Transform, described};

/// The JSON type of a value. Timestamps are RFC 3339 text and blobs are base64.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Type {
    #[default]
    String,
    Boolean,
    Integer,
    Number,
    Timestamp,
    Blob,
    /// Any JSON.
    Document,
    Object,
    List,
    Map,
}

described! {
    /// The schema of a value, and how it is compared.
    pub struct Node {
        pub r#type: Type,
        pub members: BTreeMap<String, Node>,
        /// Of a list or map.
        pub item: Option<Box<Node>>,
        pub required: bool,
        pub compare: Compare,
        /// The members that identify an item of this list. Without any, the whole item does.
        pub key: Vec<Path>,
        /// It names a key of a Secret, and stands for that key's text.
        pub secret: bool,
        /// Its name among the service's [`enums`](super::Service::enums).
        pub r#enum: Option<String>,
    }
}

impl Node {
    /// The node at `path`, stepping through lists.
    pub fn at(&self, path: &Path) -> Option<&Node> {
        path.segments().try_fold(self, |node, segment| node.innermost().members.get(segment))
    }

    /// Whether a Secret is named here, or anywhere below.
    pub fn holds_secret(&self) -> bool {
        self.secret || self.members.values().chain(self.item.as_deref()).any(Node::holds_secret)
    }

    /// Whether a [hidden](Compare::Hidden) text is here, or anywhere below.
    pub fn holds_hidden(&self) -> bool {
        self.compare == Compare::Hidden || self.members.values().chain(self.item.as_deref()).any(Node::holds_hidden)
    }

    /// The item of a list, or the node itself.
    pub fn innermost(&self) -> &Node {
        match (&self.item, self.r#type) {
            (Some(item), Type::List) => item.innermost(),
            _ => self,
        }
    }
}

/// When two values mean the same. Lists are sets and unset members are unmanaged, unless this says otherwise.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Compare {
    /// Equal values.
    #[default]
    Plain,
    /// A member that the spec leaves out must be absent in AWS too, at any depth.
    Exact,
    /// A list whose order matters.
    Ordered,
    /// A list that is one value. None of its members is held for consent, or shared with others.
    Indivisible,
    /// Text in any letter case.
    IgnoreCase,
    /// Text that AWS stores in lower case. It is sent so.
    LowerCase,
    /// IAM policy JSON.
    Policy,
    /// JSON or YAML text.
    Document,
    /// JSON text in which AWS may turn a number or boolean into text, or back.
    LooseDocument,
    /// A CIDR block, whatever its host bits and spelling.
    Cidr,
    /// An IP protocol by name or number. It is sent as a number.
    Protocol,
    /// A URL that AWS returns without `https://`.
    HttpsUrl,
    /// A URL whose password AWS stars out.
    Url,
    /// A password that the spec holds as plain text, within a field that is read. AWS never returns it.
    Hidden,
    /// A KMS key by ID, ARN or alias, which AWS returns as the key's ARN.
    KmsKey,
    /// A list in which one item may hold several values, joined by commas.
    CommaList,
    /// Text whose presence counts even when it is empty.
    Presence,
    /// Text that is a value, and is sent, even when it is empty.
    Verbatim,
    /// Within `exact`, a member that AWS fills in if the spec leaves it out.
    Filled,
    /// A member that is sent, but that AWS may fill in by itself from the others.
    Unchecked,
    /// A member that AWS derives itself. It is neither sent nor compared.
    Never,
}

/// What an edit to a field does.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Edit {
    /// A route applies it.
    #[default]
    Update,
    /// It is refused.
    Fixed,
    /// It shapes requests and is not a property of the resource.
    Option,
}

described! {
    /// A part of the spec that is compared and applied as one.
    pub struct Field {
        pub path: Path,
        pub edit: Edit,
        /// Its place in the create call.
        pub create: Option<Target>,
        /// The create call refuses the default, so that is not sent.
        pub omit_default: bool,
        /// The create call takes only one of this field and that one, which is then the one sent.
        pub yields_to: Option<Path>,
        /// Where the record has it. Without this, AWS never returns it, and edits are noticed by digest.
        pub read: Option<FieldRead>,
        /// What AWS holds while the field is unset.
        pub default: Option<Value>,
        /// What a new resource holds, where that is not the default.
        pub initial: Option<Value>,
        /// A new resource is cleared of it if the spec leaves it unset.
        pub exclusive: bool,
        /// Removing the field from the spec resets it in AWS.
        pub clearable: bool,
        /// Others add members too, and do not mark them. Only those that Tack added are removed.
        pub shared: bool,
        /// False means unmanaged, because AWS cannot undo true.
        pub one_way: bool,
        pub late_init: bool,
        /// AWS's choice cannot be told from the user's, so `import` leaves the field out.
        pub not_imported: bool,
        /// A map that AWS's model marks as sensitive. Plans and messages show only its keys.
        pub sensitive: bool,
        /// Members that another manager marks as its own.
        pub marks: Vec<Pattern>,
        /// Something else moves it, so it is sent only at creation and when it is edited.
        pub autoscaled: bool,
        /// Members of each of its items that are autoscaled.
        pub autoscaled_members: Vec<Path>,
        /// Members of each of its items whose edits no comparison with AWS would show.
        pub parts: Vec<Part>,
        /// The hook that puts both sides into one form.
        pub normalise: Option<String>,
        /// The hook that adds the members that are AWS's own to those of the spec.
        pub keep: Option<String>,
    }
}

described! {
    /// How a field's value is taken from the record.
    pub struct FieldRead {
        pub path: Path,
        /// Where the record has a value that AWS has accepted and is yet to apply.
        pub pending: Option<Path>,
        /// List items that are left alone, in AWS and in the spec.
        pub except: Vec<Pattern>,
        /// The members of each item that make a map's key and value.
        pub entries: Option<(Path, Path)>,
        /// The field is true if AWS holds one of these.
        pub true_if: Vec<String>,
        /// AWS returns the text percent-encoded.
        pub encoded: bool,
        pub via: Option<Transform>,
    }
}

described! {
    /// A `...Ref` field and the field that it fills.
    pub struct Reference {
        /// The `...Ref` or `...Refs` field.
        pub path: Path,
        /// The sibling that it fills.
        pub fills: String,
        pub target: TargetKind,
        /// Where the target object has the value, as in `status.vpcID`.
        pub value: Path,
        /// One of the literal and the reference must be given.
        pub required: bool,
        /// Literals and references add up.
        pub unite: bool,
        /// The create does not wait for it, and the target need not be ready, so that cycles can form.
        pub deferred: bool,
        /// The target is only copied from, at creation. It may go afterwards, so its delete does not wait.
        pub source: bool,
    }
}

described! {
    /// A kind that objects refer to.
    #[derive(Eq, Hash, Ord, PartialOrd)]
    pub struct TargetKind {
        pub group: String,
        pub kind: String,
        pub plural: String,
    }
}

described! {
    /// A member of a list's items, of which Tack remembers what it applied.
    pub struct Part {
        /// Within an item.
        pub path: Path,
        /// It cannot be changed once the item exists.
        pub fixed: bool,
        /// What its removal from the spec restores. Without one, the removal is refused.
        pub default: Option<Value>,
    }
}
