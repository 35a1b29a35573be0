//! Following one collection for good, whatever goes wrong.

use std::borrow::Cow;
use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};
use std::time::Duration;

use futures::StreamExt;
use futures::stream::BoxStream;
use kube::api::{ApiResource, ObjectMeta};
use kube::core::DynamicResourceScope;
use kube::runtime::watcher::{self, Event};
use serde::Deserialize;
use tack_engine::Absence;
use tokio::sync::broadcast::error::RecvError;
use tokio::time::{sleep, timeout};
use tracing::{info, warn};

use super::{ApiError, ApiServer, Name, Resource, Wire};
use crate::metrics::{METRICS, labels};
use crate::system;

const PAGE: u32 = 100;
const RETRY: Duration = Duration::from_secs(2);
/// A page that takes longer is on a dead connection.
const PAGE_TIMEOUT: Duration = Duration::from_secs(90);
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
    config: watcher::Config,
    metadata_only: bool,
    /// The kind of failure that was last logged, so that it is logged once.
    reported: Option<Discriminant<Absence>>,
    is_polling: bool,
    doubts_left: u8,
}

type Events = BoxStream<'static, watcher::Result<Event<Wire>>>;

impl Watch {
    /// `scope` is a namespace, or `None` for the cluster.
    pub fn new(api: &ApiServer, resource: Resource, scope: Option<String>) -> Self {
        let config = watcher::Config::default().page_size(PAGE);
        Self {
            api: api.clone(),
            resource,
            scope,
            config,
            metadata_only: false,
            reported: None,
            is_polling: false,
            doubts_left: 0,
        }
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
        self.metadata_only = true;
        self.config.page_size = Some(PAGE / 5);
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

    /// Lists, then watches until that fails. Returns how long to wait before listing again.
    async fn follow(&mut self, sink: &mut (dyn FnMut(Update) + Send)) -> Duration {
        let mut events = if self.metadata_only { self.open::<true>() } else { self.open::<false>() };
        let (mut listing, mut length) = (None::<HashSet<Name>>, 0);
        loop {
            let event = match listing {
                Some(_) => timeout(PAGE_TIMEOUT, events.next()).await.ok().flatten(),
                None => events.next().await,
            };
            system::note_activity();
            match event {
                Some(Ok(Event::Init)) => listing = Some(HashSet::new()),
                Some(Ok(Event::InitApply(wire))) => {
                    listing.get_or_insert_default().insert(Name::of(&wire.metadata));
                    sink(Update::Listed(wire));
                }
                Some(Ok(Event::InitDone)) => {
                    let names = listing.take().unwrap_or_default();
                    length = u32::try_from(names.len()).unwrap_or(u32::MAX);
                    self.doubts_left = DOUBTS;
                    self.report(None);
                    sink(Update::ListEnded(names));
                }
                Some(Ok(Event::Apply(wire))) => sink(Update::Changed(wire)),
                Some(Ok(Event::Delete(wire))) => sink(Update::Deleted(wire)),
                Some(Err(watcher::Error::InitialListFailed(error))) => return self.fail(error.into(), sink),
                None => return self.fail(ApiError::local("the API server did not answer in time"), sink),
                Some(Err(watcher::Error::WatchStartFailed(kube::Error::Api(status)))) if status.code == 403 => {
                    if !std::mem::replace(&mut self.is_polling, true) {
                        warn!(resource = %self.resource, namespace = self.scope, "watching is forbidden, so this resource is polled");
                    }
                    return (POLL_PER_OBJECT * length).clamp(RETRY, LONGEST_POLL);
                }
                // A broken connection: the watcher resumes from the version that it had reached.
                Some(Err(watcher::Error::WatchFailed(kube::Error::ReadEvents(_)))) => sleep(RETRY / 10).await,
                // The next list either mends this or says what is wrong.
                Some(Err(_)) => return RETRY / 4,
            }
        }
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
        let pause = if self.metadata_only && absence == Absence::Forbidden { 15 * RETRY } else { RETRY };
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

    fn open<const METADATA_ONLY: bool>(&self) -> Events {
        let resource = ApiResource {
            group: self.resource.group.clone(),
            version: self.resource.version.into(),
            api_version: self.resource.api_version(),
            kind: String::new(),
            plural: self.resource.plural.clone(),
        };
        let client = self.api.client().clone();
        let api: kube::Api<Item<METADATA_ONLY>> = match &self.scope {
            Some(namespace) => kube::Api::namespaced_with(client, namespace, &resource),
            None => kube::Api::all_with(client, &resource),
        };
        let unwrap = |event: Event<Item<METADATA_ONLY>>| match event {
            Event::Init => Event::Init,
            Event::InitApply(item) => Event::InitApply(item.wire),
            Event::InitDone => Event::InitDone,
            Event::Apply(item) => Event::Apply(item.wire),
            Event::Delete(item) => Event::Delete(item.wire),
        };
        watcher::watcher(api, self.config.clone()).map(move |event| event.map(unwrap)).boxed()
    }
}

/// A [`Wire`] in the shape that kube's watcher needs, which reads only the resource version.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Wire")]
struct Item<const METADATA_ONLY: bool> {
    meta: ObjectMeta,
    wire: Wire,
}

impl<const METADATA_ONLY: bool> From<Wire> for Item<METADATA_ONLY> {
    fn from(wire: Wire) -> Self {
        Self {
            meta: ObjectMeta {
                resource_version: Some(wire.metadata.resource_version.clone()),
                ..ObjectMeta::default()
            },
            wire,
        }
    }
}

impl<const METADATA_ONLY: bool> kube::Resource for Item<METADATA_ONLY> {
    type DynamicType = ApiResource;
    type Scope = DynamicResourceScope;

    fn kind(resource: &ApiResource) -> Cow<'_, str> {
        Cow::from(&resource.kind)
    }

    fn group(resource: &ApiResource) -> Cow<'_, str> {
        Cow::from(&resource.group)
    }

    fn version(resource: &ApiResource) -> Cow<'_, str> {
        Cow::from(&resource.version)
    }

    fn plural(resource: &ApiResource) -> Cow<'_, str> {
        Cow::from(&resource.plural)
    }

    fn meta(&self) -> &ObjectMeta {
        &self.meta
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.meta
    }

    fn metadata_api() -> bool {
        METADATA_ONLY
    }
}
