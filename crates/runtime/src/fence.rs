//! Whether this process may write, to AWS and to Kubernetes alike.

use parking_lot::Mutex;
use tokio::time::Instant;

/// Asked just before each write. A leader's right ends by the local clock, so it lapses even while the API server
/// cannot be reached to say so.
pub struct Fence {
    state: Mutex<State>,
    why_closed: &'static str,
}

#[derive(Clone, Copy)]
enum State {
    Closed,
    OpenUntil(Instant),
    Open,
}

impl Fence {
    pub fn closed(why_closed: &'static str) -> Self {
        Self { state: Mutex::new(State::Closed), why_closed }
    }

    /// For a process that has no rival.
    pub fn opened() -> Self {
        Self { state: Mutex::new(State::Open), why_closed: "this process is stopping" }
    }

    pub fn open_until(&self, deadline: Instant) {
        *self.state.lock() = State::OpenUntil(deadline);
    }

    pub fn close(&self) {
        *self.state.lock() = State::Closed;
    }

    /// The error says why writing is not allowed.
    pub fn check(&self) -> Result<(), &'static str> {
        match *self.state.lock() {
            State::Open => Ok(()),
            State::OpenUntil(deadline) if Instant::now() < deadline => Ok(()),
            _ => Err(self.why_closed),
        }
    }
}
