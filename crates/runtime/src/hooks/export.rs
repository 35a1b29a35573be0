//! What an exporting hook returns.

use tack_engine::Step;

use super::untyped::{decode, encode};
use super::{Entries, Read, Refusal};

/// A call, and what a Secret is to hold of its reply. The engine makes the call only when the Secret is out of date.
pub struct Export(pub(super) tack_engine::hooks::Export);

impl Export {
    /// Users see a refusal of `entries`, so it must quote nothing of the reply.
    pub fn new<R: Read>(input: R, entries: impl FnOnce(R::Reply) -> Result<Entries, Refusal> + Send + 'static) -> Self {
        // The decoder's own message would quote the reply.
        let unexpected = |_| Refusal(format!("the reply to {} is not as the model says", R::OPERATION));
        let entries = Box::new(move |reply| entries(decode(&reply).map_err(unexpected)?));
        Self(tack_engine::hooks::Export { step: Step::new(R::OPERATION, encode(&input)), entries })
    }
}
