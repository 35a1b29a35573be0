//! The start of every reconcile: the annotations, the account, and whether the object is being deleted.

use std::sync::Arc;

use tack_api::names::annotation::{DELETION_POLICY, DELETION_PROTECTION, PAUSED};

use super::writer::ObjectWriter;
use super::{EarlyExit, Findings, Flow, Reconcile, retain};
use crate::Reconciler;
use crate::decide::placement::{Home, check_cluster, check_scope};
use crate::decide::{annotations, deletion};
use crate::desired::controls::Controls;
use crate::desired::references::resolve;
use crate::desired::{limits, tags};
use crate::interface::Unplaced;
use crate::observe::session::Session;
use crate::report::{Problem, Report};
use crate::state::State;
use crate::state::memory::Memory;
use crate::values::text::listed;

/// Reads the annotations, and reports those that have no effect.
fn read_controls(writer: &ObjectWriter<'_>, report: &mut Report) -> Result<Controls, Problem> {
    let unknown: Vec<_> = writer.object.metadata.annotations.keys().filter_map(|it| annotations::judge(it)).collect();
    let messages: Vec<_> = unknown.iter().map(|unknown| unknown.message.clone()).collect();
    report.advisories.extend((!messages.is_empty()).then(|| ("UnknownAnnotation", listed(&messages))));
    if let Some(guard) = unknown.into_iter().find(|unknown| unknown.stops_writes) {
        return Err(Problem::Refused(guard.message));
    }
    let Reconciler { kind, settings, .. } = writer.reconciler;
    let controls = Controls::of(kind, &writer.object, settings)?;
    report.advisories.extend(controls.advisories.iter().map(|message| ("IgnoredAnnotation", message.clone())));
    Ok(controls)
}

pub(super) async fn run(
    writer: &mut ObjectWriter<'_>,
    report: &mut Report,
    memory: &mut Memory,
    findings: &mut Findings,
) -> Flow<()> {
    // A reconcile that finds nothing to record makes no version check, and would report from a state that is out of
    // date.
    if memory.object_in_doubt {
        writer.object = writer.cluster.get(&writer.object).await?;
        memory.object_in_doubt = false;
    }
    if !writer.object.is_deleting() {
        writer.mend_replace().await?;
        limits::check(&writer.object)?;
        let controls = read_controls(writer, report)?;
        return proceed(writer, report, memory, findings, controls, false).await;
    }
    if !writer.has_finalizer() {
        return Err(EarlyExit::Released);
    }
    let controls = read_controls(writer, report)?;
    if controls.paused {
        return Err(Problem::Held(format!("deletion is paused by annotation {PAUSED}")).into());
    }
    if controls.protected {
        return Err(Problem::Held(format!("the resource is protected by annotation {DELETION_PROTECTION}")).into());
    }
    if controls.read_only {
        return writer.release().await;
    }
    retain::leave_to_its_cluster(writer, report).await?;
    let flow = match is_retained(writer) {
        Ok(retain) => proceed(writer, report, memory, findings, controls, retain).await,
        Err(problem) => Err(problem.into()),
    };
    // Whatever the delete waits for no longer matters once the CRD is going.
    if matches!(flow, Err(EarlyExit::Problem(_) | EarlyExit::Reported)) && !memory.deleted {
        let context = writer.cluster.deletion_context(&writer.object.metadata.namespace).await;
        if context.is_ok_and(|context| context.crd_is_going) {
            return retain::retain_for_crd(writer, report).await;
        }
    }
    flow
}

/// By the namespace as it was last seen. A delete asks again before it sends anything.
fn is_retained(writer: &ObjectWriter<'_>) -> Result<bool, Problem> {
    let object = &writer.object;
    let of_namespace = match object.annotation(DELETION_POLICY) {
        Some(_) => None,
        None => writer.cluster.namespace_deletion_policy(&object.metadata.namespace)?,
    };
    Ok(deletion::is_retained(object, of_namespace.as_deref(), writer.reconciler.settings.retain)?)
}

/// The part of a reconcile that needs an account.
async fn proceed(
    writer: &mut ObjectWriter<'_>,
    report: &mut Report,
    memory: &mut Memory,
    findings: &mut Findings,
    controls: Controls,
    retain: bool,
) -> Flow<()> {
    let (reconciler, deleting) = (writer.reconciler, writer.object.is_deleting());
    let prepared = prepare(writer, report, &controls).await;
    let (session, state) = match prepared {
        Err(EarlyExit::Problem(_)) if retain || (deleting && writer.holds_nothing()) => return writer.release().await,
        prepared => prepared?,
    };
    let resolved = resolve(reconciler, writer.cluster, session.scope(), &writer.object).await;
    let owner = tags::owner(&reconciler.settings.cluster_id, &reconciler.kind.kind, &writer.object);
    let mut reconcile = Reconcile {
        reconciler,
        session,
        controls,
        resolved,
        owner,
        writer,
        report,
        memory,
        findings,
        state,
        taking: None,
        replaces: None,
        refusals: Vec::new(),
        delete_is_confirmed: false,
    };
    let mut flow = match (deleting, retain) {
        (true, true) => Err(EarlyExit::Retained),
        (true, false) => Box::pin(reconcile.delete()).await,
        (false, _) => Box::pin(reconcile.apply()).await,
    };
    if matches!(flow, Err(EarlyExit::Retained)) {
        flow = Box::pin(reconcile.retain()).await;
    }
    reconcile.findings.state = Some(reconcile.state);
    flow
}

/// Chooses the account and region, and checks them against where the resource is known to live.
async fn prepare(
    writer: &mut ObjectWriter<'_>,
    report: &mut Report,
    controls: &Controls,
) -> Flow<(Arc<Session>, State)> {
    let (reconciler, object) = (writer.reconciler, &writer.object);
    let stored = State::of(reconciler.kind, object)?;
    let pinned = |name: &str| object.status["ackResourceMetadata"][name].as_str().filter(|text| !text.is_empty());
    let placement =
        writer.cluster.place(object, pinned("ownerAccountID")).await.map_err(|unplaced| match unplaced {
            Unplaced::RoleUnavailable(cause) => Problem::RoleUnavailable(cause),
            Unplaced::Refused(cause) => Problem::Refused(cause),
            Unplaced::Failed(cause) => Problem::Failed(cause),
        })?;
    report.role_selected = placement.role_selected;
    let scope = placement.session.scope();
    let bound = stored.filter(State::is_bound);
    if let Some(state) = &bound {
        check_scope(Home { region: Some(&state.region), account: Some(&state.account) }, scope)?;
    }
    check_scope(Home { region: pinned("region"), account: pinned("ownerAccountID") }, scope)?;
    let cluster = &reconciler.settings.cluster_id;
    let mut state =
        bound.unwrap_or_else(|| State { cluster: cluster.clone(), ..State::new(&reconciler.kind.kind, object) });
    check_cluster(&state.cluster, cluster, controls.take_ownership && reconciler.settings.adoption_gate)?;
    if state.cluster != *cluster {
        state.cluster.clone_from(cluster);
        state.took_ownership = false;
    }
    (state.account, state.region) = (scope.account.clone(), scope.region.clone());
    Ok((placement.session, state))
}
