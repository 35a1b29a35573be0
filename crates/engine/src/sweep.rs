//! Drift sweeps. A sweep can only show that nothing changed; anything else is left to a pass and its fresh reads.

use std::collections::HashMap;
use std::sync::Arc;

use futures::future::join_all;
use serde_json::Value;
use tack_api::description::Listing;

use crate::batch::BATCH_SIZE;
use crate::bind::Bindings;
use crate::observation::Observation;
use crate::read::{CallFailure, Reader};
use crate::session::Session;
use crate::world::Fate;
use crate::{Identity, Reconciler};

/// How many resources are read at once where each takes calls of its own.
const SINGLE_READS: usize = 8;
/// A page of a listing is taken to cost as much as this many single reads.
const PAGE_COST: usize = 20;
/// Keeps a page's records within a few megabytes.
const LARGEST_PAGE: i64 = 100;
/// A listing that AWS refused is tried again in one of this many sweeps, since permissions get mended.
const REFUSAL_SWEEPS: usize = 12;

/// A resource as a pass left it, with nothing to do.
#[derive(Debug)]
pub struct Settled {
    /// The values of the identity's keys, in the kind's order.
    keys: Box<[Box<str>]>,
    fingerprint: u64,
}

impl Settled {
    pub(crate) fn new(reconciler: Reconciler<'_>, observed: &Observation) -> Self {
        let keys = reconciler.kind.identity.iter().filter_map(|key| observed.identity.get(&key.name));
        Self {
            keys: keys.map(|value| value.as_str().into()).collect(),
            fingerprint: observed.fingerprint(reconciler.kind),
        }
    }

    fn identity(&self, reconciler: Reconciler<'_>) -> Identity {
        reconciler
            .kind
            .identity
            .iter()
            .zip(&self.keys)
            .map(|(key, value)| (key.name.clone(), value.to_string()))
            .collect()
    }
}

impl Reconciler<'_> {
    /// For each resource, whether it is certainly as its last pass left it.
    pub async fn sweep(&self, session: &Session, settled: &[Arc<Settled>]) -> Vec<bool> {
        let reader = Reader { reconciler: *self, session };
        if let Some(unchanged) = self.sweep_in_bulk(reader, settled).await {
            return unchanged;
        }
        let mut unchanged = Vec::with_capacity(settled.len());
        for chunk in settled.chunks(if self.kind.reads_in_batches() { BATCH_SIZE } else { SINGLE_READS }) {
            let check = async |settled: &Arc<Settled>| {
                let observed = reader.observe(&settled.identity(*self)).await;
                observed.ok().flatten().is_some_and(|it| it.fingerprint(self.kind) == settled.fingerprint)
            };
            unchanged.extend(join_all(chunk.iter().map(check)).await);
        }
        unchanged
    }

    /// Lists the account, unless that costs more than reading each resource. The account's size is learned by
    /// listing until the budget runs out, and remembered.
    async fn sweep_in_bulk(&self, reader: Reader<'_>, settled: &[Arc<Settled>]) -> Option<Vec<bool>> {
        let reads = 1 + reader.extras().count();
        let budget = settled.len() * reads / PAGE_COST;
        let exceeded =
            reader.session.listing_pages.lock().get(&self.kind.kind).copied().unwrap_or(self.kind.bulk.len());
        if self.kind.bulk.is_empty() || budget <= exceeded {
            return None;
        }
        if let Some(sweeps) = reader.session.refused_listings.lock().get_mut(&self.kind.kind) {
            *sweeps += 1;
            if *sweeps % REFUSAL_SWEEPS != 0 {
                return None;
            }
        }
        let exceeded = match self.list_all(reader, settled, budget).await {
            Ok(Some(unchanged)) => {
                reader.session.refused_listings.lock().remove(&self.kind.kind);
                return Some(unchanged);
            }
            // Doubled, so that a slowly growing estate does not try again at each sweep.
            Ok(None) => 2 * budget,
            Err(failure) if failure.error.fate == Fate::Rejected => {
                if reader.session.refused_listings.lock().insert(self.kind.kind.clone(), 0).is_none() {
                    tracing::warn!(kind = self.kind.kind, "drift sweeps will read each resource singly: {failure}");
                }
                return None;
            }
            Err(_) => return None,
        };
        reader.session.listing_pages.lock().insert(self.kind.kind.clone(), exceeded);
        None
    }

    async fn list_all(
        &self,
        reader: Reader<'_>,
        settled: &[Arc<Settled>],
        mut budget: usize,
    ) -> Result<Option<Vec<bool>>, CallFailure> {
        let places: HashMap<&str, usize> =
            settled.iter().enumerate().filter_map(|(at, it)| Some((&**it.keys.last()?, at))).collect();
        // Records wait for the next listing as bytes, which take a tenth of the room.
        let mut partial = vec![Box::<[u8]>::default(); settled.len()];
        let mut unchanged = vec![false; settled.len()];
        for (round, listing) in self.kind.bulk.iter().enumerate() {
            let call = &listing.read.call;
            let input = Bindings::new(reader.scope(), &Identity::new()).input(call);
            let mut query = reader.query(&call.operation, input, listing.read.items.clone())?;
            if let Some((member, most)) = query.operation.paging.as_ref().and_then(|paging| paging.size.clone()) {
                member.set(&mut query.input, most.min(LARGEST_PAGE).into());
            }
            let mut pages = reader.session.pages(query);
            while let Some(page) =
                pages.next().await.map_err(|error| CallFailure { operation: call.operation.clone(), error })?
            {
                let Some(left) = budget.checked_sub(1) else { return Ok(None) };
                budget = left;
                for item in page {
                    let Some(&at) = listing.key.texts(&item).next().and_then(|key| places.get(key)) else { continue };
                    let record = merged(&std::mem::take(&mut partial[at]), listing, item);
                    if round + 1 < self.kind.bulk.len() {
                        partial[at] = serde_json::to_vec(&record).unwrap_or_default().as_slice().into();
                    } else if let Ok(observed) = reader.interpret(&settled[at].identity(*self), record).await {
                        unchanged[at] = observed.fingerprint(self.kind) == settled[at].fingerprint;
                    }
                }
            }
        }
        Ok(Some(unchanged))
    }
}

fn merged(earlier: &[u8], listing: &Listing, mut item: Value) -> Value {
    for (place, source) in &listing.provides {
        if let Some(value) = source.take(&mut item) {
            place.set(&mut item, value);
        }
    }
    if let (Ok(Value::Object(earlier)), Some(members)) = (serde_json::from_slice(earlier), item.as_object_mut()) {
        for (name, value) in earlier {
            members.entry(name).or_insert(value);
        }
    }
    item
}
