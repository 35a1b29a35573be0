//! Following one collection for good, whatever goes wrong. kube's watcher does the listing and watching.

mod guard;
mod health;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::time::Duration;

use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use kube::runtime::watcher::{self, Event, watcher};
use tack_engine::Absence;
use tokio::sync::broadcast::error::RecvError;
use tokio::time::{Instant, sleep, timeout_at};

use self::health::{Health, Trouble};
use super::{ApiError, ApiServer, Name, RawObject, Received, Resource};
use crate::system;

const PAGE: u32 = 100;
/// A page is in memory three times over while it is decoded. One that has more bytes is asked for in small pages.
const LARGEST_PAGE: usize = 16 << 20;
const SMALL_PAGE: u32 = 8;
/// The API server ends a watch after this many seconds, so the watcher replaces one that is silent for longer.
const WATCH_SECONDS: u32 = 110;
/// A watch that has not failed after this long counts as working.
const STEADY: Duration = Duration::from_secs(5);

const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// For a refusal, which is cheap to give, and which somebody who has just installed a CRD or a role waits to see end.
const LONGEST_REFUSAL_PAUSE: Duration = Duration::from_secs(4);
/// Where watching is forbidden, the pause between lists grows with their length.
const POLL_PER_OBJECT: Duration = Duration::from_millis(10);
const LONGEST_POLL: Duration = Duration::from_secs(60);
/// After a CRD changes, the API server goes on serving the old schema for a moment.
const SCHEMA_LAG: Duration = Duration::from_secs(1);

/// An API server that is starting turns away, denies or does not know what it will serve a moment later. So this many
/// such answers in a row are not believed.
const DOUBTS: u8 = 3;

/// What a watch reports.
pub enum Update {
    /// A list is about to be asked for. It will show no state that is older than this moment.
    ListBegan,
    /// An object from a list. It may have a lower version than what is held, since etcd may have been restored.
    Listed(RawObject),
    /// The list has ended, and whatever it did not name is gone.
    ListEnded(HashSet<Name>),
    Changed(RawObject),
    Deleted(RawObject),
    /// The collection cannot be listed. This repeats until a list succeeds.
    Unavailable(Absence),
}

type Sink = dyn FnMut(Update) + Send;

/// A collection to follow.
pub struct Watch {
    api: ApiServer,
    resource: Resource,
    scope: Option<String>,
    config: watcher::Config,
    metadata_only: bool,
    health: Health,
    /// How many objects the last list had, unless the collection has since been found missing or forbidden.
    length: Option<u32>,
    doubts: u8,
}

impl Watch {
    /// `scope` is a namespace, or `None` for the cluster.
    pub fn new(api: &ApiServer, resource: Resource, scope: Option<String>) -> Self {
        let config = watcher::Config::default().page_size(PAGE).timeout(WATCH_SECONDS);
        let health = Health::new(&resource, scope.clone());
        Self { api: api.clone(), resource, scope, config, metadata_only: false, health, length: None, doubts: 0 }
    }

    pub fn labelled(mut self, selector: Option<String>) -> Self {
        self.config.label_selector = selector;
        self
    }

    pub fn named(mut self, name: &str) -> Self {
        self.config.field_selector = Some(format!("metadata.name={name}"));
        self
    }

    /// For CRDs, whose metadata alone can hold a copy of the whole schema: hence the small pages.
    pub fn metadata_only(mut self) -> Self {
        (self.metadata_only, self.config.page_size) = (true, Some(PAGE / 5));
        self
    }

    /// Never returns.
    pub fn run(self, sink: impl FnMut(Update) + Send + 'static) -> impl Future<Output = ()> + Send {
        self.follow_for_good(Box::new(sink))
    }

    async fn follow_for_good(mut self, mut sink: Box<Sink>) {
        let (mut relists, resource) = (self.api.0.relists.subscribe(), self.resource.clone());
        loop {
            let asked_to_relist = async {
                while match relists.recv().await {
                    Ok(asked) => asked != resource,
                    Err(RecvError::Lagged(_) | RecvError::Closed) => false,
                } {}
                sleep(SCHEMA_LAG).await;
            };
            tokio::select! {
                biased;
                () = asked_to_relist => {}
                pause = self.follow(&mut sink) => sleep(pause).await,
            }
        }
    }

