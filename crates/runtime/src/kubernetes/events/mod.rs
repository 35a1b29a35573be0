//! Events about objects. They use core/v1, which takes one request and one permission.

mod sender;

use std::sync::Arc;
use std::time::Duration;

use tack_api::description::Service;
use tack_engine::{Event, Metadata};
use tokio::sync::mpsc::error::TrySendError;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, timeout_at};

use self::sender::{Note, Sender};
use super::ApiServer;
use crate::tasks::Tasks;

const QUEUE: usize = 512;
/// From this many running reconciles on, Events wait. They are an eighth of what a create costs the API server.
const BURST: usize = 16;
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// Sends Events one at a time, behind their reconciles, so that in a burst the writes that make progress go first.
pub struct Events {
    sender: Arc<Sender>,
    queue: mpsc::Sender<Queued>,
    running_reconciles: watch::Sender<usize>,
}

enum Queued {
    /// With the time past which it does not wait for a burst to end.
    Note(Note, Instant),
    /// Is told when everything before it has been sent.
    Mark(oneshot::Sender<()>),
}

impl Events {
    pub fn start(api: ApiServer, service: &Service, tasks: &Tasks) -> Self {
        let sender = Arc::new(Sender::new(api, service));
        let ((queue, mut queued), behind) = (mpsc::channel(QUEUE), sender.clone());
        let (running_reconciles, mut running) = watch::channel(0);
        tasks.supervise("sends Events", async move {
            while let Some(next) = queued.recv().await {
                match next {
                    Queued::Note(note, due) => {
                        let _ = timeout_at(due, running.wait_for(|reconciles| *reconciles < BURST)).await;
                        behind.send(note).await;
                    }
                    Queued::Mark(mark) => drop(mark.send(())),
                }
            }
        });
        Self { sender, queue, running_reconciles }
    }

    /// Runs `reconcile`, counting it towards a burst.
    pub async fn behind(&self, reconcile: impl Future<Output = ()>) {
        self.running_reconciles.send_modify(|reconciles| *reconciles += 1);
        reconcile.await;
        self.running_reconciles.send_modify(|reconciles| *reconciles -= 1);
    }

    /// When the queue is full the caller sends its own, so that a long burst loses none.
    pub async fn publish(&self, kind: &'static str, about: &Metadata, event: Event) {
        let note = self.sender.note(kind, about, event);
        let queued = Queued::Note(note, Instant::now() + LONGEST_WAIT);
        if let Err(TrySendError::Full(Queued::Note(note, _))) = self.queue.try_send(queued) {
            Box::pin(self.sender.send(note)).await;
        }
    }

    /// Returns once every Event so far has been sent.
    pub async fn flushed(&self) {
        let (mark, reached) = oneshot::channel();
        if self.queue.send(Queued::Mark(mark)).await.is_ok() {
            let _ = reached.await;
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use futures::future::join_all;

    use super::*;
    use crate::kubernetes::stand_in::{StandIn, ok};
    use crate::tasks::Supervisor;

    /// Events, and how many have reached the API server.
    fn events() -> (Events, impl Fn() -> usize) {
        let (server, supervisor) = (StandIn::new(|_| ok("{}")), Supervisor::default());
        let events = Events::start(server.api(), &Service::default(), &supervisor.tasks());
        (events, move || {
            let _alive = &supervisor;
            server.requests().len()
        })
    }

    async fn publish(events: &Events) {
        let event = Event { warning: false, reason: "Applied", message: String::new() };
        events.publish("Role", &Metadata::default(), event).await;
    }

    #[tokio::test(start_paused = true)]
    async fn a_burst_holds_back_what_fits_the_queue_and_loses_nothing() {
        let ((events, received), (end, ended)) = (events(), oneshot::channel::<()>());
        let ended = ended.map(drop).shared();
        let burst = join_all((0..BURST).map(|_| events.behind(ended.clone())));
        let overflow = async {
            // One more than the queue holds is in the sender's hands.
            for _ in 0..QUEUE + 1 + 5 {
                publish(&events).await;
            }
            assert_eq!(received(), 5);
            drop(end);
        };
        futures::future::join(burst, overflow).await;
        events.flushed().await;
        assert_eq!(received(), QUEUE + 1 + 5);
    }

    #[tokio::test(start_paused = true)]
    async fn a_burst_that_never_ends_holds_an_event_back_only_so_long() {
        let (events, received) = events();
        events.running_reconciles.send_replace(BURST);
        publish(&events).await;
        let began = Instant::now();
        events.flushed().await;
        assert_eq!((received(), began.elapsed()), (1, LONGEST_WAIT));
    }
}
