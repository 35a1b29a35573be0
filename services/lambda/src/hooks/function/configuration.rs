//! UpdateFunctionConfiguration replaces each structure that it is given, so one that changes is sent whole.

use tack_runtime::hooks::{OrEmpty, PlanError};

use crate::kinds::function::*;
use crate::shapes::{DurableConfig, LoggingConfig, VpcConfig};

pub fn usual_log_group(id: &Id) -> String {
    format!("/aws/lambda/{}", id.name)
}

pub fn complete(function: &Resource<'_>, update: &mut UpdateFunctionConfiguration) -> Result<(), PlanError> {
    let (outcome, held) = (&function.outcome, function.record.configuration.or_empty());
    // Variables that cannot be decrypted look as if there were none. Only another key is a reason to write them anew.
    if let Some(error) = &held.environment.or_empty().error
        && update.environment.is_some()
        && update.kms_key_arn.is_none()
    {
        let (code, message) = (error.error_code.or_empty(), error.message.or_empty());
        return Err(PlanError::Wait(format!("spec.environment cannot be compared: {code}: {message}")));
    }
    if let Some(network) = &mut update.vpc_config {
        let is_attached = !outcome.vpc_config.or_empty().subnet_ids.or_empty().is_empty();
        let ipv6_allowed_for_dual_stack =
            held.vpc_config.or_empty().ipv6_allowed_for_dual_stack.filter(|_| is_attached);
        *network = VpcConfig { ipv6_allowed_for_dual_stack, ..outcome.vpc_config.or_empty().clone() };
    }
    if let Some(durable) = &mut update.durable_config {
        let kms_key_arn = held.durable_config.or_empty().kms_key_arn.clone();
        *durable = DurableConfig { kms_key_arn, ..outcome.durable_config.or_empty().clone() };
    }
    if update.image_config.is_some() {
        update.image_config.clone_from(&outcome.image_config);
    }
    if update.logging_config.is_some() {
        update.logging_config = Some(logging(function));
    }
    Ok(())
}

/// Only JSON logs have levels. One that the spec asks for is sent all the same, for Lambda to refuse.
fn logging(function: &Resource<'_>) -> LoggingConfig {
    let (wanted, mut config) =
        (function.wanted.logging_config.or_empty(), function.outcome.logging_config.or_empty().clone());
    if config.log_group.or_empty().is_empty() {
        config.log_group = Some(usual_log_group(&function.id));
    }
    if config.log_format.or_empty() != "JSON" {
        config.application_log_level = wanted.application_log_level.clone().filter(|level| level != "INFO");
        config.system_log_level = wanted.system_log_level.clone().filter(|level| level != "INFO");
    }
    config
}