    /// Lists, and watches until that fails. Returns how long to wait before listing again.
    async fn follow(&mut self, sink: &mut Sink) -> Duration {
        let mut updates = if self.metadata_only { self.updates::<true>() } else { self.updates::<false>() };
        let mut steady_at = None;
        let error = loop {
            let next = match steady_at {
                Some(at) => timeout_at(at, updates.next()).await,
                None => Ok(updates.next().await),
            };
            system::note_activity();
            match next {
                Ok(Some(Ok(update))) => {
                    if let Update::ListEnded(names) = &update {
                        (self.length, self.doubts) = (Some(u32::try_from(names.len()).unwrap_or(u32::MAX)), 0);
                        steady_at = Some(Instant::now() + STEADY);
                        self.health.listed();
                    }
                    sink(update);
                }
                // A connection that broke after working is resumed from where it was, which spares a list.
                Ok(Some(Err(watcher::Error::WatchFailed(kube::Error::ReadEvents(_))))) if steady_at.is_none() => {}
                Ok(Some(Err(error))) => break error,
                Ok(None) => return self.health.back_off(LONGEST_PAUSE),
                Err(_) => {
                    steady_at = None;
                    self.health.steady();
                }
            }
        };
        match error {
            watcher::Error::InitialListFailed(error) => self.list_failed(error, sink).await,
            watcher::Error::WatchStartFailed(error) | watcher::Error::WatchFailed(error) => {
                self.watch_failed(error.into())
            }
            watcher::Error::WatchError(status) => self.watch_failed(kube::Error::Api(status).into()),
            error @ watcher::Error::NoResourceVersion => self.watch_failed(ApiError::local(error.to_string())),
        }
    }

    fn updates<const METADATA_ONLY: bool>(&self) -> BoxStream<'static, watcher::Result<Update>> {
        let largest_page = if self.config.page_size == Some(SMALL_PAGE) { usize::MAX } else { LARGEST_PAGE };
        let client = guard::guarded(self.api.0.client.clone(), largest_page);
        let objects = Received::<METADATA_ONLY>::api(client, &self.resource, self.scope.as_deref().unwrap_or_default());
        let mut names = HashSet::new();
        let translate = move |event: Event<Received<METADATA_ONLY>>| match event {
            Event::Init => Update::ListBegan,
            Event::InitApply(listed) => {
                names.insert(Name::of(&listed.raw.metadata));
                Update::Listed(listed.raw)
            }
            Event::InitDone => Update::ListEnded(std::mem::take(&mut names)),
            Event::Apply(changed) => Update::Changed(changed.raw),
            Event::Delete(deleted) => Update::Deleted(deleted.raw),
        };
        watcher(objects, self.config.clone()).map_ok(translate).boxed()
    }

    async fn list_failed(&mut self, error: kube::Error, sink: &mut Sink) -> Duration {
        if guard::is_too_large(&error) {
            self.config.page_size = Some(SMALL_PAGE);
            return Duration::ZERO;
        }
        let error = ApiError::from(error);
        let is_doubtful = error.code == Some(429) || (matches!(error.code, Some(403 | 404)) && self.length.is_some());
        if is_doubtful && self.doubts < DOUBTS {
            self.doubts += 1;
            return self.health.back_off(LONGEST_REFUSAL_PAUSE);
        }
        let (absence, trouble, longest) = match error.code {
            Some(404) if self.lacks_crd().await => (Absence::NoCrd, Trouble::NoCrd, LONGEST_REFUSAL_PAUSE),
            // ACK's RBAC never allows reading CRDs, and each try is a line in the audit log.
            Some(403) if self.metadata_only => (Absence::Forbidden, Trouble::CannotList, LONGEST_PAUSE),
            Some(403) => (Absence::Forbidden, Trouble::CannotList, LONGEST_REFUSAL_PAUSE),
            Some(404) => (Absence::Unreadable(error.message.clone()), Trouble::CannotList, LONGEST_REFUSAL_PAUSE),
            _ => (Absence::Unreadable(error.message.clone()), Trouble::CannotList, LONGEST_PAUSE),
        };
        if !matches!(absence, Absence::Unreadable(_)) {
            (self.length, self.doubts) = (None, 0);
        }
        self.health.report(trouble, &error);
        sink(Update::Unavailable(absence));
        self.health.back_off(longest)
    }

    /// A missing kind gets the same plain 404 as a proxy may give, and would let deletes go ahead of its objects.
    async fn lacks_crd(&self) -> bool {
        let is_unserved = async || {
            self.api.serves(&self.resource, "list").await.map_or_else(|error| error.is_not_found(), |serves| !serves)
        };
        self.resource.is_custom() && (self.health.is(Trouble::NoCrd) || is_unserved().await)
    }

    fn watch_failed(&mut self, error: ApiError) -> Duration {
        if error.is_forbidden() {
            self.health.report(Trouble::MayNotWatch, &error);
            let poll = POLL_PER_OBJECT * self.length.unwrap_or_default();
            return self.health.back_off(poll.clamp(LONGEST_REFUSAL_PAUSE, LONGEST_POLL));
        }
        // One failure is routine: the version has expired, or the CRD has changed.
        if self.health.is_backing_off() {
            self.health.report(Trouble::CannotWatch, &error);
        }
        self.health.back_off(LONGEST_PAUSE)
    }
}
