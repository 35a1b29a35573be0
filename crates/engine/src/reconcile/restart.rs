//! After a restart, shows from a bulk listing that an object needs no reconcile.

use std::sync::Arc;

use serde_json::Value;

use super::writer::ObjectWriter;
use super::{Findings, run};
use crate::Reconciler;
use crate::interface::Cluster;
use crate::interface::object::Object;
use crate::observe::drift_check::{Listed, Settled};
use crate::observe::session::Session;
use crate::report::Report;
use crate::state::memory::Memory;

impl Reconciler<'_> {
    /// Goes through a reconcile without writing, with `listed` in place of its reads. If that reconcile would have
    /// nothing to write, to AWS or to Kubernetes, the result is what it would leave. A listing can lag, so it never
    /// leads to a write.
    pub async fn confirm(
        &self,
        cluster: &dyn Cluster,
        object: Object,
        listed: &Listed,
    ) -> Option<(Arc<Session>, Arc<Settled>)> {
        let (mut writer, mut report, mut findings) =
            (ObjectWriter::new(*self, cluster, object, true), Report::default(), Findings::default());
        writer.listed = Some(listed.record()?);
        Box::pin(run(&mut writer, &mut report, &mut Memory::default(), &mut findings)).await.ok()?;
        let [mut status, mut stored] = [writer.status(&report), writer.object.status.clone()];
        for members in [&mut status, &mut stored].into_iter().filter_map(Value::as_object_mut) {
            members.retain(|name, _| !self.kind.volatile.contains(name));
        }
        let is_silent = report.steps.is_empty() && !writer.would_write && writer.says_the_same(&status, &stored);
        findings.settled.filter(|_| is_silent)
    }
}
