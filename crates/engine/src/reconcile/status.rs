//! Puts what a reconcile finds into its report.

use std::sync::Arc;

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use tack_api::description::States;
use tack_api::names::STATUS_EXPANDED;

use super::Reconcile;
use crate::desired::Desired;
use crate::observe::drift_check::Settled;
use crate::observe::export::late_initialized;
use crate::observe::observation::{Observation, Phase};
use crate::report::Problem;
use crate::values::text::fits;

/// How far a time that moves by itself must have moved to be worth a write of the status.
const TIME_STEP: SignedDuration = SignedDuration::from_hours(1);

/// Whether two values differ only by such times, at any depth.
fn is_near_in_time(stored: &Value, read: &Value) -> bool {
    let time = |value: &Value| value.as_str()?.parse::<Timestamp>().ok();
    match (stored, read) {
        (Value::Object(stored), Value::Object(read)) => {
            stored.len() == read.len()
                && stored.iter().all(|(name, value)| read.get(name).is_some_and(|it| is_near_in_time(value, it)))
        }
        (Value::Array(stored), Value::Array(read)) => {
            stored.len() == read.len() && stored.iter().zip(read).all(|(stored, read)| is_near_in_time(stored, read))
        }
        _ => {
            time(stored).zip(time(read)).map_or(stored == read, |(old, new)| new.duration_since(old).abs() < TIME_STEP)
        }
    }
}

impl Reconcile<'_, '_> {
    /// Reports what is wrong with the spec itself.
    pub(super) fn note_desired(&mut self, desired: &Desired) {
        self.report.blocked = desired.blocked.clone();
        // A write can take the cause of a refusal away.
        let earlier = std::mem::replace(&mut self.refusals, desired.refusals.clone());
        self.report
            .problems
            .retain(|problem| !matches!(problem, Problem::Refused(message) if earlier.contains(message)));
        desired.refusals.iter().for_each(|message| self.report.add(Problem::Refused(message.clone())));
        self.report.advisories.retain(|(reason, _)| *reason != "SkippedValue");
        self.report.advisories.extend(desired.advisories.iter().map(|message| ("SkippedValue", message.clone())));
    }

    /// Makes a read the source of the status.
    pub(super) fn note(&mut self, observed: &Observation) {
        let (kind, scope) = (self.reconciler.kind, self.session.scope());
        let mut status = observed.status(kind);
        for (name, value) in status.iter_mut().filter(|(name, _)| kind.volatile.contains(name)) {
            if let Some(stored) = self.writer.object.status.get(name).filter(|stored| is_near_in_time(stored, value)) {
                value.clone_from(stored);
            }
        }
        let mut metadata =
            json!({"ownerAccountID": scope.account, "region": scope.region, "partition": scope.partition});
        if let Some(arn) = observed.arn(kind).filter(|arn| arn.starts_with("arn:")) {
            metadata["arn"] = arn.into();
        }
        status.insert("ackResourceMetadata".into(), metadata);
        let chosen = late_initialized(kind, &self.resolved.spec, observed);
        status.extend((!chosen.is_null()).then(|| ("lateInitialized".to_owned(), chosen)));
        let expanded = &self.resolved.variables.shown;
        status.extend((!expanded.is_empty()).then(|| (STATUS_EXPANDED.to_owned(), expanded.clone().into())));
        self.report.late_initialized = kind.fields.iter().any(|field| field.late_init);
        self.report.resource = Some(status);
    }

    pub(super) fn note_phase(&mut self, observed: &Observation) {
        let kind = self.reconciler.kind;
        let message = format!("{} is {}", observed.name(), observed.state(kind));
        match observed.phase {
            // A new role's ARN is at first its unique ID, which nobody must be handed.
            Phase::Ready if observed.arn(kind).is_some_and(|arn| !arn.starts_with("arn:")) => {
                self.report.add(Problem::Busy(format!("AWS has not yet published the ARN of {}", observed.name())));
            }
            Phase::Ready => {}
            Phase::Failed | Phase::Ended => self.report.add(Problem::Refused(message)),
            _ => {
                let problem = Problem::Busy(message + &observed.impairment(kind, self.session.scope()));
                let is_awaiting = |states: &States| {
                    states.path.texts(&observed.record).any(|state| states.awaiting.iter().any(|it| fits(it, state)))
                };
                self.report.awaited = kind.state.as_ref().is_some_and(is_awaiting).then(|| problem.clone());
                self.report.add(problem);
            }
        }
    }

    pub(super) fn settle(&mut self, observed: &Observation) {
        // A listing of AWS cannot show that a Secret has changed.
        if self.report.is_clean() && self.resolved.secrets.is_empty() && !self.exports() {
            self.findings.settled = Some((self.session.clone(), Arc::new(Settled::new(self.reconciler, observed))));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_time_within_the_hour_is_left_as_it_is_stored() {
        let noon = json!("2027-01-01T12:00:00Z");
        assert!(is_near_in_time(&noon, &json!("2027-01-01T12:59:00.5Z")));
        assert!(!is_near_in_time(&noon, &json!("2027-01-01T13:00:00Z")));
        assert!(!is_near_in_time(&json!(5), &json!(6)));
        let size = |bytes: u32, at: &str| json!([{"bytes": bytes, "at": format!("2027-01-01T12:{at}:00Z")}]);
        assert!(is_near_in_time(&size(5, "00"), &size(5, "30")) && !is_near_in_time(&size(5, "00"), &size(6, "00")));
    }
}
