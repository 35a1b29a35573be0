//! `plan`: what a reconcile would do to each object on standard input.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::SystemTime;

use futures::future::{BoxFuture, ready};
use futures::{StreamExt, TryStreamExt, stream};
use kube::config::KubeConfigOptions;
use serde::Deserialize;
use serde_json::Value;
use tack_api::description::{Path, Service, TargetKind};
use tack_engine::variables::{NoValue, SourceValue};
use tack_engine::{
    Absence, Cluster, ClusterError, DeletionContext, Event, Object, ObjectKey, Peer, Placement, Readiness, Reconciler,
    Reserved, Secret, Settings, UNKNOWN, Unanswered, Unplaced, recorded_resource,
};
use tokio::sync::OnceCell;

use super::protocol::{Impersonation, Item, Key, PlanRequest, Planned, Source, Target, TargetState, reply};
use super::{Failure, reading};
use crate::config::Flags;
use crate::export::filter;
use crate::kubernetes::{ApiError, ApiServer, Name, Resource};
use crate::placement::{Directory, Placer};
use crate::tasks::Supervisor;
use crate::{Controller, explain};

/// Enough for reads to go to AWS in batches.
const PREVIEWS_AT_ONCE: usize = 64;

pub async fn run(
    controller: Controller,
    service: &'static Service,
    flags: Flags,
    context: Option<String>,
    impersonation: Impersonation,
) -> Result<ExitCode, Failure> {
    let (config, sessions) = reading::connect(controller, service, flags).await?;
    let api = connect(context, &impersonation).await?;
    let mut settings = config.settings.clone();
    if settings.cluster_id.is_empty() {
        let unknown = |error| format!("the cluster's ID is unknown; set --cluster-id: {error}");
        settings.cluster_id = api.cluster_id().await.map_err(unknown)?;
    }
    let supervisor = Supervisor::default();
    let placer = Placer { directory: Directory::watch(&api, service, config, &supervisor.tasks()), sessions };
    placer.directory.first_answers().await;

    // Nothing else needs this thread while it waits for a request.
    for request in serde_json::Deserializer::from_reader(io::stdin().lock()).into_iter::<Value>() {
        let request = request.and_then(PlanRequest::deserialize);
        let request = request.map_err(|error| format!("standard input must hold Lists in JSON: {error}"))?;
        for namespace in &request.namespaces {
            placer.directory.assume(serde_json::from_str(&namespace.to_string())?);
        }
        let targets = request.targets.into_iter().map(|(key, target)| (key, stand_in(target))).collect();
        let live = service.kinds.iter().map(|kind| (kind.kind.as_str(), OnceCell::new())).collect();
        let world =
            World { service, settings: &settings, api: &api, placer: &placer, targets, live, leaving: request.leaving };
        let previews = stream::iter(request.items).map(|item| world.preview(controller, item));
        let previews = previews.buffered(PREVIEWS_AT_ONCE).try_collect().await?;
        reply(serde_json::to_value(Planned { previews })?)?;
    }
    Ok(ExitCode::SUCCESS)
}

async fn connect(context: Option<String>, user: &Impersonation) -> Result<ApiServer, Failure> {
    let mut config = if context.is_some() {
        let options = KubeConfigOptions { context, ..Default::default() };
        kube::Config::from_kubeconfig(&options).await.map_err(|error| explain(&error))?
    } else {
        let unconfigured = |error| format!("no cluster is configured; set KUBECONFIG: {}", explain(&error));
        kube::Config::infer().await.map_err(unconfigured)?
    };
    user.apply(&mut config)?;
    let client = config.try_into().map_err(|error: kube::Error| explain(&error))?;
    Ok(ApiServer::read_only(client))
}

/// What references and variables see of a planned object.
type StandIn = (Arc<Peer>, Option<Source>);

