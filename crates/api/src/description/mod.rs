//! The checked description of a service: what the generator writes and the engine executes.
//!
//! Every member of an AWS request or reply is spelled as a CRD would spell it (`vpcID`, not `VpcId`), so a nested
//! value passes between a spec and a call unchanged.
//!
//! A *record* is what reading a resource gives: the main read's item, with each extra read's result under its name.

mod calls;
mod fields;
mod lifecycle;
mod listing;
mod path;
mod routes;

use std::collections::BTreeMap;

pub use calls::*;
pub use fields::*;
pub use lifecycle::*;
pub use path::*;
pub use routes::*;
use serde::{Deserialize, Serialize};

use crate::common::DeclaredReference;

/// The version of this format.
pub const FORMAT: u32 = 1;

/// Lets serde leave out a member that holds its default.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a struct whose members are left out of the written description while they hold their default.
macro_rules! described {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$member_meta:meta])* pub $member:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name {
            $(
                $(#[$member_meta])*
                #[serde(skip_serializing_if = "crate::description::is_default")]
                pub $member: $type,
            )*
        }
    };
}
pub(crate) use described;

described! {
    /// One AWS service and its kinds.
    pub struct Service {
        pub format: u32,
        /// As in `ec2`.
        pub name: String,
        /// As in `ec2.services.k8s.aws`.
        pub group: String,
        /// Every operation that the controller may call.
        pub operations: BTreeMap<String, Operation>,
        pub kinds: Vec<Kind>,
        /// Kinds that ACK's controller for this service has, and this one lacks.
        pub ack_only_kinds: Vec<String>,
        /// Its resources and its rate limits are the account's, whichever region is asked.
        pub global: bool,
        /// The values that the model lists for a text. Nothing enforces them, since AWS adds more.
        pub enums: BTreeMap<String, Vec<String>>,
    }
}

described! {
    /// What the model and the hints say of an operation, whoever calls it.
    pub struct Operation {
        pub purpose: Purpose,
        pub paging: Option<Paging>,
        /// The input member that makes a repeat harmless.
        pub token: Option<Path>,
        /// The token's length, if the model refuses 32 hex digits.
        pub token_length: Option<usize>,
        /// Where a successful reply lists failures, each with a `code` and a `message`, or an `errorCode` and an
        /// `errorMessage`.
        pub failures: Option<Path>,
    }
}

/// What an operation is used for. It is the `op_type` label of the call metrics.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Purpose {
    Create,
    ReadOne,
    ReadMany,
    Get,
    #[default]
    Update,
    Delete,
}

impl Purpose {
    pub fn is_read(self) -> bool {
        matches!(self, Self::ReadOne | Self::ReadMany | Self::Get)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Create => "CREATE",
            Self::ReadOne => "READ_ONE",
            Self::ReadMany => "READ_MANY",
            Self::Get => "GET",
            Self::Update => "UPDATE",
            Self::Delete => "DELETE",
        }
    }
}

described! {
    /// How an operation's pages are asked for.
    pub struct Paging {
        pub input: Path,
        pub output: Path,
        /// Further parts of the token, each as its input and its output.
        pub further: Vec<(Path, Path)>,
        /// The page size member and its largest value. Sent in bulk listings only.
        pub size: Option<(Path, i64)>,
    }
}

described! {
    /// One Kubernetes kind and the AWS resource behind it.
    pub struct Kind {
        pub kind: String,
        pub plural: String,
        /// The spec as the CRD has it.
        pub spec: Node,
        /// The kind's own part of the status.
        pub status: Node,
        /// The parts of the spec that are compared and applied, tags aside.
        pub fields: Vec<Field>,
        /// Each status field, and where the record has it.
        pub status_fields: Vec<(String, Path)>,
        /// Status fields that change by themselves, which a drift check disregards.
        pub volatile: Vec<String>,
        /// Where the record has the ARN.
        pub arn: Option<Path>,
        pub references: Vec<Reference>,
        pub identity: Vec<Key>,
        pub unique_id: Option<UniqueId>,
        /// How a resource is looked for while its identity is unknown.
        pub searches: Vec<Search>,
        /// How every resource of the kind is listed, for `import`.
        pub list: Option<Search>,
        pub create: Create,
        pub read: Read,
        /// Extra reads, each after those that it uses.
        pub reads: Vec<Read>,
        /// Listings that together give every resource's record, for drift checks.
        pub bulk: Vec<Listing>,
        pub tags: Option<Tags>,
        pub routes: Vec<Route>,
        /// AWS takes one update at a time, so the resource is read again after each.
        pub one_at_a_time: bool,
        /// How long reads may lag behind a write, if that is not the usual time.
        pub lag_seconds: Option<u32>,
        /// The longest pause between two reads while AWS is at work, if that is not the usual one.
        pub poll_seconds: Option<u32>,
        pub follow: Option<Follow>,
        pub state: Option<States>,
        pub delete: Delete,
        pub errors: Errors,
        /// Records of resources that AWS manages, which `import` skips.
        pub aws_managed: Vec<Pattern>,
        /// A resource that has gone is never made again.
        pub never_recreate: bool,
        pub hooks: KindHooks,
    }
}

