//! Following one collection for good, whatever goes wrong.

use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};
use std::time::Duration;

use futures::StreamExt;
use tack_engine::Absence;
use tokio::sync::broadcast::error::RecvError;
use tokio::time::sleep;
use tracing::{info, warn};

use super::feed::{Feed, News};
use super::listing::Listing;
use super::{ApiError, ApiServer, Name, Resource, Wire};
use crate::metrics::{METRICS, labels};
use crate::system;

const PAGE: u32 = 100;
const RETRY: Duration = Duration::from_secs(2);
/// Where watching is forbidden, the pause between lists grows with their length.
const POLL_PER_OBJECT: Duration = Duration::from_millis(10);
const LONGEST_POLL: Duration = Duration::from_secs(60);
/// After a CRD changes, the API server goes on serving the old schema for a moment.
const SCHEMA_LAG: Duration = Duration::from_secs(1);

/// An API server that is starting denies, or does not know, what it will serve a moment later. So a collection that
/// has been listed before counts as forbidden or missing only after this many further tries.
const DOUBTS: u8 = 3;

/// What a watch reports.
pub enum Update {
    /// An object from a list. It replaces what is held whatever its version, since etcd may have been restored.
    Listed(Wire),
    /// The list has ended, and whatever it did not name is gone.
    ListEnded(HashSet<Name>),
    Changed(Wire),
    Deleted(Wire),
    /// The collection cannot be listed. This repeats until a list succeeds.
    Unavailable(Absence),
}

/// A collection to follow.
pub struct Watch {
    api: ApiServer,
    resource: Resource,
    scope: Option<String>,
    feed: Feed,
    /// The kind of failure that was last logged, so that it is logged once.
    reported: Option<Discriminant<Absence>>,
    is_polling: bool,
    doubts_left: u8,
}

impl Watch {
    /// `scope` is a namespace, or `None` for the cluster.
    pub fn new(api: &ApiServer, resource: Resource, scope: Option<String>) -> Self {
        let feed = Feed {
            client: api.client().clone(),
            path: resource.collection(scope.as_deref().unwrap_or_default()),
            labels: None,
            fields: None,
            metadata_only: false,
            page_size: PAGE,
        };
        Self { api: api.clone(), resource, scope, feed, reported: None, is_polling: false, doubts_left: 0 }
    }

    pub fn labelled(mut self, selector: Option<String>) -> Self {
        self.feed.labels = selector;
        self
    }

    pub fn named(mut self, name: &str) -> Self {
        self.feed.fields = Some(format!("metadata.name={name}"));
        self
    }

    /// For CRDs, whose metadata alone can hold a copy of the whole schema: hence the small pages.
    pub fn metadata_only(mut self) -> Self {
        (self.feed.metadata_only, self.feed.page_size) = (true, PAGE / 5);
        self
    }

    pub fn spawn(self, sink: impl FnMut(Update) + Send + 'static) {
        tokio::spawn(self.run(Box::new(sink)));
    }

    async fn run(mut self, mut sink: Box<dyn FnMut(Update) + Send>) {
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
                pause = self.follow(&mut sink) => sleep(pause).await,
                () = asked_to_relist => {}
            }
        }
    }

    /// Lists, and watches until that fails. Returns how long to wait before listing again.
    async fn follow(&mut self, sink: &mut (dyn FnMut(Update) + Send)) -> Duration {
        let feed = self.feed.clone();
        let mut news = match feed.open().await {
            Ok(news) => news,
            Err(error) => return self.fail(error, sink),
        };
        let (mut listing, mut length, mut may_watch) = (Some(Listing::default()), 0, true);
        while let Some(next) = news.next().await {
            system::note_activity();
            match (next, &mut listing) {
                (News::Page { items, is_last }, Some(under_way)) => {
                    items.into_iter().filter_map(|wire| under_way.listed(wire)).for_each(&mut *sink);
                    if let Some(names) = listing.take_if(|_| is_last).map(Listing::end) {
                        length = u32::try_from(names.len()).unwrap_or(u32::MAX);
                        self.doubts_left = DOUBTS;
                        self.report(None);
                        sink(Update::ListEnded(names));
                    }
                }
                (News::Page { .. }, None) => {}
                (News::ListFailed(error), _) => return self.fail(error, sink),
                (News::Changed(wire), Some(under_way)) => sink(under_way.changed(wire)),
                (News::Changed(wire), None) => sink(Update::Changed(wire)),
                (News::Deleted(wire), Some(under_way)) => sink(under_way.deleted(wire)),
                (News::Deleted(wire), None) => sink(Update::Deleted(wire)),
                (News::WatchFailed { is_forbidden }, _) => may_watch = !is_forbidden,
            }
        }
        if may_watch {
            // The next list either mends the watch or says what is wrong.
            return RETRY / 4;
        }
        if !std::mem::replace(&mut self.is_polling, true) {
            warn!(resource = %self.resource, namespace = self.scope, "watching is forbidden, so this resource is polled");
        }
        (POLL_PER_OBJECT * length).clamp(RETRY, LONGEST_POLL)
    }

    fn fail(&mut self, error: ApiError, sink: &mut (dyn FnMut(Update) + Send)) -> Duration {
        let absence = match error.code {
            Some(404) => Absence::NoCrd,
            Some(403) => Absence::Forbidden,
            _ => Absence::Unreadable(error.message.clone()),
        };
        if self.doubts_left > 0 && !matches!(absence, Absence::Unreadable(_)) {
            self.doubts_left -= 1;
            return RETRY;
        }
        self.report(Some((&absence, &error)));
        // ACK's RBAC never allows reading CRDs, and each try is a line in the audit log.
        let pause = if self.feed.metadata_only && absence == Absence::Forbidden { 15 * RETRY } else { RETRY };
        sink(Update::Unavailable(absence));
        pause
    }

    fn report(&mut self, failure: Option<(&Absence, &ApiError)>) {
        let (resource, namespace) = (self.resource.to_string(), self.scope.as_deref());
        let series = labels(&[("resource", &resource), ("scope", namespace.unwrap_or_default())]);
        METRICS.watch_up.get_or_create(&series).set(failure.is_none().into());
        let class = failure.map(|(absence, _)| discriminant(absence));
        if std::mem::replace(&mut self.reported, class) == class {
            return;
        }
        match failure {
            Some((Absence::NoCrd, _)) => {
                warn!(resource, namespace, "the CRD is not installed; going on without it until it is")
            }
            Some((_, error)) => {
                warn!(resource, namespace, %error, "cannot list this resource; going on without it until that heals")
            }
            None => info!(resource, namespace, "this resource can now be listed"),
        }
    }
}
