//! Reading AWS from a hook.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tack_api::names::OWNER_TAG;
use tack_engine::hooks::Sought;

use super::untyped::{decode, encode};
use super::{CallFailure, Scope};

/// The input of a reading operation that the hints list under `hooks.operations`.
pub trait Read: Serialize {
    /// The operation's name.
    const OPERATION: &'static str;
    /// One page of its reply.
    type Reply: DeserializeOwned;
}

/// A client that can only read, in the object's account and region.
#[derive(Clone, Copy)]
pub struct Reader<'a>(pub(super) tack_engine::hooks::Reader<'a>, pub(super) Option<Sought<'a>>);

impl Reader<'_> {
    /// The account and region.
    pub fn scope(&self) -> &Scope {
        self.0.scope()
    }

    /// In `identify`: the client token of a create whose outcome is unknown.
    pub fn token(&self) -> Option<&str> {
        self.1?.token
    }

    /// In `identify`: whether this is the object's owner tag.
    pub fn is_owner_tag(&self, key: &str, value: &str) -> bool {
        key == OWNER_TAG && self.1.is_some_and(|sought| sought.owner == value)
    }

    /// Every page of the reply. An operation without pages gives one.
    pub async fn pages<R: Read>(&self, input: R) -> Result<Vec<R::Reply>, CallFailure> {
        let pages = self.0.list(R::OPERATION, encode(&input), "").await?;
        pages.iter().map(|page| decode(page).map_err(|cause| CallFailure::unexpected(R::OPERATION, cause))).collect()
    }
}