described! {
    /// Hooks that act on a whole resource, by name.
    pub struct KindHooks {
        pub identify: Option<String>,
        pub qualify: Option<String>,
        pub lookalikes: Option<String>,
        pub list: Option<String>,
        pub observe: Option<String>,
        pub adjust: Option<String>,
        pub restore: Option<String>,
        pub export: Option<Export>,
    }
}

described! {
    /// How something of a resource gets into a Secret.
    pub struct Export {
        pub hook: String,
        /// The field that names the Secret.
        pub field: Path,
        /// Where the record has a value that changes whenever what is exported does.
        pub version: Path,
    }
}

impl Operation {
    /// The length of a token that is written as a UUID.
    pub const UUID_LENGTH: usize = 36;

    /// A token of 32 hex digits, in the form that this operation takes. The same digits always give the same text.
    pub fn fit_token(&self, digits: &str) -> String {
        let Some(length) = self.token_length else { return digits.to_owned() };
        let mut digits = digits.chars().cycle();
        let is_hyphen = |at: usize| length == Self::UUID_LENGTH && [8, 13, 18, 23].contains(&at);
        (0..length).filter_map(|at| if is_hyphen(at) { Some('-') } else { digits.next() }).collect()
    }
}

impl Service {
    /// Whether a client token makes it safe to repeat the create of `kind`. A token holds for one operation, and after
    /// an edit a hook might choose another.
    pub fn has_create_token(&self, kind: &Kind) -> bool {
        kind.create.alternatives.is_empty()
            && self.operations.get(&kind.create.call.operation).is_some_and(|operation| operation.token.is_some())
    }
}

impl Kind {
    /// Whether `operation` is the create call, or one of its alternatives.
    pub fn is_created_by(&self, operation: &str) -> bool {
        self.create.call.operation == operation || self.create.alternatives.iter().any(|other| other == operation)
    }

    /// The references that hold a delete of their targets, as its CRD declares them.
    pub fn declared_references(&self) -> Vec<DeclaredReference> {
        let declare = |reference: &Reference| DeclaredReference {
            path: reference.path.clone(),
            group: reference.target.group.clone(),
            kind: reference.target.kind.clone(),
        };
        self.references.iter().filter(|reference| !reference.source).map(declare).collect()
    }

    pub fn field(&self, path: &Path) -> Option<&Field> {
        self.fields.iter().find(|field| field.path == *path)
    }

    /// The schema of a spec field.
    pub fn node(&self, path: &Path) -> &Node {
        self.spec.at(path).unwrap_or(&self.spec)
    }

    /// What the routes of `field` do, hooks aside.
    pub fn actions<'k>(&'k self, field: &'k Field) -> impl Iterator<Item = &'k Action> {
        self.routes.iter().filter(|route| route.fields.contains(&field.path)).filter_map(|route| route.action.as_ref())
    }

    /// The names of all its hooks.
    pub fn hook_names(&self) -> impl Iterator<Item = &String> {
        let KindHooks { identify, qualify, lookalikes, list, observe, adjust, restore, export } = &self.hooks;
        let of_fields = self.fields.iter().flat_map(|field| [&field.normalise, &field.keep]);
        let of_routes = self.routes.iter().map(|route| &route.hook);
        [identify, qualify, lookalikes, list, observe, adjust, restore, &self.create.hook, &self.delete.hook]
            .into_iter()
            .chain(of_fields)
            .chain(of_routes)
            .flatten()
            .chain(export.iter().map(|export| &export.hook))
    }

    /// Whether its controller patches Secrets.
    pub fn writes_secrets(&self) -> bool {
        self.hooks.export.is_some()
    }

    /// Whether the identity follows from the spec.
    pub fn is_named(&self) -> bool {
        self.identity.iter().all(|key| key.field.is_some() || key.arn.is_some())
    }

    /// Whether resources that are read at the same time share all their calls.
    pub fn reads_in_batches(&self) -> bool {
        let mut reads = std::iter::once(&self.read).chain(self.reads.iter().filter(|read| !read.on_demand));
        reads.all(|read| read.batch_key().is_some())
    }
}
