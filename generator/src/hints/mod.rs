//! The hints, as `generator.yaml` has them. The comments here are the help that editors show, and
//! `docs/hint-keys.md`. A mapping's heading is the title of its section there.
//!
//! Operations are named as AWS names them. Every member, of a spec or of a call, is spelled as a CRD would spell it.

mod calls;
mod fields;
pub mod format_1;
mod limits;
mod parse;
mod rewrite;
mod validate;

use std::collections::BTreeMap;

pub use calls::*;
pub use fields::*;
pub use limits::LARGEST_HINTS;
pub(crate) use limits::options as yaml_options;
pub use parse::Document;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

/// The version of the hint format.
pub const FORMAT: u32 = 2;

/// Declares a mapping of the hint file. Its members are optional, but for those marked `required`.
macro_rules! hint {
    ($(#[$meta:meta])* pub struct $name:ident {
        $(required { $($(#[$needed_meta:meta])* pub $needed:ident: $needed_type:ty,)* })?
        $($(#[$member_meta:meta])* pub $member:ident: $type:ty,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields, rename_all = "camelCase")]
        pub struct $name {
            $($($(#[$needed_meta])* pub $needed: $needed_type,)*)?
            $($(#[$member_meta])* #[serde(default)] pub $member: $type,)*
        }
    };
}
pub(crate) use hint;

hint! {
    /// # The service
    ///
    /// The top of the file: hints for one AWS service.
    pub struct Hints {
        required {
            /// The version of this format: 2.
            pub format: u32,
            /// The service's short name. The API group is `<service>.services.k8s.aws`.
            pub service: String,
            /// The kinds, by name.
            pub kinds: BTreeMap<String, KindHints>,
        }
        /// The pinned model's name, if it is not the service's.
        pub model: Option<String>,
        /// A botocore or Smithy model to use instead, relative to this file.
        pub model_file: Option<String>,
        /// The exact version of the service's SDK crate.
        pub sdk: Option<String>,
        /// Outside Tack's workspace, where `tack-runtime` comes from: a path or a git URL.
        pub runtime: Option<String>,
        /// Further crates that the hooks use. Text alone is the version.
        pub dependencies: BTreeMap<String, Short<DependencyHints>>,
        /// Other spellings for members, keyed by `Shape.Member` or `Member` as the model has them.
        pub rename: BTreeMap<String, String>,
        /// IAM actions that the controller needs beyond the operations that it calls.
        pub permissions: Vec<String>,
        /// The IAM action of each operation that has none of its own name, as in `s3:ListBucket`.
        pub actions: BTreeMap<String, String>,
        /// A function in `src/hooks` that configures the SDK's client.
        pub client_hook: Option<String>,
        /// Kinds that ACK's controller has and this one lacks. A flag that names one gives a warning, not an error.
        pub ack_only_kinds: Vec<String>,
        /// Resources and rate limits are the account's, so objects in different regions cannot both own one resource.
        pub global: bool,
        /// What errors mean for every kind.
        pub errors: ErrorHints,
        /// A place for YAML anchors. It is not read.
        pub shared: Option<Value>,
    }
}

hint! {
    /// # A kind
    ///
    /// One Kubernetes kind, and the AWS resource behind it.
    pub struct KindHints {
        required {
            /// What names a resource. The last key is what `id` stands for.
            pub identity: Vec<KeyHints>,
            /// The call that makes a resource.
            pub create: CreateHints,
            /// The main read, which says whether the resource exists. Its item is the start of the record.
            pub read: ReadHints,
            /// The call that deletes a resource, and what has to happen first.
            pub delete: DeleteHints,
            /// The spec's top-level fields, each with its rules or with none. A dotted name gives rules to a nested
            /// member.
            pub spec: BTreeMap<String, Option<FieldHints>>,
        }
        /// What the kind is, for `kubectl explain` and its reference page.
        pub description: Option<String>,
        /// What users should know, for the kind's reference page. Code in backticks and links stay Markdown, and all
        /// else is text.
        pub notes: Vec<String>,
        /// The plural in the CRD, if it does not follow from the kind's name.
        pub plural: Option<String>,
        /// Short names for kubectl.
        pub short_names: Vec<String>,
        /// Columns of `kubectl get`, before Ready, Synced and Age.
        pub columns: Vec<ColumnHints>,
        /// The status fields. Text alone is the field's path in the record, where that is not its name.
        pub status: BTreeMap<String, Option<Short<StatusHints>>>,
        /// Nested members that a newer model brought and that the CRD is to have, as in `spec.options.newThing`.
        pub accept: Vec<String>,
        /// Where the record has the ARN, if not in `arn` or `<kind>ARN`.
        pub arn: Option<String>,
        /// Where the record has an ID or a creation time that a later resource of the same name would not share. For a
        /// kind that its spec names, `<kind>ID` or a creation time is found without this.
        #[serde(rename = "uniqueID")]
        pub unique_id: Option<String>,
        /// Extra reads. The record keeps each result under its name.
        pub reads: BTreeMap<String, ReadHints>,
        /// The read that lists every resource, if the main read cannot. If it takes a parent, as `spec.<field>` with a
        /// `ref`, then `import` goes through all parents, and `findByOwnerTag: scan` looks only under the spec's.
        pub list: Option<ReadHints>,
        /// How a resource is found by its owner tag, in the list of all. If the create takes no tags, the kind needs a
        /// `find` too.
        pub find_by_owner_tag: Option<TagSearch>,
        /// Reads that find a resource by a natural key.
        pub find: Vec<ReadHints>,
        /// Listings that together give every resource's record, for drift checks.
        pub bulk: Vec<ListingHints>,
        /// How the kind is tagged.
        pub tags: Option<TagHints>,
        /// The routes by which edits are applied, in order.
        pub update: Vec<RouteHints>,
        /// AWS takes one update at a time, so the resource is read again after each route.
        pub one_at_a_time: bool,
        /// How long reads may lag behind a write before it counts as having had no effect. The default is 30.
        pub lag_seconds: Option<u32>,
        /// The longest pause between two reads while AWS is at work. The default is 15.
        pub poll_seconds: Option<u32>,
        /// How the outcome of an asynchronous write is learned.
        pub follow: Option<FollowHints>,
        /// Where the record has the resource's state, and what each state means.
        pub state: Option<StateHints>,
        /// What errors mean, beyond the service's.
        pub errors: ErrorHints,
        /// Records of resources that AWS manages, which `import` skips.
        pub aws_managed: Vec<PatternHints>,
        /// A resource that has gone is never made again.
        pub never_recreate: bool,
        /// The hooks that act on the whole resource.
        pub hooks: HookHints,
        /// What `check` needs to hold these hints against CloudFormation's schema.
        pub cloud_formation: CloudFormationHints,
    }
}

hint! {
    /// # The check against CloudFormation
    pub struct CloudFormationHints {
        /// The resource type, as in `AWS::IAM::Role`, where it does not follow from the kind's name or its calls.
        pub r#type: Option<String>,
        /// Where the hints disagree with the schema on purpose: each reason, with the fields and IAM actions that it covers.
        pub differences: Vec<DifferenceHints>,
    }
}

hint! {
    /// # A difference from CloudFormation
    pub struct DifferenceHints {
        required {
            /// Fields, as in `spec.path`, and IAM actions, which may end in `*`.
            pub r#in: Vec<String>,
            /// Why the hints are right to differ.
            pub because: String,
        }
    }
}

hint! {
    /// # An identity key
    ///
    /// One part of a resource's identity.
    pub struct KeyHints {
        required {
            /// Its name in `adoption-fields`: a spec field, a status field, or `arn`.
            pub name: String,
        }
        /// The spec field that gives it, if that has another name.
        pub field: Option<String>,
        /// Where the create reply has it.
        pub created: Option<String>,
        /// Further input members that take it.
        pub r#as: Vec<String>,
        /// Derives this key, which is an ARN, from the spec.
        pub arn: Option<ArnHints>,
    }
}

hint! {
    /// # A derived ARN
    pub struct ArnHints {
        required {
            /// The parts that follow the account, which are joined as they are.
            pub resource: Vec<SourceHints>,
        }
        /// The ARN has no region.
        pub global: bool,
    }
}

hint! {
    /// # The create call
    pub struct CreateHints {
        required {
            /// The operation that makes the resource.
            pub operation: String,
        }
        /// Members that no field fills.
        pub input: InputHints,
        /// A new resource holds only what was sent, so the rest is planned without a read.
        pub starts_empty: bool,
        /// AWS never makes a second resource from the same input. It is inferred for a kind that its spec names.
        pub unique: bool,
        /// AWS answers with a like resource that exists. The reply then counts only once a read shows the owner tag.
        pub returns_existing: bool,
        /// The input member that takes a client token, if the model marks none and none is named `clientToken`. A value
        /// that the spec puts there stays.
        ///
        /// A token is 32 hex digits. Where the model refuses that, it is a UUID, or else of the nearest length that the
        /// model allows.
        pub token: Option<String>,
        /// A hook that is handed the call's input, and gives the call to make.
        pub hook: Option<String>,
        /// Other operations that the hook may choose, such as one that restores a snapshot.
        pub alternatives: Vec<String>,
        /// Reads that are made for the hook, such as that of a parent. The spec must give the resource's identity.
        pub needs: Vec<String>,
    }
}

hint! {
    /// # The delete call
    pub struct DeleteHints {
        required {
            /// The operation that deletes the resource.
            pub operation: String,
        }
        /// Members beyond the identity. A field with `option: true` can fill one.
        pub input: InputHints,
        /// What in AWS stands in the way, by what a message calls it.
        pub blockers: BTreeMap<String, BlockerHints>,
        /// Fields whose edits are applied first, since they can lift a protection.
        pub apply_first: Vec<String>,
        /// Fields that are emptied first, in order, once nothing blocks the delete.
        pub drain: Vec<String>,
        /// What the resource stores, by what a message calls it, and where the record counts or lists it. The delete
        /// waits while any of these is not empty or zero.
        pub data: BTreeMap<String, Vec<String>>,
        /// A hook that is handed the call, and gives the calls to make. The last is the one that deletes.
        pub hook: Option<String>,
        /// Extra reads that only `data` and the hook use.
        pub needs: Vec<String>,
    }
}

hint! {
    /// # A blocker
    ///
    /// Things in AWS that keep a resource from being deleted.
    pub struct BlockerHints {
        required {
            /// The read that lists them.
            pub read: ReadHints,
            /// Where an item has its name or ID.
            pub names: Vec<String>,
        }
    }
}

/// # A search by owner tag
///
/// How the owner tag is looked for.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "camelCase")]
pub enum TagSearch {
    /// With the server's `tag:` filter.
    Filter,
    /// By looking at every resource.
    Scan,
}

hint! {
    /// # The states
    ///
    /// What states mean. A state that is not listed is busy. Case is ignored, and `*` stands for any text.
    pub struct StateHints {
        required {
            /// Where the record has the state.
            pub path: String,
            /// The object is Ready. Edits are applied, and a delete is sent.
            pub ready: Vec<String>,
        }
        /// The object is not Ready, and is polled. Edits are applied, and a delete is sent. Any state in which AWS
        /// still takes edits belongs here.
        pub impaired: Vec<String>,
        /// Like `impaired`, but it waits for something that is made from its status. So the object counts as synced,
        /// and others may use it.
        pub awaiting: Vec<String>,
        /// Records that are impaired although their state is ready.
        pub impaired_if: Vec<PatternHints>,
        /// It will not recover, so the object is terminal. Only tags are applied, and a delete is sent.
        pub failed: Vec<String>,
        /// It will not recover, and there is nothing left to delete. The object is terminal, no edit is applied, and
        /// deleting the object lets it go. With `hooks.restore`, the resource is restored instead, and edits follow.
        pub ended: Vec<String>,
        /// AWS is deleting it. The object is polled, no edit is applied, and a delete waits for the end.
        pub deleting: Vec<String>,
        /// Deleted, but still listed. The resource is created again, and deleting the object lets it go. A state in
        /// which a resource has failed and holds nothing, as a NAT gateway can, belongs here.
        pub gone: Vec<String>,
        /// Where the record has values that AWS has accepted and is yet to apply. A field that is there under its own
        /// name counts as holding that value. So it is not sent again, and the object is not Ready until AWS has
        /// applied it.
        pub pending: Option<String>,
        /// Where the record says why it is in its state.
        pub reason: Vec<String>,
    }
}

hint! {
    /// # The errors
    ///
    /// Errors, each as `Code` or `Code: part of the message`. In a code, `*` stands for any text.
    ///
    /// Every failed call is retried with back-off, whether or not it is listed. An entry that a successful reply lists
    /// as `unsuccessful` or `failed…` counts as the call's error.
    pub struct ErrorHints {
        /// The resource does not exist.
        pub not_found: Vec<String>,
        /// A member that was to be added is there already.
        pub duplicate: Vec<String>,
        /// A member that was to be removed is gone already.
        pub missing: Vec<String>,
        /// The resource is changing or in use. If the read of the tags fails so, they are unknown: changes of tags,
        /// adoption and the delete wait.
        pub busy: Vec<String>,
        /// Not shown as terminal, although it also fits `terminal`.
        pub retry: Vec<String>,
        /// Shown in `ACK.Terminal`, since the spec is likely to be at fault.
        pub terminal: Vec<String>,
    }
}

hint! {
    /// # A column
    pub struct ColumnHints {
        required {
            /// The column's heading.
            pub name: String,
            /// The field that it shows, from the object's root.
            pub path: String,
        }
        /// Shown only with `-o wide`.
        pub wide: bool,
    }
}

hint! {
    /// # The hooks of a kind
    ///
    /// Hooks on the whole resource. Here and elsewhere, a hook's name is a method of the kind's trait `Hooks`.
    pub struct HookHints {
        /// Finds the resources that a spec could stand for.
        pub identify: Option<String>,
        /// Finds the resources that a create from a spec could have made, where nothing marks the object's own.
        pub lookalikes: Option<String>,
        /// Finds every resource for `import`, where `list` cannot. It is handed an empty spec.
        pub list: Option<String>,
        /// Gives the one identity of a resource that users can name in several ways.
        pub qualify: Option<String>,
        /// Adds to the record.
        pub observe: Option<String>,
        /// What `observe` adds, with types.
        pub provides: BTreeMap<String, String>,
        /// Validates or changes the desired spec.
        pub adjust: Option<String>,
        /// Brings the resource back from an `ended` state.
        pub restore: Option<String>,
        /// Every operation that this kind's hooks call and that none of its routes names.
        pub operations: Vec<String>,
        /// Fills a Secret from the resource.
        pub export: Option<ExportHints>,
    }
}

hint! {
    /// # An export to a Secret
    pub struct ExportHints {
        required {
            /// The hook that gives the call, and makes the Secret's entries of its reply.
            pub hook: String,
            /// The call's operation.
            pub operation: String,
            /// The field that names the Secret. It is marked `secret` and `option`.
            pub field: String,
            /// Where the record has a value that changes whenever what is exported does.
            pub version: String,
        }
    }
}

hint! {
    /// # A dependency
    pub struct DependencyHints {
        required {
            /// The crate's version, as Cargo takes it.
            pub version: String,
        }
        /// The crate's features to turn on.
        pub features: Vec<String>,
    }
}

impl From<String> for DependencyHints {
    fn from(version: String) -> Self {
        Self { version, ..Self::default() }
    }
}

/// The JSON Schema of a hint file.
pub fn json_schema() -> Value {
    schemars::schema_for!(Hints).to_value()
}
