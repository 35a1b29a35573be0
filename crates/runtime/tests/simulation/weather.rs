//! What becomes of a request on its way, to the API server or to AWS.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::world::{Process, Shared, World};

/// A request lands within this, or never. The Lease leaves five seconds for that.
pub const LONGEST_FLIGHT: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// It has no effect, and the answer is an error.
    Fail,
    /// Likewise: a proxy's 404, or AWS's throttling.
    TurnAway,
    /// Somebody else changes the object first.
    Conflict,
    LoseReply,
    SlowRequest,
    SlowReply,
}

/// Each history has its own, so that some are calm and some have much of one fault.
pub struct Weather {
    chances: Vec<(Fault, f64)>,
    /// Who cannot reach the API server, and until when.
    pub partitions: BTreeMap<Process, Instant>,
    /// Until then, every new watch fails.
    pub watches_fail_until: Instant,
}

impl Weather {
    pub fn draw() -> Self {
        use Fault::*;
        let chance = |fault| (fault, [0.0, 0.0, 0.02, 0.1][fastrand::usize(..4)]);
        Self {
            chances: [Fail, TurnAway, Conflict, LoseReply, SlowRequest, SlowReply].map(chance).into(),
            ..Self::calm()
        }
    }

    pub fn calm() -> Self {
        Self { chances: Vec::new(), partitions: BTreeMap::new(), watches_fail_until: Instant::now() }
    }

    pub fn fault(&self) -> Option<Fault> {
        self.chances.iter().find(|(_, chance)| fastrand::f64() < *chance).map(|(fault, _)| *fault)
    }
}

pub fn up_to(longest: Duration) -> Duration {
    longest.mul_f64(fastrand::f64())
}

pub fn latency() -> Duration {
    up_to(Duration::from_millis(40))
}

/// Carries a request there and its reply back. Once sent, it lands even if its sender is killed.
pub async fn carry<T: Send + 'static>(
    world: Shared,
    fault: Option<Fault>,
    effect: impl FnOnce(&mut World) -> T + Send + 'static,
) -> Option<T> {
    let there = if fault == Some(Fault::SlowRequest) { up_to(LONGEST_FLIGHT) } else { latency() };
    let back = if fault == Some(Fault::SlowReply) { up_to(Duration::from_secs(45)) } else { latency() };
    let landed = tokio::spawn(async move {
        sleep(there).await;
        effect(&mut world.lock())
    });
    let reply = landed.await.unwrap();
    sleep(back).await;
    (fault != Some(Fault::LoseReply)).then_some(reply)
}
