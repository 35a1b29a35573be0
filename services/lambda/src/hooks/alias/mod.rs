//! An alias's permissions. Lambda adds and removes statements, and cannot change one.

mod policy;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use policy::{NEXT, Statement, find};
use tack_runtime::hooks::{CallFailure, OrEmpty, PlanError, Reader, Refusal, Side, convert};

use super::{invocation, names};
use crate::kinds::alias::*;

const LONGEST_ID: usize = 100;

impl Hooks for Alias {
    fn function_name(name: String, _: Side, of: &Subject<'_>) -> Result<String, Refusal> {
        Ok(names::local("function", &name, of.scope))
    }

    /// A `revisionID` is of the whole policy, and so would be out of date after the first call.
    fn as_stored(mut statements: Vec<Statement>, side: Side, _: &Subject<'_>) -> Result<Vec<Statement>, Refusal> {
        for statement in statements.iter_mut().filter(|_| side == Side::Spec) {
            let id = statement.statement_id.or_empty();
            if id.is_empty() || id.starts_with(NEXT) {
                return Err(Refusal(format!("needs a statementID in each entry, and none that starts with {NEXT}")));
            }
            statement.principal = statement.principal.as_deref().map(policy::short_principal);
            statement.revision_id = None;
        }
        Ok(statements)
    }

    async fn observe(_: Reader<'_>, _: Id, record: Record) -> Result<Option<Provided>, CallFailure> {
        let held = policy::parse(&record).map_err(|cause| CallFailure::unexpected("GetPolicy", cause))?;
        Ok(Some(Provided { statements: Some(policy::as_permissions(&held)) }))
    }

    fn change_permissions(alias: &Resource<'_>, _: Vec<Call>) -> Planned {
        let (wanted, observed) = (alias.wanted.permissions.or_empty(), alias.observed.permissions.or_empty());
        if let Some(twin) = wanted.iter().find(|it| find(wanted, it.statement_id.or_empty()) != Some(it)) {
            let id = twin.statement_id.or_empty();
            return Err(PlanError::Refuse(format!("spec.permissions has two entries with the statementID {id}")));
        }
        let held = policy::parse(&alias.record).map_err(|cause| PlanError::Wait(cause.to_string()))?;
        let ids: BTreeSet<_> = wanted.iter().chain(observed).map(|it| it.statement_id.or_empty()).collect();
        let mut changed: Vec<_> = ids.into_iter().filter(|id| find(wanted, id) != find(observed, id)).collect();
        // What only goes comes last.
        changed.sort_by_key(|id| find(wanted, id).is_none());
        let calls = changed.into_iter().map(|id| change(&alias.id, id, find(wanted, id), &held));
        Ok(calls.collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn set_invocation(alias: &Resource<'_>, _: Vec<Call>) -> Planned {
        let (settings, Id { function_name, name }) = (&alias.outcome.function_event_invoke_config, &alias.id);
        invocation::plan::<PutFunctionEventInvokeConfig, DeleteFunctionEventInvokeConfig, _>(
            settings,
            function_name,
            Some(name),
        )
    }
}

/// The calls for one statement. While it is replaced, a stand-in lets callers in, and proves that Lambda takes it.
fn change(alias: &Id, id: &str, wanted: Option<&Statement>, held: &[Statement]) -> Planned {
    let (function_name, qualifier) = (Some(alias.function_name.clone()), Some(alias.name.clone()));
    let about = |statement: Option<&Statement>, id: &str| Statement {
        function_name: function_name.clone(),
        qualifier: qualifier.clone(),
        statement_id: Some(id.into()),
        ..statement.cloned().unwrap_or_default()
    };
    let add = |id: &str| convert::<AddPermission>(&about(wanted, id)).map(Call::new);
    let remove = |id: &str| convert::<RemovePermission>(&about(None, id)).map(|it| Call::new(it).removal());
    let next = format!("{NEXT}{id}");
    let is_as_wanted = |id: &str| find(held, id).is_some_and(|it| about(Some(it), id) == about(wanted, id));
    let (mut calls, mut has_next) = (Vec::new(), find(held, &next).is_some());
    match (find(held, id), wanted) {
        (None, None) => {}
        (None, Some(_)) => calls.push(add(id)?),
        (Some(_), None) => calls.push(remove(id)?),
        _ if is_as_wanted(id) => {}
        _ if next.len() > LONGEST_ID => calls.extend([remove(id)?.gap(), add(id)?]),
        _ => {
            if !is_as_wanted(&next) {
                calls.extend(has_next.then(|| remove(&next)).transpose()?);
                calls.push(add(&next)?);
            }
            calls.extend([remove(id)?, add(id)?]);
            has_next = true;
        }
    }
    calls.extend(has_next.then(|| remove(&next)).transpose()?);
    Ok(calls)
}
