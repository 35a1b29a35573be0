//! Runs a [`Queue`] against the clock.

mod queue;

use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
pub use queue::{Job, Lane, Priority, Queue};
pub use tack_engine::Trigger;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

/// Hands out jobs while it is active. A standby's never is.
pub struct Scheduler {
    queue: Mutex<Queue>,
    is_active: AtomicBool,
    changed: Notify,
}

impl Scheduler {
    pub fn new(slots: usize, is_active: bool) -> Self {
        Self { queue: Mutex::new(Queue::new(slots)), is_active: is_active.into(), changed: Notify::new() }
    }

    /// Drops all that is due, for good.
    pub fn stop(&self) {
        self.is_active.store(false, Ordering::Relaxed);
        self.queue.lock().forget_all();
    }

    pub fn is_active(&self) -> bool {
        self.is_active.load(Ordering::Relaxed)
    }

    /// Changes what is due, if the scheduler is active.
    pub fn update(&self, change: impl FnOnce(&mut Queue)) {
        if self.is_active() {
            change(&mut self.queue.lock());
            self.changed.notify_waiters();
        }
    }

    pub fn inspect<T>(&self, reader: impl FnOnce(&Queue) -> T) -> T {
        reader(&self.queue.lock())
    }

    pub async fn next(&self) -> Job {
        loop {
            let changed = self.changed.notified();
            if let Some(job) = self.queue.lock().start(Instant::now()) {
                return job;
            }
            match self.inspect(Queue::next_timer) {
                Some(at) => drop(timeout_at(at, changed).await),
                None => changed.await,
            }
        }
    }

    pub fn finish(&self, job: Job) {
        self.queue.lock().finish(job);
        self.changed.notify_waiters();
    }

    /// Returns once no job runs.
    pub async fn drained(&self) {
        loop {
            let changed = self.changed.notified();
            if self.inspect(Queue::running) == 0 {
                return;
            }
            changed.await;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use futures::FutureExt;

    use super::*;
    use crate::kubernetes::Name;

    #[tokio::test(start_paused = true)]
    async fn a_timer_starts_a_job_on_time_and_stopping_drops_the_rest() {
        let (scheduler, name, began) = (Scheduler::new(1, true), Name::new("default", "a"), Instant::now());
        scheduler.update(|queue| queue.wake_at(&name, 0, began + Duration::from_secs(30)));
        let job = scheduler.next().await;
        assert_eq!(began.elapsed(), Duration::from_secs(30));

        scheduler.update(|queue| queue.wake(&name, 0, Priority::Live, Trigger::Change));
        scheduler.stop();
        scheduler.update(|queue| queue.wake(&name, 0, Priority::Live, Trigger::Change));
        assert!(scheduler.drained().now_or_never().is_none());
        scheduler.finish(job);
        assert!(scheduler.drained().now_or_never().is_some());
        assert!(scheduler.next().now_or_never().is_none());
    }
}
