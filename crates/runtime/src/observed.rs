//! A value that tasks can wait on.

use parking_lot::Mutex;
use tokio::sync::Notify;

/// Waiters wake in the order in which they came. With tokio's `watch` that order is random, and a simulated history
/// could not be replayed from its seed.
#[derive(Default)]
pub struct Observed<T> {
    value: Mutex<T>,
    changed: Notify,
}

impl<T> Observed<T> {
    pub fn new(value: T) -> Self {
        Self { value: value.into(), changed: Notify::new() }
    }

    pub fn read<R>(&self, reader: impl FnOnce(&T) -> R) -> R {
        reader(&self.value.lock())
    }

    pub fn change<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let result = change(&mut self.value.lock());
        self.changed.notify_waiters();
        result
    }

    pub async fn until(&self, holds: impl Fn(&T) -> bool) {
        loop {
            let changed = self.changed.notified();
            if self.read(&holds) {
                return;
            }
            changed.await;
        }
    }
}
