//! The record of a run's calls, and the one fault that is planned for it.

use std::future::{Future, pending, poll_fn};
use std::pin::pin;
use std::task::Poll;

use parking_lot::Mutex;
use serde_json::Value;
use tack_engine::{AwsError, ErrorClass};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Channel {
    AwsRead,
    AwsWrite,
    Kubernetes,
    Event,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// A server error, and no effect.
    Fail,
    /// A definite rejection.
    Deny,
    Throttle,
    /// Somebody else changes the object first.
    Conflict,
    LoseReply,
    /// The reply is lost, and the next reconcile reads what was there before the write.
    LoseReplyAndLag,
    RestartBefore,
    RestartAfter,
    /// The read shows what was there before the latest write.
    Stale,
    /// Something that takes knowledge of the kind, which whoever sends the call brings about.
    Outside(Outside),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outside {
    /// Another tool adds a tag and its marked members first.
    Neighbour,
    /// This read misses the resource, as do those of the next 20 seconds.
    Miss,
    /// This add is over a quota.
    Quota,
    /// This add is over a quota, whatever is removed.
    FullQuota,
    /// For 20 seconds this write is rejected as if the spec were at fault.
    Rejection,
    /// Reads show the documents of this write with a member that AWS has added.
    Respelling,
    /// Reads show this write only after a minute.
    SlowWrite,
}

impl Channel {
    /// A read has no effect, so losing its reply is failing it, and a restart after it is one before it.
    pub fn faults(self) -> &'static [Fault] {
        use Fault::*;
        match self {
            Self::AwsRead => &[Fail, Throttle, RestartBefore, Stale],
            Self::AwsWrite => &[Fail, Deny, Throttle, LoseReply, LoseReplyAndLag, RestartBefore, RestartAfter],
            Self::Kubernetes => &[Fail, Conflict, LoseReply, LoseReplyAndLag, RestartBefore, RestartAfter],
            Self::Event => &[Fail, RestartBefore, RestartAfter],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub channel: Channel,
    pub name: String,
    pub input: Value,
    /// What AWS answered, if the call reached it.
    pub reply: Option<Result<Value, AwsError>>,
}

impl Entry {
    pub fn changed_aws(&self) -> bool {
        self.channel == Channel::AwsWrite && matches!(self.reply, Some(Ok(_)))
    }
}

/// A fault, and the position of the call that meets it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub at: usize,
    pub fault: Fault,
    /// The write whose effect a lagging read misses.
    pub missed: Option<usize>,
}

/// Every fault point of a run that made these calls.
pub fn points(entries: &[Entry]) -> Vec<Point> {
    let (mut points, mut latest_write) = (Vec::new(), None);
    for (at, entry) in entries.iter().enumerate() {
        if entry.channel == Channel::AwsWrite {
            latest_write = Some(at);
        }
        for &fault in entry.channel.faults() {
            let lags = fault == Fault::Stale || (fault == Fault::LoseReplyAndLag && latest_write == Some(at));
            if !lags || latest_write.is_some() {
                points.push(Point { at, fault, missed: latest_write.filter(|_| lags) });
            }
        }
    }
    points
}

/// What a call to AWS is to do besides the usual.
#[derive(Clone, Copy)]
pub struct Timing {
    /// Keep a copy of AWS as it is before this call.
    pub remember: bool,
    /// Answer from that copy.
    pub from_past: bool,
    pub outside: Option<Outside>,
}

#[derive(Default)]
pub struct Tape(Mutex<State>);

#[derive(Default)]
struct State {
    entries: Vec<Entry>,
    planned: Option<Point>,
    killed: bool,
    /// How many more reconciles end before reads catch up.
    lagging_reconciles: usize,
}

impl Tape {
    /// Starts a run.
    pub fn rewind(&self, planned: Option<Point>) {
        *self.0.lock() = State { planned, ..State::default() };
    }

    pub fn entries(&self) -> Vec<Entry> {
        self.0.lock().entries.clone()
    }

    pub fn has_fired(&self) -> bool {
        let state = self.0.lock();
        state.planned.is_some_and(|point| point.at < state.entries.len())
    }

    /// Runs a reconcile. If the process is restarted in it, its future is dropped where it stands and nothing is
    /// returned.
    pub async fn survive<T>(&self, reconcile: impl Future<Output = T>) -> Option<T> {
        let mut reconcile = pin!(reconcile);
        let outcome = poll_fn(|context| match reconcile.as_mut().poll(context) {
            Poll::Pending if self.0.lock().killed => Poll::Ready(None),
            poll => poll.map(Some),
        });
        let outcome = outcome.await;
        let mut state = self.0.lock();
        (state.killed, state.lagging_reconciles) = (false, state.lagging_reconciles.saturating_sub(1));
        outcome
    }

    /// Records a call, and gives its position and the fault that it meets.
    pub async fn enter(&self, channel: Channel, name: &str, input: &Value) -> (usize, Option<Fault>) {
        // Calls that were joined with the one that met the restart must not go out.
        if self.0.lock().killed {
            pending::<()>().await;
        }
        let (at, fault) = {
            let mut state = self.0.lock();
            let at = state.entries.len();
            state.entries.push(Entry { channel, name: name.into(), input: input.clone(), reply: None });
            (at, state.planned.filter(|point| point.at == at).map(|point| point.fault))
        };
        self.restart_if(fault == Some(Fault::RestartBefore)).await;
        (at, fault)
    }

    pub async fn restart_if(&self, due: bool) {
        if due {
            self.0.lock().killed = true;
            pending::<()>().await;
        }
    }

    /// Makes a call to AWS, or does what the planned fault does in its place.
    pub async fn call<Sent: Future<Output = Result<Value, AwsError>>>(
        &self,
        channel: Channel,
        operation: &str,
        input: Value,
        send: impl FnOnce(Value, Timing) -> Sent,
    ) -> Result<Value, AwsError> {
        let error = |code: &str, class| Err(AwsError { code: code.into(), message: "injected".into(), class });
        let (at, fault) = self.enter(channel, operation, &input).await;
        let timing = {
            let state = self.0.lock();
            let lags = fault == Some(Fault::Stale) || state.lagging_reconciles > 0;
            Timing {
                remember: state.planned.is_some_and(|point| point.missed == Some(at)),
                from_past: lags && channel == Channel::AwsRead,
                outside: if let Some(Fault::Outside(outside)) = fault { Some(outside) } else { None },
            }
        };
        let reply = match fault {
            Some(Fault::Fail) => return error("InternalFailure", ErrorClass::Unknown),
            Some(Fault::Deny) => return error("AccessDenied", ErrorClass::Rejected),
            Some(Fault::Throttle) => return error("Throttling", ErrorClass::Throttled),
            _ => send(input, timing).await,
        };
        self.0.lock().entries[at].reply = Some(reply.clone());
        self.restart_if(fault == Some(Fault::RestartAfter)).await;
        if fault == Some(Fault::LoseReplyAndLag) {
            self.0.lock().lagging_reconciles = 2;
        }
        match fault {
            Some(Fault::LoseReply | Fault::LoseReplyAndLag) => error("ConnectionLost", ErrorClass::Unknown),
            _ => reply,
        }
    }
}
