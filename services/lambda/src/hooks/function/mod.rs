//! A function's two states, and its updates.

mod configuration;
#[cfg(test)]
mod tests;

use tack_runtime::hooks::{CallFailure, OrEmpty, PlanError, Reader, Refusal, Side};

use super::{invocation, names};
use crate::kinds::function::*;

const NO_RESERVATION: i64 = -1;

impl Hooks for Function {
    /// With a qualifier, reads and the delete would be about a version.
    fn own_name(name: String, _: Side, of: &Subject<'_>) -> Result<String, Refusal> {
        let name = names::local("function", &name, of.scope);
        if name.contains(':') {
            return Err(Refusal("must name a function of this account and region, without a qualifier".into()));
        }
        Ok(name)
    }

    fn bare_digest(digest: String, _: Side, _: &Subject<'_>) -> Result<String, Refusal> {
        Ok(digest.trim().trim_start_matches("sha256:").into())
    }

    /// The usual log group has the function's name in it, so empty text stands for it.
    fn unless_usual(group: String, _: Side, of: &Subject<'_>) -> Result<String, Refusal> {
        let is_usual = of.id.as_ref().is_some_and(|id| group == configuration::usual_log_group(id));
        Ok(if is_usual { String::new() } else { group })
    }

    /// A function stays `Active` through an update, whether that is under way or has failed.
    async fn observe(_: Reader<'_>, _: Id, record: Record) -> Result<Option<Provided>, CallFailure> {
        // A function whose tags are withheld must not pass for nobody's.
        if let Some(error) = &record.tags_error {
            let cause =
                format!("the tags cannot be read: {}: {}", error.error_code.or_empty(), error.message.or_empty());
            return Err(CallFailure::unexpected("GetFunction", cause));
        }
        let function = record.configuration.or_empty();
        let phase = match (function.state.as_deref().unwrap_or("Active"), function.last_update_status.as_deref()) {
            (state @ ("Pending" | "Deleting"), _) => state,
            (_, Some("InProgress")) => "being updated",
            ("Active" | "ActiveNonInvocable" | "Inactive", Some("Failed")) => "left by a failed update",
            (state, _) => state,
        };
        Ok(Some(Provided { phase: Some(phase.into()) }))
    }

    fn reserve(function: &Resource<'_>, calls: Vec<Call>) -> Planned {
        if function.wanted.reserved_concurrent_executions != Some(NO_RESERVATION) {
            return Ok(calls);
        }
        Ok(vec![Call::new(DeleteFunctionConcurrency { function_name: Some(function.id.name.clone()) }).removal()])
    }

    fn configure(function: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        for call in &mut calls {
            if let Input::UpdateFunctionConfiguration(update) = &mut call.input {
                configuration::complete(function, update)?;
            }
        }
        Ok(calls)
    }

    /// Whichever part of the package was edited, the call names all of it.
    fn deploy(function: &Resource<'_>, _: Vec<Call>) -> Planned {
        let code = function.outcome.code.or_empty();
        let given = |part: &Option<String>| part.clone().filter(|text| !text.is_empty());
        let update = UpdateFunctionCode {
            function_name: Some(function.id.name.clone()),
            architectures: function.outcome.architectures.clone(),
            image_uri: given(&code.image_uri),
            zip_file: given(&code.zip_file),
            s3_bucket: given(&code.s3_bucket),
            s3_key: given(&code.s3_key),
            s3_object_version: given(&code.s3_object_version),
            ..Default::default()
        };
        if [&update.image_uri, &update.zip_file, &update.s3_bucket, &update.s3_key].iter().all(|it| it.is_none()) {
            let message = "a change of spec.code or spec.architectures needs a package to deploy; \
                           give spec.code a zipFile, an s3Bucket and s3Key, or an imageURI";
            return Err(PlanError::Refuse(message.into()));
        }
        Ok(vec![Call::new(update)])
    }

    fn set_invocation(function: &Resource<'_>, _: Vec<Call>) -> Planned {
        let (settings, name) = (&function.outcome.function_event_invoke_config, &function.id.name);
        invocation::plan::<PutFunctionEventInvokeConfig, DeleteFunctionEventInvokeConfig, _>(settings, name, None)
    }
}
