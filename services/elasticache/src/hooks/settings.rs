//! Rules that hold for clusters and replication groups alike.

use tack_runtime::hooks::{Call, OrEmpty, PlanError};

use crate::shapes::{LogDeliveryConfiguration, LogDeliveryConfigurationRequest as Log, NotificationConfiguration};

/// The deliveries that are on, as a spec would ask for them.
pub fn logs_in_force(held: &Option<Vec<LogDeliveryConfiguration>>) -> Vec<Log> {
    let in_force = held.or_empty().iter().filter(|log| log.status.or_empty() != "disabling").cloned();
    in_force
        .map(|LogDeliveryConfiguration { log_type, destination_type, destination_details, log_format, .. }| Log {
            log_type,
            destination_type,
            destination_details,
            log_format,
            enabled: None,
        })
        .collect()
}

/// AWS lists no delivery that is off, and says of none that it is on.
pub fn drop_disabled(logs: &mut Option<Vec<Log>>) {
    logs.iter_mut().for_each(|logs| logs.retain_mut(|log| log.enabled.take() != Some(false)));
}

/// AWS keeps a delivery that a call leaves out, so each that goes has to be named.
pub fn complete_logs(sent: &mut Option<Vec<Log>>, held: &Option<Vec<Log>>) {
    let Some(sent) = sent else { return };
    sent.iter_mut().for_each(|log| log.enabled = Some(true));
    for Log { log_type, .. } in held.or_empty() {
        if !sent.iter().any(|log| log.log_type == *log_type) {
            sent.push(Log { log_type: log_type.clone(), enabled: Some(false), ..Default::default() });
        }
    }
}

pub fn topic_in_force(held: &Option<NotificationConfiguration>) -> Option<String> {
    held.as_ref().filter(|it| it.topic_status.or_empty() != "inactive")?.topic_arn.clone()
}

/// The status that goes with a topic in a call. A topic cannot be removed, only made inactive.
pub fn topic_status(sent: &mut Option<String>) -> Option<String> {
    let removed = sent.take_if(|topic| topic.is_empty());
    removed.map(|_| "inactive".into()).or_else(|| sent.as_ref().map(|_| "active".into()))
}

/// Each version has default groups of its own, so one default group stands for any other.
pub fn follow_default_group(name: &mut Option<String>, held: &Option<String>) {
    if name.or_empty().starts_with("default.") && held.or_empty().starts_with("default.") {
        name.clone_from(held);
    }
}

/// The strategy that goes with a token in a call. It keeps the old token valid, so that no client is locked out.
pub fn rotation(has_token: Option<bool>) -> Result<Option<String>, PlanError> {
    if has_token == Some(false) {
        return Err(PlanError::Refuse(
            "spec.authToken cannot be added to a cache that has none, because AWS would go on accepting clients \
             without it; use a user group, or add the token by hand with the strategies ROTATE and then SET"
                .into(),
        ));
    }
    Ok(Some("ROTATE".into()))
}

pub fn marked<Input>(calls: Vec<Call<Input>>, applies: bool, mark: fn(Call<Input>) -> Call<Input>) -> Vec<Call<Input>> {
    if applies { calls.into_iter().map(mark).collect() } else { calls }
}
