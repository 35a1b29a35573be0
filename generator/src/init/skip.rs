//! Why `init` writes no kind for a resource, and what to do about it.

/// The message is the cause in general, then perhaps a colon and the particulars.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Skip {
    #[error("no operation that creates it was found: there is only {delete}")]
    NoCreate { delete: String },
    #[error("no operation that deletes it was found")]
    NoDelete,
    #[error("its CloudFormation type names no create and delete of its own in this model: {0}")]
    NoCalls(String),
    #[error("another kind makes the same calls: {0}")]
    SameCalls(String),
    #[error("no operation that reads it was found")]
    NoRead,
    #[error("no operation that reads it was found: {listing} gives no details")]
    NoDetails { listing: String },
    #[error("it has no identity: no member of its read or delete tells one from another")]
    OnePerAccount,
    #[error("its identity is unclear: nothing gives `{member}` of {read}")]
    KeyNotGiven { member: String, read: String },
    #[error("its identity is unclear: nothing that {create} takes or gives names it to {read}")]
    NotNamed { create: String, read: String },
    #[error("its identity is unclear: CloudFormation tells two apart by `{member}`, which {read} is not given")]
    KeyNotUsed { member: String, read: String },
    #[error("its delete needs more than the record has: `{member}` of {delete}")]
    DeleteNeedsMore { member: String, delete: String },
    #[error("a lost create reply could leak it: no name or tag was found to look for it by")]
    CouldLeak,
    #[error("no IAM action is known for one of its operations: {0}")]
    NoAction(String),
    #[error("another kind has its plural: {0}")]
    SamePlural(String),
    #[error("its inferred hints do not pass the checks: {0}")]
    BadHints(String),
}

impl Skip {
    /// How to describe the resource by hand.
    pub fn next_step(&self) -> &'static str {
        match self {
            Self::NoCreate { .. } | Self::NoCalls(_) => {
                "Name its calls under `create` and `delete`, or make it a field of its parent with an `update` route"
            }
            Self::NoDelete => "If a call of another name ends it, write the kind with that as its `delete`",
            Self::SameCalls(_) => "Use that kind",
            Self::NoRead | Self::NoDetails { .. } => {
                "If another reply shows it, write the kind with that as its `read`"
            }
            Self::OnePerAccount => {
                "If it is a setting of the account, keep it out of the controller; else write its `identity`"
            }
            Self::KeyNotGiven { .. } | Self::NotNamed { .. } | Self::KeyNotUsed { .. } => {
                "Write its `identity`, where a key's `field` may be nested and `as` names the members that take it"
            }
            Self::DeleteNeedsMore { .. } => {
                "Fill that member under `delete.input`, from a constant or an `option` field"
            }
            Self::CouldLeak => "Write the kind with a `find` by fields that no two resources share",
            Self::NoAction(_) => {
                "Look the action up in AWS's Service Authorization Reference, and give it under `actions`"
            }
            Self::SamePlural(_) => "Write the kind with a `plural` of its own",
            Self::BadHints(_) => "Write the kind by hand",
        }
    }
}
