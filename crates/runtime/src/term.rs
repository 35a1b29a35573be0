//! Terms of leadership. Each makes its own watches, caches, schedulers and fence, and ends all its tasks as it ends.
//! So a new term acts only on what it has listed itself, and work from an earlier one cannot write.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures::FutureExt;
use tack_api::description::Service;
use tack_engine::Settings;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use tracing::{error, info, warn};

use crate::Controller;
use crate::aws::Sessions;
use crate::config::Config;
use crate::export::Exports;
use crate::fence::Fence;
use crate::kubernetes::{ApiServer, Clock, Events, Lease, install};
use crate::metrics::METRICS;
use crate::placement::{Directory, Placer};
use crate::relations::Relations;
use crate::sdk::SdkConfig;
use crate::tasks::{Supervisor, TaskFailure, Tasks};
use crate::worker::{Shared, Workers};

/// How long running reconciles get to finish. With the Lease's release it fits the chart's grace period of 10 s.
const DRAIN: Duration = Duration::from_secs(7);
const LONGEST_STARTUP_PAUSE: Duration = Duration::from_secs(15);
const NOT_LEADING: &str = "this process is not the leader";

/// One controller, and all that it takes from its process. A simulation supplies its own.
pub struct Replica {
    pub controller: Controller,
    pub service: &'static Service,
    pub config: &'static Config,
    pub kube: kube::Client,
    pub aws: SdkConfig,
    pub clock: Clock,
    /// Set once each kind has been listed or has failed to be.
    pub is_ready: Arc<AtomicBool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Leader,
    /// It only watches, for its metrics and so that it is ready only if it could take over.
    Standby,
}

/// How a term ended once it was told to stop.
#[derive(PartialEq)]
enum Stopped {
    Drained,
    CutShort,
}

impl Replica {
    /// Leads, or stands by, until `stop` comes. The error says which task has failed.
    pub async fn serve(&self, stop: impl Future<Output = ()>) -> Result<(), TaskFailure> {
        let (supervisor, stop) = (Supervisor::default(), stop.shared());
        // The Lease and the CRDs are written whoever leads.
        let api = self.api(Arc::new(Fence::opened()));
        let serve = async {
            let settings = tokio::select! {
                biased;
                () = stop.clone() => return Ok(()),
                settings = self.prepare(&api, supervisor.tasks()) => settings,
            };
            let fence = match (self.config.observe_only, self.config.leader_election) {
                (true, _) => Fence::closed("--observe-only is set"),
                (false, true) => {
                    return self.campaign(Lease::new(api, self.service, self.config), &settings, stop).await;
                }
                (false, false) => Fence::opened(),
            };
            self.term(Role::Leader, Arc::new(fence), &settings, stop).await.map(drop)
        };
        tokio::select! {
            biased;
            failure = supervisor.failure() => Err(failure),
            ended = serve => ended,
        }
    }

    async fn prepare(&self, api: &ApiServer, tasks: Tasks) -> Settings {
        match (self.config.install_crds, self.config.observe_only) {
            (true, false) => install::ensure_all(api, self.controller.crds, &tasks).await,
            (true, true) => warn!("--install-crds does nothing under --observe-only"),
            (false, _) => {}
        }
        Settings { cluster_id: cluster_id(api, self.config).await, ..self.config.settings.clone() }
    }

    async fn campaign(
        &self,
        mut lease: Lease,
        settings: &Settings,
        stop: impl Future<Output = ()> + Clone,
    ) -> Result<(), TaskFailure> {
        loop {
            let deadline = match lease.try_to_acquire().await {
                Some(deadline) => deadline,
                None => tokio::select! {
                    biased;
                    ended = self.term(Role::Standby, Arc::new(Fence::closed(NOT_LEADING)), settings, stop.clone()) => {
                        return ended.map(drop);
                    }
                    deadline = lease.acquire() => deadline,
                },
            };
            let fence = Arc::new(Fence::closed(NOT_LEADING));
            // The Lease is renewed until the last reconcile has ended.
            let stopped = tokio::select! {
                biased;
                () = lease.hold(&fence, deadline) => continue,
                ended = self.term(Role::Leader, fence.clone(), settings, stop.clone()) => ended?,
            };
            fence.close();
            // The write of a reconcile that was cut short may still land, so then the next leader has to wait.
            if stopped == Stopped::Drained {
                lease.release().await;
            }
            return Ok(());
        }
    }

