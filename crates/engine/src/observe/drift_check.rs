//! Drift checks. A drift check can only show that nothing changed; anything else is left to a reconcile and its fresh
//! reads.

use std::collections::HashMap;
use std::sync::Arc;

use futures::future::{join_all, ready};
use serde_json::Value;
use tack_api::description::{Kind, Listing, Read};

use crate::interface::ErrorClass;
use crate::observe::batch::BATCH_SIZE;
use crate::observe::observation::Observation;
use crate::observe::read::{CallFailure, Reader};
use crate::observe::session::Session;
use crate::values::bind::Bindings;
use crate::{Identity, Reconciler};

/// How many resources are read at once where each takes calls of its own.
const SINGLE_READS: usize = 8;
/// A page of a listing is taken to cost as much as this many single reads.
const PAGE_COST: usize = 20;
/// Keeps a page's records within a few megabytes.
const LARGEST_PAGE: i64 = 100;
/// A listing that AWS refused is tried again in one of this many drift checks, since permissions get mended.
const REFUSAL_CHECKS: usize = 12;

/// A resource as a reconcile left it, with nothing to do.
#[derive(Debug)]
pub struct Settled {
    /// The values of the identity's keys, in the kind's order.
    keys: Box<[Box<str>]>,
    fingerprint: u64,
    /// One bit for each of the kind's reads that is made only when used, and was.
    used: u64,
}

/// A resource's record from a bulk listing, as bytes, which take a tenth of the room.
pub struct Listed(Box<[u8]>);

impl Listed {
    pub(crate) fn record(&self) -> Option<Value> {
        serde_json::from_slice(&self.0).ok()
    }
}

fn packed(record: &Value) -> Box<[u8]> {
    serde_json::to_vec(record).unwrap_or_default().as_slice().into()
}

/// The reads that are made only when used, each with its bit.
fn when_used(kind: &Kind) -> impl Iterator<Item = (u64, &Read)> {
    (0..u64::BITS).map(|at| 1 << at).zip(kind.reads.iter().filter(|read| read.when_used))
}

impl Settled {
    pub(crate) fn new(reconciler: Reconciler<'_>, observed: &Observation) -> Self {
        let keys = reconciler.kind.identity.iter().filter_map(|key| observed.identity.get(&key.name));
        let used = when_used(reconciler.kind).filter(|(_, read)| observed.record.get(&read.name).is_some());
        Self {
            used: used.map(|(bit, _)| bit).sum(),
            keys: keys.map(|value| value.as_str().into()).collect(),
            fingerprint: observed.fingerprint(reconciler.kind),
        }
    }

    /// Whether AWS still shows the same, given the reads that every resource of the kind has.
    async fn holds(&self, reader: Reader<'_>, mut observed: Observation) -> Result<bool, CallFailure> {
        let kind = reader.reconciler.kind;
        if self.used != 0 {
            let reads = when_used(kind).filter(|(bit, _)| self.used & bit != 0).map(|(_, read)| read).collect();
            reader.extend(&observed.identity, &mut observed.record, reads).await?;
            let Some(whole) = reader.interpret(&observed.identity, observed.record).await? else { return Ok(false) };
            observed = whole;
        }
        Ok(observed.fingerprint(kind) == self.fingerprint)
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
    /// For each resource, whether it is certainly as its last reconcile left it.
    pub async fn check_drift(&self, session: &Session, settled: &[Arc<Settled>]) -> Vec<bool> {
        let reader = Reader { reconciler: *self, session };
        let keys: Vec<_> = settled.iter().map(|it| it.keys.last().map_or("", |key| key)).collect();
        let compare = |at: usize, record| {
            let settled = &settled[at];
            async move {
                let Ok(Some(observed)) = reader.interpret(&settled.identity(*self), record).await else { return false };
                settled.holds(reader, observed).await.unwrap_or_default()
            }
        };
        if let Some(unchanged) = self.in_bulk(reader, &keys, compare).await {
            return unchanged.into_iter().map(Option::unwrap_or_default).collect();
        }
        let mut unchanged = Vec::with_capacity(settled.len());
        for chunk in settled.chunks(if self.kind.reads_in_batches() { BATCH_SIZE } else { SINGLE_READS }) {
            let check = async |settled: &Arc<Settled>| {
                let Ok(Some(observed)) = reader.observe(&settled.identity(*self)).await else { return false };
                settled.holds(reader, observed).await.unwrap_or_default()
            };
            unchanged.extend(join_all(chunk.iter().map(check)).await);
        }
        unchanged
    }

    /// The records of these resources, unless a listing would cost more than reading each. See
    /// [`confirm`](Self::confirm).
    pub async fn list(&self, session: &Session, identities: &[Identity]) -> Option<Vec<Option<Listed>>> {
        let last = self.kind.identity.last()?;
        let keys: Vec<_> = identities.iter().map(|it| it.get(&last.name).map_or("", String::as_str)).collect();
        self.in_bulk(Reader { reconciler: *self, session }, &keys, |_, record| ready(Listed(packed(&record)))).await
    }

    /// Lists the account, unless that costs more than reading each resource. The account's size is learned by
    /// listing until the budget runs out, and remembered. `keys` are the last parts of the identities, and `reduce`
    /// is given each one's position and record.
    async fn in_bulk<T, F: Future<Output = T>>(
        &self,
        reader: Reader<'_>,
        keys: &[&str],
        reduce: impl Fn(usize, Value) -> F,
    ) -> Option<Vec<Option<T>>> {
        let reads = 1 + reader.extras().count();
        let budget = keys.len() * reads / PAGE_COST;
        let exceeded =
            reader.session.listing_pages.lock().get(&self.kind.kind).copied().unwrap_or(self.kind.bulk.len());
        if self.kind.bulk.is_empty() || budget <= exceeded {
            return None;
        }
        if let Some(drift_checks) = reader.session.refused_listings.lock().get_mut(&self.kind.kind) {
            *drift_checks += 1;
            if *drift_checks % REFUSAL_CHECKS != 0 {
                return None;
            }
        }
        let exceeded = match self.list_all(reader, keys, budget, reduce).await {
            Ok(Some(reduced)) => {
                reader.session.refused_listings.lock().remove(&self.kind.kind);
                return Some(reduced);
            }
            // Doubled, so that a slowly growing estate does not try again at each drift check.
            Ok(None) => 2 * budget,
            Err(failure) if failure.error.class == ErrorClass::Rejected => {
                if reader.session.refused_listings.lock().insert(self.kind.kind.clone(), 0).is_none() {
                    tracing::warn!(kind = self.kind.kind, "drift checks will read each resource singly: {failure}");
                }
                return None;
            }
            Err(_) => return None,
        };
        reader.session.listing_pages.lock().insert(self.kind.kind.clone(), exceeded);
        None
    }

    async fn list_all<T, F: Future<Output = T>>(
        &self,
        reader: Reader<'_>,
        keys: &[&str],
        mut budget: usize,
        reduce: impl Fn(usize, Value) -> F,
    ) -> Result<Option<Vec<Option<T>>>, CallFailure> {
        let places: HashMap<&str, usize> = keys.iter().copied().zip(0..).collect();
        // Records wait for the next listing as bytes.
        let mut partial = vec![Box::<[u8]>::default(); keys.len()];
        let mut reduced: Vec<_> = keys.iter().map(|_| None).collect();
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
                        partial[at] = packed(&record);
                    } else {
                        reduced[at] = Some(reduce(at, record).await);
                    }
                }
            }
        }
        Ok(Some(reduced))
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
