//! The conditions that say what a reconcile found: ACK's, with `Stalled` and `Ready` after them.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use k8s_openapi::jiff::Timestamp;
use tack_api::common::Condition;
use tack_api::names::condition::*;

use super::{ALREADY_EXISTS, Problem, Report, redacted};
use crate::desired::references::Remedy;
use crate::interface::object::Object;
use crate::values::text::shortened;

const LONGEST_MESSAGE: usize = 4096;
const ALREADY_EXISTS_REASON: &str = "This resource already exists but is not managed by ACK. To bring the resource under ACK \
    management, you should explicitly adopt the resource by enabling the ResourceAdoption feature gate and populating the \
    `services.k8s.aws/adoption-policy` and `services.k8s.aws/adoption-fields` annotations.";
/// Most rejections pass by themselves well within this, such as that of a role that AWS does not know yet.
const LASTING_REJECTION: Duration = Duration::from_secs(300);
/// The reason of `Ready` on an object that is synced all the same.
const AWAITING: &str = "Awaiting";
/// The reasons of `Stalled`.
const REFUSED: &str = "Refused";
const REJECTED: &str = "RejectedByAWS";

struct Conditions {
    previous: Vec<Condition>,
    now: String,
    list: Vec<Condition>,
}

impl Conditions {
    /// A condition whose status is as before keeps its time.
    fn add(&mut self, name: &str, status: &str, reason: Option<&str>, message: Option<&str>) {
        let same = self.previous.iter().find(|old| old.r#type == name && old.status == status);
        self.list.push(Condition {
            r#type: name.into(),
            status: status.into(),
            reason: reason.map(|text| shortened(&redacted(text), LONGEST_MESSAGE)),
            message: message.map(|text| shortened(&redacted(text), LONGEST_MESSAGE)),
            last_transition_time: same.and_then(|old| old.last_transition_time.clone()).or(Some(self.now.clone())),
        });
    }
}

impl Report {
    /// `ACK.ResourceSynced` comes first and `Ready` last, as in ACK. kro's examples read the first, and Argo CD's
    /// built-in check stops at `ACK.Terminal` or `Ready`, whichever it meets.
    pub fn conditions(&self, object: &Object, now: SystemTime) -> Vec<Condition> {
        let refusal = self.refusal();
        let mut previous = object.conditions();
        // A rejection is timed from `ACK.Terminal`, which must not count an earlier spec's time or a refusal's.
        let was_refused = previous.iter().any(|old| old.r#type == STALLED && old.reason.as_deref() == Some(REFUSED));
        if refusal.is_none() && (was_refused || !object.status_is_current()) {
            previous.retain(|old| old.r#type != TERMINAL);
        }
        let mut conditions = Conditions { previous, now: timestamp(now).to_string(), list: Vec::new() };
        let terminal = self.joined(Problem::is_terminal);
        let recoverable =
            self.joined(|problem| matches!(problem, Problem::Failed(_) | Problem::Stuck(_) | Problem::Looping(..)));
        let no_role = self.joined(|problem| matches!(problem, Problem::RoleUnavailable(_)));
        let everything = self.messages().join("; ");

        let synced = "Resource synced successfully";
        let unsure = "Unable to determine if desired resource state matches latest observed state";
        // Other objects go by this condition, and what the resource waits for may be one of them.
        let only_awaits = self.blocked.is_empty() && self.problems.iter().all(|it| Some(it) == self.awaited.as_ref());
        let (status, reason, message) = match (&terminal, &no_role, &recoverable) {
            _ if self.is_clean() || only_awaits => ("True", "", synced),
            (Some(_), ..) => ("False", "resource is in terminal condition", "Resource not synced"),
            (_, Some(cause), _) => ("False", cause.as_str(), "IAM Role is not available"),
            (.., Some(cause)) => ("Unknown", cause.as_str(), unsure),
            _ => ("False", everything.as_str(), "Resource not synced"),
        };
        conditions.add(SYNCED, status, Some(reason), Some(message));
        if let Some(message) = &terminal {
            let reason = message.contains(ALREADY_EXISTS).then_some(ALREADY_EXISTS_REASON);
            conditions.add(TERMINAL, "True", reason, Some(message));
        }
        if let Some(message) = &recoverable {
            conditions.add(RECOVERABLE, "True", None, Some(message));
        }
        self.add_details(&mut conditions);
        if let Some(message) = &refusal {
            conditions.add(STALLED, "True", Some(REFUSED), Some(message));
        } else if stalls_in(&conditions.list, now) == Some(Duration::ZERO) {
            conditions.add(STALLED, "True", Some(REJECTED), terminal.as_deref());
        }
        let (status, reason, message) = match (&terminal, &recoverable) {
            _ if self.is_clean() => ("True", "", synced),
            (Some(_), _) => ("False", TERMINAL, everything.as_str()),
            (_, Some(_)) => ("False", RECOVERABLE, everything.as_str()),
            _ if !self.blocked.is_empty() => ("False", REFERENCES_RESOLVED, everything.as_str()),
            _ if only_awaits => ("False", AWAITING, everything.as_str()),
            _ => ("False", SYNCED, everything.as_str()),
        };
        conditions.add(READY, status, Some(reason), Some(message));
        conditions.list
    }

    fn add_details(&self, conditions: &mut Conditions) {
        if !self.blocked.is_empty() {
            let causes: Vec<_> = self.blocked.iter().map(|blocked| blocked.message.as_str()).collect();
            let only_waits = self.blocked.iter().all(|blocked| matches!(blocked.remedy, Remedy::Wait | Remedy::Retry));
            let status = if only_waits { "Unknown" } else { "False" };
            conditions.add(REFERENCES_RESOLVED, status, Some(&causes.join("; ")), Some("Reference resolution failed"));
        } else if self.uses_references {
            conditions.add(REFERENCES_RESOLVED, "True", None, None);
        }
        if self.late_initialized {
            let done = Some("Late initialization successful");
            conditions.add(LATE_INITIALIZED, "True", done, done);
        }
        if let Some(reason) = &self.role_selected {
            conditions.add(ROLE_SELECTED, "True", Some(reason), Some("Selected"));
        }
        for (reason, message) in &self.advisories {
            conditions.add(ADVISORY, "True", Some(reason), Some(message));
        }
    }

    /// What Tack itself will not do until a person acts.
    fn refusal(&self) -> Option<String> {
        let problems = self.problems.iter().filter(|problem| matches!(problem, Problem::Refused(_)));
        let references = self.blocked.iter().filter(|blocked| blocked.remedy == Remedy::Edit);
        let messages: Vec<_> = problems.map(Problem::message).chain(references.map(|it| it.message.as_str())).collect();
        (!messages.is_empty()).then(|| messages.join("; "))
    }
}

/// How much longer a terminal object that is not yet `Stalled` may stay so.
pub(crate) fn stalls_in(conditions: &[Condition], now: SystemTime) -> Option<Duration> {
    let named = |name| conditions.iter().find(|found| found.r#type == name);
    let since = named(TERMINAL).filter(|_| named(STALLED).is_none())?.last_transition_time.as_deref()?;
    let lasted = timestamp(now).duration_since(since.parse().ok()?);
    Some(LASTING_REJECTION.saturating_sub(lasted.try_into().unwrap_or_default()))
}

/// Conditions keep whole seconds.
fn timestamp(time: SystemTime) -> Timestamp {
    let seconds = time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    Timestamp::from_second(seconds.try_into().unwrap_or_default()).unwrap_or_default()
}
