//! Why `init` writes no kind for a resource.

/// The message is the cause in general, then perhaps a colon and the particulars.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Skip {
    #[error("no operation deletes it")]
    NoDelete,
    #[error("no operation reads it")]
    NoRead,
    #[error("no operation reads it: {listing} gives no details")]
    NoDetails { listing: String },
    #[error("it has no identity: there is one for each account")]
    OnePerAccount,
    #[error("its identity is unclear: nothing gives `{member}` of {read}")]
    KeyNotGiven { member: String, read: String },
    #[error("its identity is unclear: nothing that {create} takes or gives names it to {read}")]
    NotNamed { create: String, read: String },
    #[error("its delete needs more than the record has: `{member}` of {delete}")]
    DeleteNeedsMore { member: String, delete: String },
    #[error("a lost create reply could leak it: it has no name, token or tag to be found by")]
    CouldLeak,
    #[error("another kind has its plural: {0}")]
    SamePlural(String),
    #[error("its inferred hints do not pass the checks: {0}")]
    BadHints(String),
}
