//! Concurrent reads that differ only in one filter value share a call.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, Shared, WeakShared};
use parking_lot::Mutex;
use serde_json::Value;
use tack_api::description::{Match, Path};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use crate::interface::AwsError;
use crate::observe::session::{Pages, filtered, tested_texts};

/// EC2 takes 200 filter values in a call. Half of that leaves room for other filters and keeps replies small.
pub(crate) const BATCH_SIZE: usize = 100;
/// How long a batch gathers behind the one before it, so that a hung call holds up nobody else for long.
const LONGEST_QUEUE: Duration = Duration::from_secs(1);
/// How long a batch gathers otherwise. Merely yielding would end as soon as a second reader polled the batch.
const SHORTEST_QUEUE: Duration = Duration::from_millis(1);
/// The time from a call that was shared to the next small one. In a burst of creates the readers trickle in, and calls
/// that follow each other at once carry two or three values each.
const SPACING: Duration = Duration::from_millis(150);
const SMALL_BATCH: usize = 16;

/// The latest batch of each query.
#[derive(Default)]
pub(crate) struct Batches(Mutex<HashMap<String, Batch>>);

struct Batch {
    state: Arc<Mutex<State>>,
    reply: WeakShared<BoxFuture<'static, Reply>>,
}

/// Whoever joins while a batch gathers gets a read that begins after they asked.
enum State {
    /// How many readers want each value.
    Gathering(BTreeMap<String, usize>),
    /// A small batch should not follow before this time.
    Sent(Instant),
}

type Reply = Result<Arc<Mutex<HashMap<String, Share>>>, AwsError>;

struct Share {
    items: Vec<Value>,
    readers: usize,
}

impl Batches {
    /// The items of `pages` for which `key` holds `value`.
    pub async fn read(&self, pages: Pages, filters: &Path, key: &Match, value: &str) -> Result<Vec<Value>, AwsError> {
        let shares = self.join(pages, filters, key, value).await?;
        let mut shares = shares.lock();
        let Some(share) = shares.get_mut(value) else { return Ok(Vec::new()) };
        share.readers -= 1;
        Ok(if share.readers == 0 { std::mem::take(&mut share.items) } else { share.items.clone() })
    }

    fn join(&self, mut pages: Pages, filters: &Path, key: &Match, value: &str) -> Shared<BoxFuture<'static, Reply>> {
        let name = format!("{} {} {:?} {}", pages.query.name, pages.query.items, key.filter, pages.query.input);
        let mut batches = self.0.lock();
        let (mut before, mut not_before) = (None, Instant::now());
        if let Some(latest) = batches.get(&name) {
            match (&mut *latest.state.lock(), latest.reply.upgrade()) {
                (State::Gathering(readers), Some(reply)) if readers.len() < BATCH_SIZE => {
                    *readers.entry(value.to_owned()).or_default() += 1;
                    return reply;
                }
                (State::Gathering(_), _) => {}
                (State::Sent(next), reply) => (before, not_before) = (reply, *next),
            }
        }
        let state = Arc::new(Mutex::new(State::Gathering(BTreeMap::from([(value.to_owned(), 1)]))));
        let (own, filters, key) = (state.clone(), filters.clone(), key.clone());
        let reply = async move {
            // Gathering while the call before is under way batches without delaying a read that is alone.
            match before {
                Some(before) => drop(timeout(LONGEST_QUEUE, before).await),
                None => sleep(SHORTEST_QUEUE).await,
            }
            if Instant::now() < not_before && own.lock().is_small() {
                sleep_until(not_before).await;
            }
            let readers = own.lock().send();
            pages.query = filtered(pages.query, &filters, &key, readers.keys().map(String::as_str));
            Ok(Arc::new(Mutex::new(share_out(pages.all().await?, &key, readers))))
        };
        let reply = reply.boxed().shared();
        batches.retain(|_, batch| batch.matters());
        batches.extend(reply.downgrade().map(|reply| (name, Batch { state, reply })));
        reply
    }
}

impl Batch {
    fn matters(&self) -> bool {
        self.reply.upgrade().is_some() || matches!(*self.state.lock(), State::Sent(next) if Instant::now() < next)
    }
}

impl State {
    fn is_small(&self) -> bool {
        matches!(self, Self::Gathering(readers) if readers.len() < SMALL_BATCH)
    }

    fn send(&mut self) -> BTreeMap<String, usize> {
        let Self::Gathering(readers) = self else { return BTreeMap::new() };
        let readers = std::mem::take(readers);
        *self = Self::Sent(Instant::now() + if readers.len() > 1 { SPACING } else { Duration::ZERO });
        readers
    }
}

fn share_out(items: Vec<Value>, key: &Match, readers: BTreeMap<String, usize>) -> HashMap<String, Share> {
    let mut shares: HashMap<_, _> =
        readers.into_iter().map(|(value, readers)| (value, Share { items: Vec::new(), readers })).collect();
    for item in items {
        let holders: BTreeSet<_> = tested_texts(key, &item).into_iter().filter(|it| shares.contains_key(it)).collect();
        for (holder, item) in holders.iter().zip(std::iter::repeat_n(item, holders.len())) {
            shares.entry(holder.clone()).and_modify(|share| share.items.push(item));
        }
    }
    shares
}