fn stand_in(Target { state, values, source }: Target) -> StandIn {
    let readiness = match state {
        TargetState::Ready => Readiness::Ready,
        TargetState::NotReady(cause) => Readiness::NotReady(cause),
        TargetState::Terminal(cause) => Readiness::Terminal(cause),
        TargetState::Deleting => Readiness::Deleting,
    };
    (Arc::new(Peer { readiness, values: values.into_iter().collect() }), source)
}

/// The resource that a live object has recorded, if any, and that object.
type Claim = (Option<String>, Object);

/// What the items of one request share.
struct World<'w> {
    service: &'w Service,
    settings: &'w Settings,
    api: &'w ApiServer,
    placer: &'w Placer,
    targets: HashMap<Key, StandIn>,
    /// Each kind's live objects with their recorded resources, listed when a preview first asks.
    live: HashMap<&'w str, OnceCell<Vec<Claim>>>,
    leaving: BTreeSet<String>,
}

impl World<'_> {
    async fn preview(&self, controller: Controller, item: Item) -> Result<tack_engine::Preview, Failure> {
        let Self { service, settings, .. } = *self;
        let kind = service.kinds.iter().find(|kind| kind.kind == item.kind);
        let kind = kind.ok_or_else(|| format!("{} has no kind {:?}", service.group, item.kind))?;
        let (resource, name) = (Resource::custom(&service.group, &kind.plural), Name::of(&item.object.metadata));
        let cluster = ReadOnly { world: self, kind: &kind.kind, resource, name, dependants: item.dependants };
        Ok(Reconciler { service, kind, hooks: controller.hooks, settings }.preview(&cluster, item.object).await)
    }
}

/// The cluster as one preview sees it.
struct ReadOnly<'w> {
    world: &'w World<'w>,
    kind: &'w str,
    resource: Resource,
    name: Name,
    dependants: Option<Vec<Key>>,
}

fn refused<'a>() -> BoxFuture<'a, Result<Object, ClusterError>> {
    Box::pin(ready(Err(ClusterError::Other("a plan only reads".into()))))
}

