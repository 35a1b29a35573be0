//! A version is read and deleted with the calls of its function, and only a number tells them apart.

use tack_runtime::hooks::{CallFailure, OrEmpty, PlanError, Reader, Refusal, Side};

use super::{invocation, names};
use crate::kinds::version::*;
use crate::shapes::FunctionConfiguration;

impl Hooks for Version {
    fn function_name(name: String, _: Side, of: &Subject<'_>) -> Result<String, Refusal> {
        Ok(names::local("function", &name, of.scope))
    }

    /// A version that is given no description takes the function's.
    async fn lookalikes(reader: Reader<'_>, spec: Spec) -> Result<Vec<Id>, CallFailure> {
        let listing = ListVersionsByFunction { function_name: spec.function_name.clone(), ..Default::default() };
        let pages = match reader.pages(listing).await {
            Err(failure) if failure.error.code == "ResourceNotFoundException" => Vec::new(),
            pages => pages?,
        };
        let (versions, latest): (Vec<_>, Vec<_>) =
            pages.iter().flat_map(|page| page.versions.or_empty()).partition(|it| is_number(it.version.or_empty()));
        let is_alike = |version: &&FunctionConfiguration| {
            let held = version.description.or_empty();
            let is_inherited = || held.is_empty() || latest.iter().any(|it| it.description.or_empty() == held);
            let has_description = match spec.description.or_empty().as_str() {
                "" => is_inherited(),
                wanted => wanted == held,
            };
            has_description && ["", version.code_sha256.or_empty()].contains(&spec.code_sha256.or_empty().as_str())
        };
        let function_name = spec.function_name.or_empty();
        let id = |it: &FunctionConfiguration| Id {
            function_name: function_name.clone(),
            version: it.version.or_empty().clone(),
        };
        Ok(versions.into_iter().filter(is_alike).map(id).collect())
    }

    /// The read would also answer for `$LATEST`, or for an alias.
    async fn observe(_: Reader<'_>, id: Id, _: Record) -> Result<Option<Provided>, CallFailure> {
        Ok(is_number(&id.version).then(Provided::default))
    }

    fn set_invocation(version: &Resource<'_>, _: Vec<Call>) -> Planned {
        let (settings, Id { function_name, version }) = (&version.outcome.function_event_invoke_config, &version.id);
        invocation::plan::<PutFunctionEventInvokeConfig, DeleteFunctionEventInvokeConfig, _>(
            settings,
            function_name,
            Some(version),
        )
    }

    /// Without a number, the same call deletes the whole function.
    fn delete(version: &Resource<'_>, calls: Vec<Call>) -> Planned {
        if is_number(&version.id.version) {
            return Ok(calls);
        }
        Err(PlanError::Refuse(format!(
            "{:?} is not the number of a version, so nothing is deleted",
            version.id.version
        )))
    }
}

fn is_number(version: &str) -> bool {
    !version.is_empty() && version.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use tack_testkit::{HookTest, json};

    use super::*;

    #[test]
    fn only_a_numbered_version_is_deleted() {
        let object = HookTest::<Version>::new(crate::CONTROLLER, json!({"functionName": "resize"}));
        let delete = |version| object.delete(json!({"functionName": "resize", "version": version}));
        assert_eq!(json!(delete("7").unwrap()[0].input)["input"], json!({"functionName": "resize", "qualifier": "7"}));
        assert!(matches!(delete("$LATEST"), Err(PlanError::Refuse(_))));
    }
}
