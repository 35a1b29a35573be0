//! After a restart, shows from a bulk listing that an object needs no pass.

use std::sync::Arc;

use serde_json::Value;

use super::books::Books;
use super::{Ending, run};
use crate::Reconciler;
use crate::memory::Memory;
use crate::object::Object;
use crate::report::Report;
use crate::session::Session;
use crate::sweep::{Listed, Settled};
use crate::world::Cluster;

impl Reconciler<'_> {
    /// Goes through a pass without writing, with `listed` in place of its reads. If that pass would have nothing to
    /// write, to AWS or to Kubernetes, the result is what it would leave. A listing can lag, so it never leads to a write.
    pub async fn confirm(
        &self,
        cluster: &dyn Cluster,
        object: Object,
        listed: &Listed,
    ) -> Option<(Arc<Session>, Arc<Settled>)> {
        let (mut books, mut report, mut ending) =
            (Books::new(*self, cluster, object, true), Report::default(), Ending::default());
        books.listed = Some(listed.record()?);
        Box::pin(run(&mut books, &mut report, &mut Memory::default(), &mut ending)).await.ok()?;
        let [mut status, mut stored] = [books.status(&report), books.object.status.clone()];
        for members in [&mut status, &mut stored].into_iter().filter_map(Value::as_object_mut) {
            members.retain(|name, _| !self.kind.volatile.contains(name));
        }
        let is_silent = report.steps.is_empty() && !books.would_write && books.says_the_same(&status, &stored);
        ending.settled.filter(|_| is_silent)
    }
}
