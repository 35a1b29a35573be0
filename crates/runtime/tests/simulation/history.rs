//! One history: a storm of edits and faults, a calm in which all must settle and fall silent, and a teardown.

use std::time::Duration;

use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::replicas::Replicas;
use crate::store::{PLURALS, is_deleting};
use crate::weather::{LONGEST_FLIGHT, Weather, up_to};
use crate::world::{Shared, World};

const SECOND: Duration = Duration::from_secs(1);
/// A stalled watch is replaced within this.
const STALL: Duration = Duration::from_secs(120);
/// Covers that, the longest back-off, and the five minutes for which a create in doubt is looked for.
const PATIENCE: Duration = Duration::from_secs(900);
const RESYNC: Duration = Duration::from_secs(630);

/// Takes a safeguard away, to show that the histories would find its loss.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    /// A new term lists only what the process's stalled watch had shown, as if it had kept its cache.
    StaleLeader,
    /// A replace takes what the status knows of the resource too, as if the controller ignored that.
    ForgetfulReplace,
}

pub struct History {
    pub broken: Option<String>,
    pub writes: u64,
    pub log: Vec<String>,
}

pub fn run(seed: u64, flaw: Option<Flaw>) -> History {
    // Always a subscriber: without any, the SDK draws numbers for its spans, and a replay would go another way.
    let level = if crate::number(crate::REPLAY).is_some() { LevelFilter::DEBUG } else { LevelFilter::OFF };
    let lines = tracing_subscriber::fmt::layer().without_time().with_target(false).with_test_writer();
    let targets = Targets::new().with_targets([("tack", level), ("simulation", level)]);
    let _log = tracing_subscriber::registry().with(lines).with(targets).set_default();
    // The runtime draws its jitter from the same generator.
    fastrand::seed(seed);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    runtime.block_on(async {
        let (world, resyncs) = (World::begin(flaw), fastrand::u8(..8) == 0);
        let mut play = Play { replicas: Replicas::new(&world, resyncs), world, exiting: Vec::new() };
        let ended = async {
            play.storm().await;
            play.world.lock().broken.clone().map_or(Ok(()), Err)?;
            play.calm(if resyncs { RESYNC } else { STALL }).await?;
            play.teardown().await
        };
        let ended = ended.await;
        let mut world = play.world.lock();
        world.check(ended);
        History { broken: world.broken.take(), writes: world.writes, log: std::mem::take(&mut world.log) }
    })
}

struct Play {
    world: Shared,
    replicas: Replicas,
    /// Processes that were told to stop.
    exiting: Vec<JoinHandle<()>>,
}

impl Play {
    async fn storm(&mut self) {
        self.replicas.replenish();
        let names = self.world.lock().stack.names();
        for name in names.iter().filter(|_| fastrand::u8(..4) > 0) {
            self.world.lock().apply(name);
        }
        for _ in 0..fastrand::usize(20..80) {
            // Some steps fall inside a reconcile, and some outlast a Lease.
            sleep(up_to([SECOND / 10, SECOND, 3 * SECOND, 20 * SECOND][fastrand::usize(..4)])).await;
            let name = &names[fastrand::usize(..names.len())];
            match fastrand::u8(..100) {
                0..40 => self.world.lock().apply(name),
                40..58 => self.world.lock().replace(name),
                58..64 => self.world.lock().delete(name),
                64..66 => self.restore().await,
                66..76 => self.replicas.replenish(),
                _ => self.disturb(),
            }
        }
    }

    fn disturb(&mut self) {
        let Some(process) = fastrand::choice(self.replicas.processes()) else { return self.replicas.replenish() };
        let (mut world, until) = (self.world.lock(), Instant::now() + up_to(40 * SECOND));
        let what = match fastrand::u8(..12) {
            0..4 => {
                let plurals: Vec<_> = PLURALS.into_iter().filter(|_| fastrand::u8(..4) > 0).collect();
                for &plural in &plurals {
                    world.store.stall(process, plural);
                    if world.flaw == Some(Flaw::StaleLeader) && world.leader != Some(process) {
                        let snapshot = world.store.snapshot(plural);
                        world.stale_lists.entry((process, plural.into())).or_insert(snapshot);
                    }
                }
                format!("process {process}'s watches of {plurals:?} stall")
            }
            4 => {
                world.store.expire_watches();
                "every watch expires".into()
            }
            5 => {
                world.store.expire_watches();
                world.weather.watches_fail_until = until;
                "every watch fails for a while".into()
            }
            6..8 => {
                PLURALS.iter().for_each(|plural| world.store.stall(process, plural));
                world.weather.partitions.insert(process, until);
                format!("process {process} is cut off from the API server")
            }
            8..10 => {
                self.replicas.kill(process);
                format!("process {process} is killed")
            }
            _ => {
                self.exiting.extend(self.replicas.terminate(process));
                format!("process {process} is told to stop")
            }
        };
        world.note(what);
    }

    async fn restore(&mut self) {
        self.replicas.processes().into_iter().for_each(|process| self.replicas.kill(process));
        self.exiting.drain(..).for_each(|task| task.abort());
        self.world.lock().note("every process is killed");
        sleep(LONGEST_FLIGHT).await;
        if self.world.lock().can_be_backed_up() {
            self.world.lock().restore();
        }
        self.replicas.replenish();
    }

    async fn calm(&mut self, silence: Duration) -> Result<(), String> {
        self.world.lock().weather = Weather::calm();
        self.world.lock().note("the faults end");
        self.replicas.replenish();
        let names = self.world.lock().stack.names();
        let are_gone = |world: &World| {
            let left = names.iter().find_map(|name| world.object(name).filter(|object| is_deleting(object)));
            left.map_or(Ok(()), |object| Err(format!("{object} is not let go")))
        };
        self.until("P7", are_gone).await?;
        // The user makes what is missing and undoes each rename. Any other edit would wake an object that is stuck.
        for name in &names {
            let mut world = self.world.lock();
            if world
                .object(name)
                .is_none_or(|object| object["spec"]["name"].as_str().is_some_and(|given| given != name))
            {
                world.apply(name);
            }
        }
        sleep(STALL).await;
        self.until("P7", World::is_settled).await?;
        sleep(SECOND).await;
        let writes = self.world.lock().writes;
        self.world.lock().note("all is settled");
        sleep(silence).await;
        if self.world.lock().writes == writes {
            Ok(())
        } else {
            Err("P2: something is written after all has settled".into())
        }
    }

    /// Some objects are deleted right after a replace, before their finalizer is back.
    async fn teardown(&mut self) -> Result<(), String> {
        let names = self.world.lock().stack.names();
        for name in names {
            let mut world = self.world.lock();
            if fastrand::u8(..6) == 0 {
                world.replace(&name);
            }
            let plural = world.stack.0[&name].plural;
            world.store.delete(plural, &name);
        }
        self.until("P3", World::is_empty).await
    }

    async fn until(&self, promise: &str, holds: impl Fn(&World) -> Result<(), String>) -> Result<(), String> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let (verdict, is_broken) = {
                let world = self.world.lock();
                (holds(&world), world.broken.is_some())
            };
            if verdict.is_ok() || is_broken || Instant::now() > deadline {
                return verdict.map_err(|lasting| format!("{promise}: in the end {lasting}"));
            }
            sleep(2 * SECOND).await;
        }
    }
}
