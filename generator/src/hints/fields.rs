//! Hints about the fields of a spec and a status.

use serde_json::Value;
use tack_api::description::{Compare, Transform};

use super::{PatternHints, Short, hint};

hint! {
    /// # A field
    ///
    /// The rules of one field. Its type, its place in the create call and where it is read follow from its name, unless
    /// they are given here.
    pub struct FieldHints {
        /// `string`, `boolean`, `integer`, `number`, `timestamp` or a shape of the model, perhaps after `list of` or `map of`.
        pub r#type: Option<String>,
        /// What `kubectl explain` says of it, in place of AWS's words.
        pub description: Option<String>,
        /// Nested members that the CRD leaves out.
        pub omit: Vec<String>,
        /// Whether the CRD requires it, in place of what the model says.
        pub required: Option<bool>,
        /// The API server refuses to change it once it is set.
        pub locked: bool,
        /// Gives the field a sibling that refers to an object of this kind, as `Kind` or `service/Kind`.
        pub r#ref: Option<Short<ReferenceHints>>,

        /// Its member in the create call, if that has another name.
        pub create: Option<String>,
        /// It is applied after the create, although that call has a member of its name.
        pub not_at_create: bool,
        /// The create call refuses the field's default, so that is not sent.
        pub omit_default: bool,
        /// The create call takes only one of this field and that one, which is then the one sent.
        pub yields_to: Option<String>,
        /// It is this key of the map `attributes`, in calls and in the record.
        pub attribute: Option<String>,
        /// Where the record has it, if not under its name.
        pub read: Option<String>,
        /// List items that are left alone, in AWS and in the spec.
        pub except: Vec<PatternHints>,
        /// The members of each item that make this map's keys and values.
        pub entries: Option<EntryHints>,
        /// The field is true if AWS holds one of these.
        pub true_if: Vec<String>,
        /// AWS returns the text percent-encoded.
        pub encoded: bool,
        /// The field is this part of what AWS returns.
        pub via: Option<Transform>,
        /// AWS never returns it, so edits are noticed by digest. If the reply to an edit has a new status, a kind with
        /// states is not Ready until a read has one too.
        pub write_only: bool,
        /// Its value is a key of a Secret. AWS never returns it, nor a list that it lies in.
        pub secret: bool,

        /// AWS cannot change it, so an edit is refused.
        pub fixed: bool,
        /// It shapes requests, and is not a property of the resource.
        pub option: bool,
        /// What AWS holds while it is unset. Removing the field from a spec restores this.
        pub default: Option<Value>,
        /// What a new resource holds, where that is not the default.
        pub initial: Option<Value>,
        /// If it is unset, a new resource is given the default, or emptied, once.
        pub exclusive: bool,
        /// It is never reset in AWS, so removing it from a spec is refused unless AWS holds the default.
        pub never_cleared: bool,
        /// False means unmanaged, because AWS cannot undo true.
        pub one_way: bool,
        /// AWS chooses it while it is unset, which shows in `status.lateInitialized`. Without a `default`, users may
        /// remove the field.
        pub late_init: bool,
        /// AWS's choice cannot be told from the user's, so `import` leaves it out. Without a `default`, users may
        /// remove the field. Adoption too leaves out a field that is only `notImported` and that no create takes, such
        /// as a digest.
        pub not_imported: bool,
        /// Members that another manager marks as its own, as they are after `normalise`. They are never removed or
        /// imported.
        pub marks: Vec<PatternHints>,
        /// Others add members too, and do not mark them. So it is always among the `shared-fields`, and only members
        /// that Tack added are removed. With `notImported`, adoption leaves it out too.
        pub shared: bool,
        /// Something else moves it, so it is sent only at creation and when it is edited. Removing it restores a
        /// `default`. It may be a member of the items of a list with a `key`.
        pub autoscaled: bool,

        /// When two values mean the same.
        ///
        /// With `hidden`, the value is compared with what was last sent, and the field may also be `writeOnly`. Plans,
        /// messages and the hooks after `normalise` get a placeholder for it.
        ///
        /// With `commaList` the order counts. With `looseDocument` a null may be absent.
        pub compare: Option<Compare>,
        /// The members that identify an item of this list.
        pub key: Vec<String>,
        /// A hook that puts the spec's value and AWS's into one form.
        pub normalise: Option<String>,
        /// A hook that adds to this list the members that are AWS's own, so that they are not removed.
        pub keep: Option<String>,
    }
}

impl FieldHints {
    /// Whether it has rules that only a field of its own can follow, rather than a member of a larger one.
    pub fn is_about_a_field(&self) -> bool {
        let of_any_member = Self {
            r#type: self.r#type.clone(),
            description: self.description.clone(),
            omit: self.omit.clone(),
            required: self.required,
            locked: self.locked,
            r#ref: self.r#ref.clone(),
            compare: self.compare,
            key: self.key.clone(),
            ..Self::default()
        };
        *self != of_any_member
    }
}

hint! {
    /// # The entries of a map
    pub struct EntryHints {
        required {
            /// The member of an item that is the entry's key.
            pub key: String,
            /// The member of an item that is the entry's value.
            pub value: String,
        }
    }
}

hint! {
    /// # A reference
    pub struct ReferenceHints {
        required {
            /// `Kind`, or `service/Kind`.
            pub to: String,
        }
        /// The sibling's name, if not the field's with `Ref` or `Refs` in place of its ending.
        pub name: Option<String>,
        /// Where the target has the value: `arn`, or a path such as `status.vpcID`.
        pub value: Option<String>,
        /// The target's plural, if it is irregular and of another service.
        pub plural: Option<String>,
        /// Literals and references add up.
        pub unite: bool,
        /// The create does not wait for it, and the target need not be ready, so that cycles can form.
        pub deferred: bool,
        /// The target is only copied from, at creation, as by a snapshot. It may be deleted afterwards.
        pub source: bool,
    }
}

impl From<String> for ReferenceHints {
    fn from(to: String) -> Self {
        Self { to, ..Self::default() }
    }
}

hint! {
    /// # A status field
    pub struct StatusHints {
        /// Where the record has it.
        pub read: Option<String>,
        /// Its type, where the record does not tell.
        pub r#type: Option<String>,
        /// What `kubectl explain` says of it, in place of AWS's words.
        pub description: Option<String>,
        /// AWS returns the text percent-encoded.
        pub encoded: bool,
        /// Nested members that the CRD leaves out.
        pub omit: Vec<String>,
        /// It changes by itself, so a drift check disregards it. Such a time, at any depth, is rewritten only once it
        /// has moved by an hour.
        pub volatile: bool,
        /// It is never filled, and is there for those who expect ACK's schema.
        pub unused: bool,
    }
}

impl From<String> for StatusHints {
    fn from(read: String) -> Self {
        Self { read: Some(read), ..Self::default() }
    }
}
