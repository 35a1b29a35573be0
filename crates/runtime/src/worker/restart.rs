//! After a restart or a change of leader, the objects that were Ready are read in bulk, as a drift check reads them.

use std::collections::{HashMap, HashSet};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures::FutureExt;
use tack_engine::{Identity, Session, recorded_identity};

use super::Worker;
use super::cache::StatusSummary;
use super::cluster::ClusterView;
use crate::kubernetes::{Name, RawObject};
use crate::schedule::Trigger;

impl Worker {
    /// Gives an object that this term has yet to look at a reconcile, or a place in the next listing.
    pub(super) fn take_up(&self, name: &Name) {
        let can_be_listed = !self.kind.bulk.is_empty() && !self.shared.config.observe_only;
        let awaits_listing = self.with_entry(name, |entry| {
            entry.awaits_listing = can_be_listed && entry.status == StatusSummary::Ready;
            entry.awaits_listing
        });
        if awaits_listing == Some(true) {
            self.listing_due.notify_one()
        } else {
            self.wake(name, None, Trigger::Change)
        }
    }

    pub(super) async fn list_when_due(self: Arc<Self>) {
        loop {
            self.listing_due.notified().await;
            self.unlisted.until(HashSet::is_empty).await;
            if !self.scheduler.is_active() {
                continue;
            }
            // A task for each account and region, so that a slow one delays no other.
            let mut lanes = HashMap::<_, Vec<_>>::new();
            for (name, entry) in self.cache.lock().entries.iter().filter(|(_, entry)| entry.awaits_listing) {
                lanes.entry(entry.assignment.lane).or_default().push(name.clone());
            }
            lanes.into_values().for_each(|names| drop(self.shared.tasks.spawn(self.clone().list(names))));
        }
    }

    async fn list(self: Arc<Self>, names: Vec<Name>) {
        // After a panic, each object gets a reconcile.
        drop(AssertUnwindSafe(self.clone().confirm_all(names.clone())).catch_unwind().await);
        for name in &names {
            if self.with_entry(name, |entry| std::mem::take(&mut entry.awaits_listing)) == Some(true) {
                self.wake(name, None, Trigger::Change);
            }
        }
    }

    async fn confirm_all(self: Arc<Self>, names: Vec<Name>) {
        let mut sessions = HashMap::<_, (Arc<Session>, Vec<Name>, Vec<Identity>)>::new();
        for name in names {
            let Some(object) = self.unpack(&name).map(RawObject::decode_without_spec) else { continue };
            let Some(identity) = recorded_identity(&self.kind.kind, &object) else { continue };
            let account = object.status["ackResourceMetadata"]["ownerAccountID"].as_str();
            let Ok(placement) = self.shared.placer.place(&self.kind.kind, &object.metadata, account).await else {
                break;
            };
            let key = Arc::as_ptr(&placement.session).addr();
            let (_, names, identities) = sessions.entry(key).or_insert((placement.session, Vec::new(), Vec::new()));
            names.push(name);
            identities.push(identity);
        }
        for (session, names, identities) in sessions.into_values() {
            let records = self.reconciler().list(&session, &identities).await.unwrap_or_default();
            for (name, record) in names.iter().zip(records) {
                let Some((object, record)) = self.unpack(name).map(RawObject::decode).zip(record) else { continue };
                let view = ClusterView::new(&self, name, &object.metadata);
                let settled = self.reconciler().confirm(&view, object, &record).await;
                let settled = settled.filter(|(placed, _)| Arc::ptr_eq(placed, &session));
                // A reconcile that has begun meanwhile knows better.
                self.with_entry(name, |entry| {
                    if entry.awaits_listing && settled.is_some() {
                        (entry.settled, entry.awaits_listing) = (settled, false);
                    }
                });
                tokio::task::yield_now().await;
            }
        }
    }
}
