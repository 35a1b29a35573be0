//! What a pass found out, and the conditions that say so.

mod events;
mod redact;

use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub(crate) use events::Announcement;
pub use events::Note;
use k8s_openapi::jiff::Timestamp;
pub(crate) use redact::{redact, redacted};
use serde_json::{Map, Value};
use tack_api::common::Condition;
use tack_api::names::condition::*;

use crate::plan::{Change, Step};
use crate::references::Blocked;
use crate::text::shortened;

const LONGEST_MESSAGE: usize = 4096;
pub(crate) const ALREADY_EXISTS: &str = "Resource already exists";
const ALREADY_EXISTS_REASON: &str = "This resource already exists but is not managed by ACK. To bring the resource under ACK \
    management, you should explicitly adopt the resource by enabling the ResourceAdoption feature gate and populating the \
    `services.k8s.aws/adoption-policy` and `services.k8s.aws/adoption-fields` annotations.";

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
    /// The cluster or a person has to act, and that starts a pass.
    Held(String),
    RoleUnavailable(String),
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

    fn joined(&self, test: impl Fn(&Problem) -> bool) -> Option<String> {
        let messages: Vec<_> = self.problems.iter().filter(|problem| test(problem)).map(Problem::message).collect();
        (!messages.is_empty()).then(|| messages.join("; "))
    }

    /// Everything that is wrong or awaited.
    pub fn messages(&self) -> Vec<String> {
        let blocked = self.blocked.iter().map(|blocked| blocked.message.as_str());
        self.problems.iter().map(Problem::message).chain(blocked).map(str::to_owned).collect()
    }

    /// ACK's conditions. Those whose status is as in `previous` keep their time.
    pub fn conditions(&self, previous: &[Condition], now: SystemTime) -> Vec<Condition> {
        let seconds = now.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let now = Timestamp::from_second(seconds.try_into().unwrap_or_default()).unwrap_or_default().to_string();
        let mut conditions = Vec::new();
        let mut add = |name: &str, status: &str, reason: Option<&str>, message: Option<&str>| {
            let same = previous.iter().find(|old| old.r#type == name && old.status == status);
            conditions.push(Condition {
                r#type: name.into(),
                status: status.into(),
                reason: reason.map(|text| shortened(&redacted(text), LONGEST_MESSAGE)),
                message: message.map(|text| shortened(&redacted(text), LONGEST_MESSAGE)),
                last_transition_time: same.and_then(|old| old.last_transition_time.clone()).or(Some(now.clone())),
            });
        };
        let terminal = self.joined(Problem::is_terminal);
        let recoverable =
            self.joined(|problem| matches!(problem, Problem::Failed(_) | Problem::Stuck(_) | Problem::Looping(..)));
        let no_role = self.joined(|problem| matches!(problem, Problem::RoleUnavailable(_)));
        let everything = self.messages().join("; ");

        let synced = "Resource synced successfully";
        match (&terminal, &recoverable) {
            _ if self.is_clean() => add(READY, "True", Some(""), Some(synced)),
            (Some(_), _) => add(READY, "False", Some(TERMINAL), Some(&everything)),
            (_, Some(_)) => add(READY, "False", Some(RECOVERABLE), Some(&everything)),
            _ if !self.blocked.is_empty() => add(READY, "False", Some(REFERENCES_RESOLVED), Some(&everything)),
            _ => add(READY, "False", Some(SYNCED), Some(&everything)),
        }
        let unsure = "Unable to determine if desired resource state matches latest observed state";
        match (&terminal, &no_role, &recoverable) {
            _ if self.is_clean() => add(SYNCED, "True", Some(""), Some(synced)),
            (Some(_), ..) => {
                add(SYNCED, "False", Some("resource is in terminal condition"), Some("Resource not synced"))
            }
            (_, Some(cause), _) => add(SYNCED, "False", Some(cause), Some("IAM Role is not available")),
            (.., Some(cause)) => add(SYNCED, "Unknown", Some(cause), Some(unsure)),
            _ => add(SYNCED, "False", Some(&everything), Some("Resource not synced")),
        }
        if let Some(message) = &terminal {
            add(TERMINAL, "True", message.contains(ALREADY_EXISTS).then_some(ALREADY_EXISTS_REASON), Some(message));
        }
        if let Some(message) = &recoverable {
            add(RECOVERABLE, "True", None, Some(message));
        }
        if !self.blocked.is_empty() {
            let causes: Vec<_> = self.blocked.iter().map(|blocked| blocked.message.as_str()).collect();
            let status = if self.blocked.iter().any(|blocked| blocked.refused) { "False" } else { "Unknown" };
            add(REFERENCES_RESOLVED, status, Some(&causes.join("; ")), Some("Reference resolution failed"));
        } else if self.uses_references {
            add(REFERENCES_RESOLVED, "True", None, None);
        }
        if self.late_initialized {
            let done = Some("Late initialization successful");
            add(LATE_INITIALIZED, "True", done, done);
        }
        if let Some(reason) = &self.role_selected {
            add(ROLE_SELECTED, "True", Some(reason), Some("Selected"));
        }
        self.advisories.iter().for_each(|(reason, message)| add(ADVISORY, "True", Some(reason), Some(message)));
        conditions
    }
}
