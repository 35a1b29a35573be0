//! The controller proper: start each part, follow leadership, and stop in good order.

use std::sync::Arc;
use std::time::Duration;

use tack_api::description::Service;
use tack_engine::Settings;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{mpsc, watch};
use tokio::time::{sleep, timeout};
use tracing::{error, info, warn};

use super::Failure;
use crate::aws::Sessions;
use crate::config::Config;
use crate::export::Exports;
use crate::fence::Fence;
use crate::kubernetes::{ApiServer, Events, Lease, install};
use crate::placement::{Directory, Placer};
use crate::relations::Relations;
use crate::worker::{Shared, Workers};
use crate::{Controller, logging, probes, system};

/// How long running passes get to finish. With the Lease's release it fits the chart's grace period of 10 s.
const DRAIN: Duration = Duration::from_secs(7);
const LONGEST_STARTUP_PAUSE: Duration = Duration::from_secs(15);

pub async fn run(controller: Controller, service: &'static Service, config: &'static Config) -> Result<(), Failure> {
    logging::start(config);
    system::keep_heap_small();
    let mut stop = std::pin::pin!(stop_signal()?);
    let fence = Arc::new(Fence::closed(if config.observe_only {
        "--observe-only is set"
    } else {
        "this process is not the leader"
    }));
    let api = ApiServer::connect(service, fence.clone()).await?;
    probes::serve(config).await?;
    info!(service = service.name, version = controller.version, observe_only = config.observe_only, "starting");

    let (workers, exports) = tokio::select! {
        started = start(controller, service, config, &api, &fence) => started,
        () = &mut stop => return Ok(()),
    };
    let set_active = |active| {
        workers.set_active(active);
        exports.set_active(active);
    };

    let mut lease = (config.leader_election && !config.observe_only)
        .then(|| Lease::new(api.clone(), service, config, fence.clone()));
    let (announce, mut leading) = watch::channel(false);
    let elect = async {
        match &mut lease {
            Some(lease) => lease.campaign(&announce).await,
            None => {
                if !config.observe_only {
                    fence.open();
                }
                announce.send_replace(true);
                std::future::pending().await
            }
        }
    };
    let serve = async {
        loop {
            tokio::select! {
                _ = leading.changed() => set_active(*leading.borrow_and_update()),
                () = &mut stop => break,
            }
        }
        info!("stopping");
        set_active(false);
        if timeout(DRAIN, workers.drained()).await.is_err() {
            warn!("some passes are cut short; the next controller takes them up");
        }
    };
    // The Lease is renewed until the last pass has ended.
    tokio::select! { () = elect => {}, () = serve => {} }
    fence.close();
    if let Some(lease) = &mut lease {
        lease.release().await;
    }
    Ok(())
}

/// Starts everything that only reads, so that a standby has warm caches.
async fn start(
    controller: Controller,
    service: &'static Service,
    config: &'static Config,
    api: &ApiServer,
    fence: &Arc<Fence>,
) -> (Arc<Workers>, Arc<Exports>) {
    match (config.install_crds, config.observe_only) {
        (true, false) => install::ensure_all(api, controller.crds).await,
        (true, true) => warn!("--install-crds does nothing under --observe-only"),
        (false, _) => {}
    }
    let settings = Settings { cluster_id: cluster_id(api, config).await, ..config.settings.clone() };
    let directory = Directory::watch(api, service, config);
    let sessions = Sessions::load(controller, service, config, fence.clone()).await;
    directory.first_answers().await;

    let (wake, woken) = mpsc::unbounded_channel();
    let exports = Arc::new(Exports::new(api.clone(), service, config));
    let shared = Arc::new(Shared {
        service,
        config,
        settings,
        hooks: controller.hooks,
        api: api.clone(),
        events: Events::start(api.clone(), service),
        placer: Placer { directory, sessions },
        relations: Relations::start(api.clone(), service, config, wake),
        exports: exports.clone(),
    });
    let workers = Workers::start(&shared, woken);
    exports.start(workers.clone());
    tokio::spawn(introduce(shared, workers.clone()));
    (workers, exports)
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

fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    })
}
