//! Background tasks, which end together, and whose failure is noticed.

use std::future::{pending, poll_fn};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::task::{AbortHandle, JoinError, JoinSet};

/// A task that was meant to last gives its name as it ends.
type Set = Mutex<JoinSet<Option<&'static str>>>;

/// Why a process cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum TaskFailure {
    /// With what the task was for.
    #[error("the task that {0} has ended")]
    Ended(&'static str),
    /// With the panic's message.
    #[error(transparent)]
    Panicked(JoinError),
}

/// Owns tasks. Dropping it ends them all.
pub struct Supervisor(Arc<Set>);

/// Starts tasks for a [`Supervisor`], for as long as that exists.
#[derive(Clone)]
pub struct Tasks(Weak<Set>);

impl Default for Supervisor {
    fn default() -> Self {
        // An empty set would report that at once, and not wait for a task to be added.
        Self(Arc::new(Mutex::new(JoinSet::from_iter([pending()]))))
    }
}

impl Supervisor {
    pub fn tasks(&self) -> Tasks {
        Tasks(Arc::downgrade(&self.0))
    }

    /// Returns once a lasting task has ended or any task has panicked. A process without it would look healthy.
    pub async fn failure(&self) -> TaskFailure {
        loop {
            match poll_fn(|context| self.0.lock().poll_join_next(context)).await {
                Some(Ok(None)) => {}
                Some(Ok(Some(name))) => return TaskFailure::Ended(name),
                Some(Err(error)) => return TaskFailure::Panicked(error),
                None => return TaskFailure::Ended("keeps the others"),
            }
        }
    }
}

impl Tasks {
    /// Starts work that comes to an end.
    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) -> Option<AbortHandle> {
        self.start(work, None)
    }

    /// Starts work that must never end. `what` completes "the task that".
    pub fn supervise(&self, what: &'static str, work: impl Future<Output = ()> + Send + 'static) {
        self.start(work, Some(what));
    }

    fn start(
        &self,
        work: impl Future<Output = ()> + Send + 'static,
        name: Option<&'static str>,
    ) -> Option<AbortHandle> {
        Some(self.0.upgrade()?.lock().spawn(futures::FutureExt::map(work, move |()| name)))
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use tokio::sync::oneshot;
    use tokio::task::yield_now;

    use super::*;

    #[tokio::test]
    async fn only_a_lasting_task_may_not_end_and_none_may_panic() {
        let supervisor = Supervisor::default();
        supervisor.tasks().spawn(async {});
        yield_now().await;
        assert!(supervisor.failure().now_or_never().is_none());
        supervisor.tasks().supervise("watches", async {});
        assert_eq!(supervisor.failure().await.to_string(), "the task that watches has ended");
        supervisor.tasks().spawn(async { panic!("a bug") });
        assert!(supervisor.failure().await.to_string().contains("a bug"));
    }

    #[tokio::test]
    async fn tasks_end_with_their_supervisor_and_none_starts_after_it() {
        let (supervisor, (alive, ended)) = (Supervisor::default(), oneshot::channel::<()>());
        let tasks = supervisor.tasks();
        tasks.spawn(pending().map(|()| drop(alive)));
        drop(supervisor);
        assert!(ended.await.is_err());
        assert!(tasks.spawn(async {}).is_none());
    }
}