    /// Dropping the future ends the term at once.
    async fn term(
        &self,
        role: Role,
        fence: Arc<Fence>,
        settings: &Settings,
        stop: impl Future<Output = ()> + Clone,
    ) -> Result<Stopped, TaskFailure> {
        let supervisor = Supervisor::default();
        let work = async {
            let workers = tokio::select! {
                biased;
                () = stop.clone() => return Stopped::Drained,
                workers = self.start(role, fence, settings, supervisor.tasks()) => workers,
            };
            stop.await;
            info!("stopping");
            if timeout(DRAIN, workers.drain()).await.is_ok() {
                return Stopped::Drained;
            }
            warn!("some reconciles are cut short; the next controller takes them up");
            Stopped::CutShort
        };
        tokio::select! {
            biased;
            failure = supervisor.failure() => Err(failure),
            stopped = work => Ok(stopped),
        }
    }

    async fn start(&self, role: Role, fence: Arc<Fence>, settings: &Settings, tasks: Tasks) -> Arc<Workers> {
        let Self { controller, service, config, .. } = *self;
        // This term may never need some of what the last one watched.
        METRICS.watch_up.clear();
        let (api, is_active) = (self.api(fence.clone()), role == Role::Leader);
        let directory = Directory::watch(&api, service, config, &tasks);
        directory.first_answers().await;

        let (wake, woken) = mpsc::unbounded_channel();
        let shared = Arc::new(Shared {
            service,
            config,
            settings: settings.clone(),
            hooks: controller.hooks,
            events: Events::start(api.clone(), service, &tasks),
            placer: Placer { directory, sessions: Sessions::new(controller, service, config, self.aws.clone(), fence) },
            relations: Relations::start(api.clone(), service, config, wake, tasks.clone()),
            exports: Arc::new(Exports::new(api.clone(), service, config, is_active)),
            api,
            tasks: tasks.clone(),
        });
        let workers = Workers::start(&shared, woken, is_active);
        shared.exports.start(workers.clone(), &tasks);
        tasks.spawn(introduce(shared, workers.clone()));
        let (listing, is_ready) = (workers.clone(), self.is_ready.clone());
        tasks.spawn(async move {
            listing.first_answers().await;
            is_ready.store(true, Ordering::Relaxed);
        });
        workers
    }

    fn api(&self, fence: Arc<Fence>) -> ApiServer {
        ApiServer::new(self.kube.clone(), self.service, fence, self.clock)
    }
}

/// A wrong ID would disown every resource, so nothing starts without the right one.
async fn cluster_id(api: &ApiServer, config: &Config) -> String {
    if !config.settings.cluster_id.is_empty() {
        return config.settings.cluster_id.clone();
    }
    let mut pause = Duration::from_millis(500);
    loop {
        match api.cluster_id().await {
            Ok(id) => return id,
            Err(error) => {
                error!(%error, "nothing is reconciled until the cluster's ID is known: allow `get` on the namespace kube-system, or set --cluster-id")
            }
        }
        sleep(pause).await;
        pause = LONGEST_STARTUP_PAUSE.min(pause * 2);
    }
}

/// Learns the controller's own account ahead of need, so that bad credentials show before the first object does.
async fn introduce(shared: Arc<Shared>, workers: Arc<Workers>) {
    let mut has_failed = false;
    let identity = loop {
        match shared.placer.sessions.identity().await {
            Ok(identity) => break identity,
            Err(error) if !has_failed => warn!(%error, "the controller's AWS identity is unknown; trying on"),
            Err(_) => {}
        }
        has_failed = true;
        sleep(Duration::from_secs(5)).await;
    };
    info!(account = identity.account, cluster_id = shared.settings.cluster_id, "connected to AWS");
    if has_failed {
        workers.retry_unsettled();
    }
}
