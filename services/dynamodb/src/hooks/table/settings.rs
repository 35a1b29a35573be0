//! Encryption, expiry and the stream.

use tack_runtime::hooks::{OrEmpty, PlanError};

use super::update;
use crate::kinds::table::*;
use crate::shapes::{SseSpecification, StreamSpecification, TimeToLiveSpecification};

const VIEW_TYPES: [&str; 4] = ["KEYS_ONLY", "NEW_IMAGE", "OLD_IMAGE", "NEW_AND_OLD_IMAGES"];

/// AWS refuses a key or a type beside `enabled: false`.
pub fn drop_idle_key(spec: &mut Spec) {
    if let Some(sse) = spec.sse_specification.as_mut().filter(|sse| sse.enabled == Some(false)) {
        (sse.sse_type, sse.kms_master_key_id) = (None, None);
    }
}

pub fn encryption(table: &Resource<'_>) -> Planned {
    let mut sse = table.outcome.sse_specification.or_empty().clone();
    // AWS asks that its own key is not named.
    sse.kms_master_key_id.take_if(|key| key == "alias/aws/dynamodb");
    if sse.enabled != Some(true) {
        if !table.differs(Field::SseSpecificationEnabled) {
            return Err(PlanError::Refuse("spec.sseSpecification needs enabled: true beside a key or a type".into()));
        }
        sse = SseSpecification { enabled: Some(false), ..Default::default() };
    }
    Ok(vec![update(table, |input| input.sse_specification = Some(sse))])
}

/// Expiry is switched off under the name of its present attribute, and only then takes another.
pub fn expiry(table: &Resource<'_>) -> Planned {
    let (wanted, held) = (table.outcome.time_to_live.or_empty(), table.observed.time_to_live.or_empty());
    let (is_wanted, is_on) = (wanted.enabled == Some(true), held.enabled == Some(true));
    if !is_wanted && !is_on {
        return Ok(Vec::new());
    }
    if is_wanted && wanted.attribute_name.or_empty().is_empty() {
        return Err(PlanError::Refuse("spec.timeToLive needs an attributeName while it is enabled".into()));
    }
    if let status @ ("ENABLING" | "DISABLING") = table.record.expiry.or_empty().time_to_live_status.or_empty().as_str()
    {
        return Err(PlanError::Wait(format!("spec.timeToLive waits while the time to live is {status}")));
    }
    let call = |setting| {
        let table_name = Some(table.id.table_name.clone());
        Call::new(UpdateTimeToLive { table_name, time_to_live_specification: Some(setting) })
    };
    let (off, on) = (call(TimeToLiveSpecification { enabled: Some(false), ..held.clone() }), call(wanted.clone()));
    Ok(match (is_on, is_wanted) {
        (true, true) => vec![off.gap(), on],
        (true, false) => vec![off],
        (false, _) => vec![on],
    })
}

/// A stream cannot change its view type, so it is ended before another starts.
pub fn stream(table: &Resource<'_>, calls: Vec<Call>) -> Planned {
    let wanted = table.wanted.stream_specification.or_empty();
    if wanted.stream_enabled == Some(false)
        || table.observed.stream_specification.or_empty().stream_enabled != Some(true)
    {
        return Ok(calls);
    }
    // The stream must not end for one that AWS would then refuse.
    if wanted.stream_enabled.is_none() || !VIEW_TYPES.contains(&wanted.stream_view_type.or_empty().as_str()) {
        let types = VIEW_TYPES.join(", ");
        return Err(PlanError::Refuse(format!("spec.streamSpecification needs streamEnabled, and one of {types}")));
    }
    let off = StreamSpecification { stream_enabled: Some(false), stream_view_type: None };
    Ok([update(table, |input| input.stream_specification = Some(off)).gap()].into_iter().chain(calls).collect())
}
