//! All that the controllers can see or change, and the record of what happened to it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::aws::Account;
use crate::history::Flaw;
use crate::store::{Snapshot, Store};
use crate::user::Stack;
use crate::weather::Weather;

/// One run of one replica. A restart gives a new number.
pub type Process = usize;

pub struct World {
    pub store: Store,
    pub account: Account,
    pub stack: Stack,
    pub weather: Weather,
    pub flaw: Option<Flaw>,
    /// Under [`Flaw::StaleLeader`]: what a process's next list of a plural shows.
    pub stale_lists: BTreeMap<(Process, String), Snapshot>,
    /// Who last took the Lease, unless they have released it.
    pub leader: Option<Process>,
    /// How often the Lease has been taken.
    pub term: u32,
    /// By controllers, to AWS and to objects.
    pub writes: u64,
    /// The first promise that was broken.
    pub broken: Option<String>,
    pub log: Vec<String>,
    began: Instant,
}

pub type Shared = Arc<Mutex<World>>;

thread_local! {
    /// The runtime takes its clock and its AWS client as plain functions.
    static CURRENT: RefCell<Option<(Shared, Instant)>> = const { RefCell::new(None) };
}

impl World {
    /// Makes a world, and makes it this thread's.
    pub fn begin(flaw: Option<Flaw>) -> Shared {
        let began = Instant::now();
        let world = Shared::new(Mutex::new(Self {
            store: Store::new(),
            account: Account::new(),
            stack: Stack::draw(),
            weather: Weather::draw(),
            flaw,
            stale_lists: BTreeMap::new(),
            leader: None,
            term: 0,
            writes: 0,
            broken: None,
            log: Vec::new(),
            began,
        }));
        CURRENT.set(Some((world.clone(), began)));
        world
    }

    pub fn note(&mut self, what: impl std::fmt::Display) {
        let line = format!("{:8.3} {what}", self.began.elapsed().as_secs_f64());
        tracing::info!("{line}");
        self.log.push(line);
    }

    pub fn check(&mut self, verdict: Result<(), String>) {
        if let (Err(broken), None) = (verdict, &self.broken) {
            self.note(format_args!("BROKEN: {broken}"));
            self.broken = Some(broken);
        }
    }
}

pub fn current() -> Shared {
    CURRENT.with_borrow(|current| current.as_ref().unwrap().0.clone())
}

pub fn clock() -> SystemTime {
    UNIX_EPOCH
        + Duration::from_secs(1_800_000_000)
        + CURRENT.with_borrow(|current| current.as_ref().unwrap().1.elapsed())
}
