//! The controller's processes: the product's own, from the Lease down to each reconcile.

use std::sync::{Arc, LazyLock};

use futures::FutureExt;
use tack_api::description::Service;
use tack_runtime::Controller;
use tack_runtime::config::{Config, Flags};
use tack_runtime::term::Replica;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::world::{self, Process, Shared};
use crate::{api_server, aws};

static SERVICE: LazyLock<Service> = LazyLock::new(|| {
    serde_json::from_value(serde_saphyr::from_str(include_str!("description.yaml")).unwrap()).unwrap()
});
static DEFAULTS: LazyLock<Config> = LazyLock::new(|| config(None));
static WITHOUT_RESYNC: LazyLock<Config> = LazyLock::new(|| config(Some("36000")));

fn config(resync: Option<&str>) -> Config {
    let flags = Flags {
        aws_region: Some("us-west-2".into()),
        enable_leader_election: Some("true".into()),
        leader_election_namespace: Some("default".into()),
        reconcile_default_resync_seconds: resync.map(String::from),
        ..Flags::default()
    };
    Config::new(&flags, &SERVICE, "1.0.0").unwrap()
}

pub struct Replicas {
    world: Shared,
    config: &'static Config,
    running: Vec<Running>,
    started: usize,
}

struct Running {
    process: Process,
    task: JoinHandle<()>,
    sigterm: oneshot::Sender<()>,
}

impl Replicas {
    /// A resync would hide an object that nothing else wakes.
    pub fn new(world: &Shared, resyncs: bool) -> Self {
        Self {
            world: world.clone(),
            config: if resyncs { &DEFAULTS } else { &WITHOUT_RESYNC },
            running: Vec::new(),
            started: 0,
        }
    }

    pub fn processes(&self) -> Vec<Process> {
        self.running.iter().map(|running| running.process).collect()
    }

    /// Starts as many as it takes to have two.
    pub fn replenish(&mut self) {
        while self.running.len() < 2 {
            self.started += 1;
            let (world, process, (sigterm, stop)) = (self.world.clone(), self.started, oneshot::channel());
            world.lock().note(format_args!("process {process} starts"));
            let replica = Replica {
                controller: Controller {
                    version: "1.0.0",
                    description: "",
                    crds: &[],
                    hooks: &[],
                    connect: aws::connect,
                },
                service: &SERVICE,
                config: self.config,
                kube: api_server::client(world.clone(), process),
                aws: aws::config(process),
                clock: world::clock,
                is_ready: Arc::default(),
            };
            let task = tokio::spawn(async move {
                let ended = replica.serve(stop.map(drop)).await;
                world.lock().check(ended.map_err(|failure| failure.to_string()));
            });
            self.running.push(Running { process, task, sigterm });
        }
    }

    pub fn kill(&mut self, process: Process) {
        self.running.extract_if(.., |running| running.process == process).for_each(|running| running.task.abort());
    }

    /// The task ends once the process has exited.
    pub fn terminate(&mut self, process: Process) -> Option<JoinHandle<()>> {
        let Running { task, sigterm, .. } = self.running.extract_if(.., |running| running.process == process).next()?;
        let _ = sigterm.send(());
        Some(task)
    }
}