impl Cluster for ReadOnly<'_> {
    fn now(&self) -> SystemTime {
        SystemTime::now()
    }

    fn get<'a>(&'a self, object: &'a Object) -> BoxFuture<'a, Result<Object, ClusterError>> {
        Box::pin(ready(Ok(object.clone())))
    }

    fn patch<'a>(&'a self, _: &'a Object, _: Value) -> BoxFuture<'a, Result<Object, ClusterError>> {
        refused()
    }

    fn write_status<'a>(&'a self, _: &'a Object, _: &'a Value) -> BoxFuture<'a, Result<Object, ClusterError>> {
        refused()
    }

    fn publish<'a>(&'a self, _: &'a Object, _: Event) -> BoxFuture<'a, ()> {
        Box::pin(ready(()))
    }

    fn secret<'a>(&'a self, _: &'a str, _: &'a str, _: &'a str) -> BoxFuture<'a, Result<Secret, Unanswered>> {
        Box::pin(ready(Err(Unanswered("a plan reads no Secret".into()))))
    }

    fn target<'a>(
        &'a self,
        kind: &'a TargetKind,
        namespace: &'a str,
        name: &'a str,
        value: &'a Path,
    ) -> BoxFuture<'a, Result<Arc<Peer>, Absence>> {
        Box::pin(async move {
            let key = Key {
                namespace: namespace.into(),
                group: kind.group.clone(),
                kind: kind.kind.clone(),
                name: name.into(),
            };
            if let Some((peer, _)) = self.world.targets.get(&key) {
                return Ok(peer.clone());
            }
            let live = self.world.api.find(&Resource::custom(&kind.group, &kind.plural), namespace, name).await;
            let absence = |error: ApiError| {
                if error.is_not_found() { Absence::NoCrd } else { Absence::Unreadable(error.message) }
            };
            let live = live.map_err(absence)?.ok_or(Absence::NotFound)?;
            Ok(Arc::new(Peer::of(&live, [value])))
        })
    }

    fn source<'a>(&'a self, source: &'a ObjectKey, path: &'a str) -> BoxFuture<'a, Result<SourceValue, Absence>> {
        Box::pin(async move {
            let (api, ObjectKey { group, kind, namespace, name }) = (self.world.api, source.clone());
            let (readiness, Source { object, is_new }) =
                match self.world.targets.get(&Key { namespace, group, kind, name }) {
                    Some((peer, Some(planned))) => (peer.readiness.clone(), planned.clone()),
                    _ => {
                        let resource = api.discover(&source.group, &source.kind).await?;
                        let object = api.find_source(&resource, source).await?.ok_or(Absence::NotFound)?;
                        (Readiness::of(&object), Source { object, is_new: false })
                    }
                };
            let mut value = filter::evaluate_one(path, &filter::input(&source.group, &source.kind, &object)).await;
            // Two unknown values differ, or a list of them would shrink to one.
            let awaits_aws = path.contains("status") || value == Err(NoValue::Missing);
            if is_new && awaits_aws && filter::parses(path).await {
                value = Ok(format!("{UNKNOWN} {}/{} {}", source.kind, source.name, path.trim()));
            }
            Ok(SourceValue { readiness, value, caveat: None })
        })
    }

    fn dependants<'a>(&'a self, _: &'a Object) -> BoxFuture<'a, Result<Vec<ObjectKey>, Unanswered>> {
        let convert = |Key { namespace, group, kind, name }| ObjectKey { group, kind, namespace, name };
        let known = self.dependants.clone().map(|keys| keys.into_iter().map(convert).collect());
        Box::pin(ready(known.ok_or_else(|| Unanswered("the request does not say what refers to this object".into()))))
    }

    /// With none, a plan shows a cycle that is being deleted as blocked.
    fn deleting(&self) -> Vec<Object> {
        Vec::new()
    }

    fn is_leaving(&self, what: &str, name: &str) -> bool {
        let with_kind = format!("{}/{name}", what.replace(' ', "").to_lowercase());
        self.world.leaving.contains(name) || self.world.leaving.contains(&with_kind)
    }

    fn find<'a>(&'a self, namespace: &'a str, name: &'a str) -> BoxFuture<'a, Result<Option<Object>, Unanswered>> {
        Box::pin(async {
            self.world.api.find(&self.resource, namespace, name).await.map_err(|error| Unanswered(error.message))
        })
    }

    fn holders<'a>(&'a self, resource: &'a str, _: bool) -> BoxFuture<'a, Result<Vec<Object>, Unanswered>> {
        Box::pin(async move {
            // Whoever may not list the kind can still plan; the controller has the last word.
            let list = async || {
                let live = self.world.api.search(&self.resource, |_| true).await.unwrap_or_default();
                live.into_iter().map(|object| (recorded_resource(self.kind, &object), object)).collect()
            };
            let live = self.world.live[self.kind].get_or_init(list).await.iter();
            let holders = live
                .filter(|(held, object)| held.as_deref() == Some(resource) && Name::of(&object.metadata) != self.name);
            Ok(holders.map(|(_, object)| object.clone()).collect())
        })
    }

    fn reserve(&self, _: &str) -> Result<(), Reserved> {
        Ok(())
    }

    /// A plan goes by the namespace that it was given.
    fn deletion_context<'a>(&'a self, namespace: &'a str) -> BoxFuture<'a, Result<DeletionContext, Unanswered>> {
        let context = |namespace_policy| DeletionContext { namespace_policy, crd_is_going: false };
        Box::pin(ready(self.namespace_deletion_policy(namespace).map(context)))
    }

    fn namespace_deletion_policy(&self, namespace: &str) -> Result<Option<String>, Unanswered> {
        self.world.placer.directory.read(|mapping| mapping.deletion_policy(namespace))
    }

    fn place<'a>(
        &'a self,
        object: &'a Object,
        status_account: Option<&'a str>,
    ) -> BoxFuture<'a, Result<Placement, Unplaced>> {
        Box::pin(self.world.placer.place(self.kind, &object.metadata, status_account))
    }
}
