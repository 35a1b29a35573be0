//! Identity, creation, states and deletion.

use super::{Call, ErrorPattern, Path, Pattern, Read, Source, described};

described! {
    /// One part of a resource's identity. Its name is the key in `adoption-fields`.
    pub struct Key {
        pub name: String,
        /// The spec field that gives it. Without one, AWS assigns it.
        pub field: Option<Path>,
        /// Its value while that field is unset. If it is empty, the resource can do without the key.
        pub default: Option<String>,
        /// Where the object's status shows an assigned key.
        pub status: Option<Path>,
        /// Where the create reply has an assigned key.
        pub created: Option<Path>,
        /// Where the record has it. It is filled in if the reply lacks it.
        pub read: Path,
        /// How an assigned ARN follows from the spec.
        pub arn: Option<ArnParts>,
    }
}

described! {
    /// An ID or a creation time that tells a resource from a later one of the same name.
    pub struct UniqueId {
        /// Where the record has it.
        pub read: Path,
        /// Where the create reply has it.
        pub created: Option<Path>,
    }
}

described! {
    /// The parts of an ARN that are not the partition, region and account.
    pub struct ArnParts {
        pub service: String,
        /// The ARN has no region.
        pub global: bool,
        pub resource: Vec<Source>,
    }
}

described! {
    /// The create call. Fields and tags name their own places in it.
    pub struct Create {
        pub call: Call,
        /// A new resource holds only what was sent, so the rest is planned without a read.
        pub starts_empty: bool,
        /// AWS never makes a second resource from the same input, so a create in doubt may be sent again at once.
        pub unique: bool,
        /// The reply may name a resource that was there already, so only the owner tag shows that the call made it.
        pub returns_existing: bool,
        /// The hook that may change the call.
        pub hook: Option<String>,
        /// Other operations that the hook may choose.
        pub alternatives: Vec<String>,
        /// Reads that are made for the hook, if the spec gives the resource's identity.
        pub needs: Vec<String>,
    }
}

described! {
    /// What a resource's states mean. Any other state is busy. Case is ignored, and `*` stands for any text.
    pub struct States {
        pub path: Path,
        pub ready: Vec<String>,
        /// Not ready, but it takes updates.
        pub impaired: Vec<String>,
        /// Those of `impaired` in which it waits for something that is made from its status.
        pub awaiting: Vec<String>,
        /// It will not recover, and must be deleted.
        pub failed: Vec<String>,
        /// It will not recover, and there is nothing left to delete.
        pub ended: Vec<String>,
        pub deleting: Vec<String>,
        /// Deleted, but still listed.
        pub gone: Vec<String>,
        /// Where the record says why.
        pub reason: Vec<Path>,
        /// Records that are impaired whatever their state.
        pub impaired_if: Vec<Pattern>,
    }
}

described! {
    /// How a resource is deleted.
    pub struct Delete {
        pub call: Call,
        /// What in AWS stands in the way.
        pub blockers: Vec<Blocker>,
        /// Fields whose edits are applied first, since they can lift a protection.
        pub apply_first: Vec<Path>,
        /// Fields that are emptied first, in order.
        pub drain: Vec<Path>,
        /// Fields that are emptied only to get out of a cycle of resources that are all being deleted.
        pub untangle: Vec<Path>,
        /// What the resource stores, as in `messages`, and where the record counts or lists it.
        pub data: Vec<(String, Vec<Path>)>,
        /// The hook that may change the call, and put others before it.
        pub hook: Option<String>,
        /// The on-demand reads that `data` and the hook take.
        pub needs: Vec<String>,
    }
}

described! {
    /// Things that keep a resource from being deleted.
    pub struct Blocker {
        /// Its name says what they are, as in `instance profile`.
        pub read: Read,
        /// Where an item has its name or ID.
        pub names: Vec<Path>,
    }
}

described! {
    /// What the errors of writes mean. All but `duplicate` and `missing` are retried.
    pub struct Errors {
        /// From a call that adds a member: it is there already.
        pub duplicate: Vec<ErrorPattern>,
        /// From a call that removes a member: it is gone already.
        pub missing: Vec<ErrorPattern>,
        /// The resource is changing or in use.
        pub busy: Vec<ErrorPattern>,
        /// Not shown as terminal, although it also fits `terminal`.
        pub retry: Vec<ErrorPattern>,
        /// Shown as terminal, since the spec is likely to be at fault.
        pub terminal: Vec<ErrorPattern>,
    }
}
