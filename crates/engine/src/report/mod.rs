//! What a reconcile found out, and how it is told.

mod conditions;
mod events;
mod redact;
pub(crate) mod sensitive;

use std::time::Duration;

pub(crate) use conditions::stalls_in;
pub(crate) use events::Announcement;
pub use events::Note;
pub(crate) use redact::{redact, redacted};
use serde_json::{Map, Value};

use crate::desired::references::Blocked;
use crate::interface::Unanswered;
use crate::observe::read::CallFailure;
use crate::plan::{Change, PlanError, Step};

pub(crate) const ALREADY_EXISTS: &str = "Resource already exists";

/// Why Tack will not act on an object until somebody edits it. The text is shown to users, and names the field.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// How a reconcile left its object.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Verdict {
    /// AWS holds what the spec says.
    Ready,
    /// It waits for AWS, for another object or for a person.
    Waiting,
    /// Something failed, and is retried.
    Failed,
    /// Tack or AWS refuses the spec.
    Terminal,
    /// The object is gone, or free to go.
    Released,
}

/// Something that keeps an object from being Ready.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Problem {
    /// Tack's own refusal. It is checked again at each edit and each resync.
    Refused(String),
    /// AWS's refusal, which shows as terminal. Its cause may pass, so it is retried with back-off.
    Rejected(String),
    /// It is retried with back-off.
    Failed(String),
    /// AWS does not show an accepted write. Reads go on with back-off, and the write is repeated at the next resync.
    Stuck(String),
    /// Something keeps going wrong, and is not done again before this delay.
    Looping(String, Duration),
    /// AWS is at work, and is polled.
    Busy(String),
    /// The cluster or a person has to act, and that starts a reconcile.
    Held(String),
    RoleUnavailable(String),
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.0)
    }
}

impl From<PlanError> for Problem {
    fn from(error: PlanError) -> Self {
        match error {
            PlanError::Refuse(message) => Self::Refused(message),
            PlanError::Wait(message) => Self::Busy(message),
        }
    }
}

impl From<Unanswered> for Problem {
    fn from(cause: Unanswered) -> Self {
        Self::Failed(cause.0)
    }
}

impl From<CallFailure> for Problem {
    /// A read that fails says nothing about the spec, so it is always retried.
    fn from(failure: CallFailure) -> Self {
        Self::Failed(failure.to_string())
    }
}

impl Problem {
    pub fn message(&self) -> &str {
        let (Self::Refused(message)
        | Self::Rejected(message)
        | Self::Looping(message, _)
        | Self::Failed(message)
        | Self::Stuck(message)
        | Self::Busy(message)
        | Self::Held(message)
        | Self::RoleUnavailable(message)) = self;
        message
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::Rejected(_))
    }

    pub fn is_failure(&self) -> bool {
        !matches!(self, Self::Busy(_) | Self::Held(_))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Report {
    pub problems: Vec<Problem>,
    /// The one among them that says that the resource waits for something that is made from its status.
    pub awaited: Option<Problem>,
    pub advisories: Vec<(&'static str, String)>,
    pub uses_references: bool,
    pub blocked: Vec<Blocked>,
    pub role_selected: Option<String>,
    /// The status fields from the latest read. Without one, those in the object stay.
    pub resource: Option<Map<String, Value>>,
    /// The resource was found to be the object's, so the status may vouch for the state.
    pub is_verified: bool,
    pub late_initialized: bool,
    /// The calls that were made, or in a preview, that would be.
    pub steps: Vec<Step>,
    pub changes: Vec<Change>,
    pub notes: Vec<Note>,
    /// A write to AWS failed.
    pub write_failed: bool,
}

impl Report {
    pub fn add(&mut self, problem: Problem) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    pub fn has(&self, test: impl Fn(&Problem) -> bool) -> bool {
        self.problems.iter().any(test)
    }

    pub fn is_clean(&self) -> bool {
        self.problems.is_empty() && self.blocked.is_empty()
    }

    pub fn verdict(&self) -> Verdict {
        if self.is_clean() {
            Verdict::Ready
        } else if self.has(Problem::is_terminal) {
            Verdict::Terminal
        } else if self.has(Problem::is_failure) {
            Verdict::Failed
        } else {
            Verdict::Waiting
        }
    }

    fn joined(&self, test: impl Fn(&Problem) -> bool) -> Option<String> {
        let messages: Vec<_> = self.problems.iter().filter(|problem| test(problem)).map(Problem::message).collect();
        (!messages.is_empty()).then(|| messages.join("; "))
    }

    /// Everything that is wrong or awaited.
    pub fn messages(&self) -> Vec<String> {
        let blocked = self.blocked.iter().map(|blocked| blocked.message.as_str());
        self.problems.iter().map(Problem::message).chain(blocked).map(str::to_owned).collect()
    }
}
