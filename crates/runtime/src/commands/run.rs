//! The controller proper: connects a [`Replica`] to the process's signals, ports and credentials.

use std::sync::Arc;
use std::time::SystemTime;

use tack_api::description::Service;
use tokio::signal::unix::{SignalKind, signal};
use tracing::{info, warn};

use super::Failure;
use crate::config::Config;
use crate::tasks::Supervisor;
use crate::term::Replica;
use crate::{Controller, aws, explain, logging, probes, system};

pub async fn run(controller: Controller, service: &'static Service, config: &'static Config) -> Result<(), Failure> {
    logging::start(config);
    let supervisor = Supervisor::default();
    supervisor.tasks().supervise("frees memory", system::keep_heap_small());
    let (stop, kube, is_ready) = (stop_signal()?, kube_client().await?, Arc::default());
    probes::serve(config, &is_ready, &supervisor.tasks()).await?;
    info!(service = service.name, version = controller.version, observe_only = config.observe_only, "starting");
    for kind in config.ack_only_kinds(service) {
        warn!(kind, "a flag names this kind of ACK's, which Tack lacks: its objects are not reconciled");
    }
    let aws = aws::load(controller, service, config).await;
    let replica = Replica { controller, service, config, kube, aws, clock: SystemTime::now, is_ready };
    tokio::select! {
        failure = supervisor.failure() => Err(failure.into()),
        ended = Box::pin(replica.serve(stop)) => Ok(ended?),
    }
}

/// Reads `KUBECONFIG` or the pod's service account. It makes no request.
async fn kube_client() -> Result<kube::Client, Failure> {
    let unconfigured = |cause| format!("no cluster is configured; set KUBECONFIG or run in a pod: {cause}");
    let mut config = kube::Config::infer().await.map_err(|error| unconfigured(explain(&error)))?;
    // kube's own retries would send a write past the fence, and hide for minutes that a watch fails.
    config.default_retry = false;
    Ok(config.try_into().map_err(|error: kube::Error| unconfigured(explain(&error)))?)
}

fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    })
}
