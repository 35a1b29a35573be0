//! The whole runtime on a paused clock: two replicas, an API server and an AWS account, with many faults at once.
//!
//! One seed gives one history, always the same. The promises are checked after every write.
//!
//! | Variable | Effect |
//! |---|---|
//! | `TACK_HISTORIES=<number>` | Run this many histories, not a minute's worth |
//! | `TACK_HISTORY_SEED=<number>` | Run only this one, and print all of it with the controllers' logs |

mod api_server;
mod aws;
mod history;
mod promises;
mod replicas;
mod store;
mod user;
mod weather;
mod world;

use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use history::Flaw;
use parking_lot::Mutex;

const REPLAY: &str = "TACK_HISTORY_SEED";
const MINUTE: Duration = Duration::from_secs(60);

fn number(variable: &str) -> Option<u64> {
    std::env::var(variable).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{variable} must be a number")))
}

#[test]
fn every_history_keeps_the_promises() {
    if let Some(seed) = number(REPLAY) {
        return assert_eq!(history::run(seed, None).broken, None);
    }
    let (wanted, began, next, failures) =
        (number("TACK_HISTORIES"), Instant::now(), AtomicU64::new(0), Mutex::new(Vec::new()));
    let work = || {
        let (mut histories, mut writes) = (0, 0);
        loop {
            let seed = next.fetch_add(1, Ordering::Relaxed);
            if wanted.map_or(began.elapsed() > MINUTE, |wanted| seed >= wanted) || failures.lock().len() >= 10 {
                return (histories, writes);
            }
            let history = history::run(seed, None);
            failures.lock().extend(history.broken.map(|broken| format!("{REPLAY}={seed}: {broken}")));
            (histories, writes) = (histories + 1, writes + history.writes);
        }
    };
    let (histories, writes) = thread::scope(|scope| {
        let threads: Vec<_> =
            (0..thread::available_parallelism().map_or(1, usize::from)).map(|_| scope.spawn(work)).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .fold((0, 0), |sum, part| (sum.0 + part.0, sum.1 + part.1))
    });
    println!("{histories} histories, with {writes} writes checked");
    assert!(failures.lock().is_empty(), "{}", failures.lock().join("\n"));
}

#[test]
fn a_seed_replays_its_history() {
    for seed in 0..3 {
        let [first, second] = [(); 2].map(|()| history::run(seed, None).log);
        assert_eq!(first.iter().zip(&second).find(|(first, second)| first != second), None, "seed {seed}");
    }
}

#[track_caller]
fn assert_found(flaw: Flaw, promise: &str) {
    let finds = |seed: &u64| history::run(*seed, Some(flaw)).broken.is_some_and(|broken| broken.contains(promise));
    let seed = (0..500).find(finds).unwrap_or_else(|| panic!("no history breaks {promise:?}"));
    println!("{flaw:?}: history {seed} breaks {promise:?}");
}

#[test]
fn a_leader_that_starts_from_a_stalled_watch_is_found() {
    assert_found(Flaw::StaleLeader, "undoes revision");
}

#[test]
fn a_replace_that_loses_the_state_is_found() {
    assert_found(Flaw::ForgetfulReplace, "a second resource");
    assert_found(Flaw::ForgetfulReplace, "still has its policy");
}
