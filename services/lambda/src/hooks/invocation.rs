//! The settings for asynchronous invocation, which functions, versions and aliases have alike.

use tack_runtime::hooks::{Call, OrEmpty, PlanError, convert};
use tack_runtime::serde::de::DeserializeOwned;

use crate::shapes::PutFunctionEventInvokeConfigRequest as Settings;

const USUAL_RETRIES: i64 = 2;
const USUAL_AGE: i64 = 21600;

/// A put replaces all settings, so it carries those that are unmanaged too. Mere defaults need no configuration.
pub fn plan<Put, Delete, Input>(
    outcome: &Option<Settings>,
    function: &str,
    qualifier: Option<&String>,
) -> Result<Vec<Call<Input>>, PlanError>
where
    Put: DeserializeOwned + Into<Input>,
    Delete: DeserializeOwned + Into<Input>,
{
    let (function_name, qualifier) = (Some(function.into()), qualifier.cloned());
    let mut settings = Settings { function_name, qualifier, ..outcome.or_empty().clone() };
    settings.destination_config.take_if(|config| {
        config.on_failure.take_if(|it| it.destination.or_empty().is_empty());
        config.on_success.take_if(|it| it.destination.or_empty().is_empty());
        config.on_failure.is_none() && config.on_success.is_none()
    });
    let is_usual = settings.destination_config.is_none()
        && settings.maximum_retry_attempts == Some(USUAL_RETRIES)
        && settings.maximum_event_age_in_seconds == Some(USUAL_AGE);
    let call = if is_usual {
        Call::new(convert::<Delete>(&settings)?).removal()
    } else {
        Call::new(convert::<Put>(&settings)?)
    };
    Ok(vec![call])
}
